package phone

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image"
	"net/http"
	"strconv"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

// call is what harness/Phone.java posts for a call of Maestro's Android driver.
type call struct {
	Method         string
	App, Text      string
	From, To       image.Point
	Number         int
	On, AutoVerify bool
	Place          [2]float64
	Files          []string
	Permissions    map[string]string
	Arguments      map[string]any
}

func (p *phone) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var c call
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	err := decoder.Decode(&c)
	var reply []byte
	if err == nil {
		reply, err = p.answer(r.Context(), c)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Write(reply)
}

func (p *phone) answer(ctx context.Context, c call) ([]byte, error) {
	switch c.Method {
	case "viewHierarchy":
		screen, err := p.Capture(ctx, device.Want{})
		var dump bytes.Buffer
		writeNode(&dump, screen.Root)
		return dump.Bytes(), err
	case "screenshot":
		return p.Screenshot(ctx)
	case "deviceInfo":
		size, err := p.Viewport(ctx)
		return fmt.Append(nil, size.Dx(), size.Dy()), err
	case "isWindowUpdating":
		return strconv.AppendBool(nil, p.awaitUpdate()), nil
	case "isAirplaneModeEnabled":
		on, err := p.AirplaneMode(ctx)
		return strconv.AppendBool(nil, on), err
	}
	return nil, p.act(ctx, c)
}

func (p *phone) act(ctx context.Context, c call) error {
	duration := time.Duration(c.Number) * time.Millisecond
	switch c.Method {
	case "tap":
		return p.Tap(ctx, device.Tap{At: c.From})
	case "longPress":
		return p.Tap(ctx, device.Tap{At: c.From, Hold: duration})
	case "swipe":
		return p.Pan(ctx, device.Pan{Origin: c.From, Delta: c.To.Sub(c.From), Duration: duration})
	case "inputText":
		return p.Type(ctx, c.Text)
	case "eraseText":
		return p.Erase(ctx, c.Number)
	case "pressKey":
		return p.Press(ctx, device.Key(strings.ToLower(c.Text)))
	case "backPress":
		return p.Back(ctx)
	case "hideKeyboard":
		return p.HideKeyboard(ctx)
	case "launchApp":
		return p.Launch(ctx, c.App, arguments(c.Arguments))
	case "openLink":
		return p.OpenLink(ctx, device.Link{URL: c.Text, App: c.App, Browser: c.On, AutoVerify: c.AutoVerify})
	case "stopApp":
		return p.Stop(ctx, c.App)
	case "killApp":
		return p.Kill(ctx, c.App)
	case "clearAppState":
		return p.ClearState(ctx, c.App)
	case "clearKeychain":
		return p.ClearKeychain(ctx)
	case "setPermissions":
		return p.SetPermissions(ctx, c.App, c.Permissions)
	case "setLocation":
		return p.SetLocation(ctx, c.Place[0], c.Place[1])
	case "setOrientation":
		return p.SetOrientation(ctx, device.Orientation(c.Text))
	case "setAirplaneMode":
		return p.SetAirplaneMode(ctx, c.On)
	case "addMedia":
		return p.AddMedia(ctx, c.Files)
	case "startScreenRecording":
		return p.record("record", "")
	}
	return fmt.Errorf("the phone has no method %q", c.Method)
}

func arguments(given map[string]any) (list []device.Argument) {
	for name, value := range given {
		if number, ok := value.(json.Number); ok {
			value, _ = number.Float64()
		}
		list = append(list, device.Argument{Name: name, Value: value})
	}
	return list
}

// awaitUpdate is UiAutomator's waitForWindowUpdate: it waits half a second for the screen to change.
func (p *phone) awaitUpdate() bool {
	const limit, frame = 500 * time.Millisecond, 20 * time.Millisecond
	now := p.lock()
	last := p.changes[len(p.changes)-1]
	p.mu.Unlock()
	if last.end.Before(now) || last.begin.Sub(now) > limit {
		time.Sleep(limit)
		return false
	}
	time.Sleep(max(last.begin.Sub(now), frame))
	return true
}

// writeNode writes an element as Maestro's app on the device does.
func writeNode(dump *bytes.Buffer, n *device.Node) {
	dump.WriteString(`<node text="`)
	_ = xml.EscapeText(dump, []byte(n.Text))
	dump.WriteString(`" resource-id="`)
	_ = xml.EscapeText(dump, []byte(strings.Join(n.IDs, "")))
	fmt.Fprintf(dump, `" content-desc="" hintText="" clickable="false" enabled="%t" focused="%t" checked="%t" selected="%t" bounds="[%d,%d][%d,%d]">`,
		n.Enabled == device.True, n.Focused == device.True, n.Checked == device.True, n.Selected == device.True,
		n.Bounds.Min.X, n.Bounds.Min.Y, n.Bounds.Max.X, n.Bounds.Max.Y)
	for _, child := range n.Children {
		writeNode(dump, child)
	}
	dump.WriteString("</node>")
}
