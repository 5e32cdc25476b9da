package androidsim

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

// navigationBar is the height that a source's root leaves out of the display's.
const navigationBar = 48

var welcomeButton = image.Rect(100, 600, 300, 640)

var classes = map[app.Kind]string{
	app.Group: "android.widget.FrameLayout", app.Text: "android.widget.TextView", app.Button: "android.widget.Button",
	app.Field: "android.widget.EditText", app.SecureField: "android.widget.EditText", app.Switch: "android.widget.Switch",
	app.List: "androidx.recyclerview.widget.RecyclerView", app.Row: "android.widget.TextView",
}

func (p *Phone) rotation() string {
	if p.options.Portrait || p.settings["accelerometer_rotation"] == "1" {
		return "0"
	}
	return cmp.Or(p.settings["user_rotation"], "0")
}

func (p *Phone) display() image.Rectangle {
	if rotation := p.rotation(); rotation == "1" || rotation == "3" {
		return image.Rect(0, 0, app.Height, app.Width)
	}
	return image.Rect(0, 0, app.Width, app.Height)
}

// source is the page source: the window in front, then those that only a multi-window capture has.
func (p *Phone) source() string {
	var out strings.Builder
	display := p.display()
	fmt.Fprintf(&out, "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"+
		`<hierarchy index="0" class="hierarchy" rotation="%s" width="%d" height="%d">`, p.rotation(), display.Dx(), display.Dy()-navigationBar)
	if p.blinked = p.options.Blinks && !p.blinked; p.blinked {
		return out.String() + "</hierarchy>"
	}
	window := func(owner string, bounds image.Rectangle, only app.Element) {
		only.Bounds = cmp.Or(only.Bounds, bounds)
		writeNode(&out, owner, &app.Element{Bounds: bounds, Children: []*app.Element{&only}}, display)
	}
	switch root := p.App.Screen(); {
	case root != nil:
		writeNode(&out, app.ID, root, display)
	case p.browsing == welcomePage:
		window(chrome, display, app.Element{Kind: app.Button, ID: "terms_accept", Text: "Accept & continue", Bounds: welcomeButton})
	case p.browsing != "":
		window(chrome, display, app.Element{Kind: app.Text, ID: "url_bar", Text: p.browsing})
	default:
		window("com.android.launcher3", display, app.Element{ID: "workspace"})
	}
	if p.session.settings["normalizeTagNames"] == false {
		out.WriteString("<o.\u2071 class=\"o.\u2071\"/>") // as some obfuscators name a view
	}
	if p.session.settings["enableMultiWindows"] == true {
		window("com.android.systemui", image.Rect(0, 0, display.Dx(), 24), app.Element{Kind: app.Text, ID: "clock", Text: "10:13 PM"})
		if p.keyboardShown() {
			window("com.android.inputmethod.latin", image.Rect(0, 600, display.Dx(), display.Dy()), app.Element{ID: "keyboard_view"})
		}
	}
	return out.String() + "</hierarchy>"
}

// writeNode clips an element as Android does, and leaves it out if nothing of it shows.
func writeNode(out *strings.Builder, owner string, e *app.Element, clip image.Rectangle) {
	box := e.Bounds.Intersect(clip)
	if box.Empty() {
		return
	}
	attribute := func(name string, value any) {
		out.WriteString(" " + name + `="`)
		xml.EscapeText(out, fmt.Append(nil, value))
		out.WriteString(`"`)
	}
	out.WriteString("<" + classes[e.Kind])
	attribute("package", owner)
	attribute("class", classes[e.Kind])
	attribute("text", cmp.Or(e.Text, e.Hint))
	if e.ID != "" {
		attribute("resource-id", owner+":id/"+e.ID)
	}
	if e.Hint != "" {
		attribute("hint", e.Hint)
	}
	attribute("checkable", e.Kind == app.Switch)
	attribute("checked", e.Checked)
	attribute("clickable", e.Kind != app.Group && e.Kind != app.Text && e.Kind != app.List)
	attribute("enabled", true)
	attribute("focused", e.Focused)
	attribute("password", e.Kind == app.SecureField)
	attribute("scrollable", e.Kind == app.List)
	attribute("selected", false)
	attribute("bounds", fmt.Sprintf("[%d,%d][%d,%d]", box.Min.X, box.Min.Y, box.Max.X, box.Max.Y))
	attribute("displayed", true)
	attribute("showing-hint", e.Text == "" && e.Hint != "")
	out.WriteString(">")
	for _, child := range e.Children {
		writeNode(out, owner, child, box)
	}
	out.WriteString("</" + classes[e.Kind] + ">")
}
