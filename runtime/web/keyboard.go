package web

import (
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"
	"github.com/rivo/uniseg"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/web/devtools"
)

// namedKeys are those of Maestro's that a keyboard has.
var namedKeys = map[device.Key]string{
	"enter":              kb.Enter,
	"backspace":          kb.Backspace,
	"tab":                kb.Tab,
	"escape":             kb.Escape,
	"remote dpad up":     kb.ArrowUp,
	"remote dpad down":   kb.ArrowDown,
	"remote dpad left":   kb.ArrowLeft,
	"remote dpad right":  kb.ArrowRight,
	"remote dpad center": kb.Enter,
}

const (
	// singleKeys is how many characters are typed each after the page has dealt
	// with the last. Masks and code fields need that, and they are short.
	singleKeys = 40
	// keyBatch is how many keys are sent together after that.
	keyBatch = 25
)

// key sends the events of one key press.
type key func(*devtools.Session) []devtools.Reply[cdp.Empty]

// Type presses a key for each character, so that the page's own handlers see them all.
func (b *browser) Type(ctx context.Context, text string) error {
	if filled, err := b.editField(ctx, "fill", text); filled || err != nil {
		return err
	}
	inBoxes, err := b.ask(ctx, "isCodeBox")
	if err != nil {
		return err
	}
	var all []key
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		all = append(all, keyFor(characters.Str()))
	}
	single := min(len(all), singleKeys)
	for _, batch := range slices.AppendSeq(slices.Collect(slices.Chunk(all[:single], 1)), slices.Chunk(all[single:], keyBatch)) {
		if err := b.press(ctx, batch...); err != nil {
			return err
		}
		if inBoxes {
			inBoxes, err = b.ask(ctx, "awaitNextBox")
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *browser) Erase(ctx context.Context, characters int) error {
	if cleared, err := b.editField(ctx, "erase", characters); cleared || err != nil {
		return err
	}
	for ; characters > 0; characters -= keyBatch {
		if err := b.press(ctx, slices.Repeat([]key{knownKey('\b')}, min(characters, keyBatch))...); err != nil {
			return err
		}
	}
	return nil
}

// editField offers an edit to the page's scripts, for the fields that keys cannot fill.
func (b *browser) editField(ctx context.Context, function string, argument any) (done bool, err error) {
	if err := b.beginInput(ctx); err != nil {
		return false, err
	}
	return b.ask(ctx, function, argument)
}

func (b *browser) Press(ctx context.Context, name device.Key) error {
	if name == "back" {
		return b.Back(ctx)
	}
	known, ok := namedKeys[name]
	if !ok {
		return device.NoEffect("a browser has no %s key", name)
	}
	if err := b.beginInput(ctx); err != nil {
		return err
	}
	return b.press(ctx, knownKey([]rune(known)[0]))
}

func (b *browser) HideKeyboard(context.Context) error {
	return device.NoEffect("a browser shows no keyboard")
}

func (b *browser) press(ctx context.Context, keys ...key) error {
	return b.act(ctx, func(ctx context.Context, t *tab) error {
		var sent []devtools.Reply[cdp.Empty]
		for _, send := range keys {
			sent = append(sent, send(t.session)...)
		}
		return devtools.All(ctx, sent...)
	})
}

// keyFor returns the key that types a character.
func keyFor(character string) key {
	r, size := utf8.DecodeRuneInString(character)
	switch {
	case r == '\n' || r == '\r':
		return knownKey('\r')
	case size == len(character) && r <= unicode.MaxASCII && kb.Keys[r] != nil:
		return knownKey(r)
	case size == len(character) && unicode.IsPrint(r):
		return downAndUp(input.DispatchKeyEventParams{Type: "keyDown", Key: character, Text: character})
	}
	// No key gives several code points at once; an input method does.
	return func(s *devtools.Session) []devtools.Reply[cdp.Empty] {
		return []devtools.Reply[cdp.Empty]{devtools.Send(s, input.InsertText, input.InsertTextParams{Text: character})}
	}
}

// knownKey returns the key that kb has for a rune. Its runes past ASCII stand for named keys.
func knownKey(r rune) key {
	known := kb.Keys[r]
	down := input.DispatchKeyEventParams{Type: "rawKeyDown", Key: known.Key, Code: known.Code, WindowsVirtualKeyCode: known.Windows}
	if known.Print {
		down.Type, down.Text, down.UnmodifiedText = "keyDown", known.Text, known.Unmodified
	}
	if known.Shift {
		down.Modifiers = int64(kb.ModifierShift)
	}
	return downAndUp(down)
}

func downAndUp(down input.DispatchKeyEventParams) key {
	up := down
	up.Type, up.Text, up.UnmodifiedText = "keyUp", "", ""
	return func(s *devtools.Session) []devtools.Reply[cdp.Empty] {
		return []devtools.Reply[cdp.Empty]{devtools.Send(s, input.DispatchKeyEvent, down), devtools.Send(s, input.DispatchKeyEvent, up)}
	}
}
