package iphone

import (
	"slices"
	"time"
)

// keyboard is what the lag after a first key needs to know.
type keyboard struct {
	field    string
	firstKey time.Time
}

// readKeys takes keys that are each pressed and released.
func readKeys(actions []any) (text string) {
	for pair := range slices.Chunk(actions, 2) {
		down, up := as[fields](pair[0]), as[fields](pair[len(pair)-1])
		require(take[string](down, "type") == "keyDown" && take[string](up, "type") == "keyUp", "a key is not pressed and released")
		key := take[string](down, "value")
		require(key == take[string](up, "value") && len([]rune(key)) == 1, "%q is not one key", key)
		exhausted(down)
		exhausted(up)
		text += key
	}
	return text
}

// typeKeys succeeds whether or not a field has the focus, as the real agent does.
func (d *Device) typeKeys(text string) {
	start, perSecond := time.Now(), d.state.Settings["maxTypingFrequency"].(float64)
	for i, key := range []rune(text) {
		at := start.Add(time.Duration(i) * time.Second / time.Duration(perSecond))
		if field, _ := d.App.Focused(); field != d.keyboard.field {
			d.keyboard = keyboard{field, at}
		} else if lag := d.quirks.KeyboardLag; lag > 0 && (at.Sub(d.keyboard.firstKey) < lag || perSecond > 30 && i%5 == 4) {
			continue
		}
		switch key {
		case '\n':
			d.App.Enter()
		case '\b':
			d.App.Erase(1)
		case '\t':
		default:
			d.App.Type(string(key))
		}
	}
}
