package androidsim

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"net/http"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

const (
	// navigationBar is the height that a source's root leaves out of the display's.
	navigationBar = 48
	systemUI      = "com.android.systemui"
	keyboard      = "com.android.inputmethod.latin"
	frameLayout   = "android.widget.FrameLayout"
	webViewClass  = "android.webkit.WebView"
)

var welcomeButton = image.Rect(100, 600, 300, 640)

var classes = map[app.Kind]string{
	app.Group: frameLayout, app.Text: "android.widget.TextView", app.Button: "android.widget.Button",
	app.Field: "android.widget.EditText", app.SecureField: "android.widget.EditText", app.Switch: "android.widget.Switch",
	app.List: "androidx.recyclerview.widget.RecyclerView", app.Row: "android.widget.TextView",
}

// View is a node of Android's accessibility tree.
type View struct {
	Class, ID, Text, Hint string
	Bounds                image.Rectangle
	// Invisible says that Android calls it not visible to the user, rightly or not.
	Invisible                                         bool
	Clickable, Checked, Focused, Password, Scrollable bool
	Children                                          []*View
}

// Show puts views in place of the demo app's own, whenever it is in front.
func (p *Phone) Show(views ...*View) { p.locked(func() { p.shown = views }) }

// viewOf clips an element to its parent, as Android does; one that is clipped away is invisible.
func viewOf(owner string, e *app.Element, clip image.Rectangle) *View {
	v := &View{
		Class: classes[e.Kind], Text: e.Text, Hint: e.Hint, Bounds: e.Bounds.Intersect(clip),
		Clickable: e.Kind != app.Group && e.Kind != app.Text && e.Kind != app.List,
		Checked:   e.Checked, Focused: e.Focused, Password: e.Kind == app.SecureField, Scrollable: e.Kind == app.List,
	}
	v.Invisible = v.Bounds.Empty()
	if e.ID != "" {
		v.ID = owner + ":id/" + e.ID
	}
	for _, child := range e.Children {
		v.Children = append(v.Children, viewOf(owner, child, v.Bounds))
	}
	return v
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

// front returns the window of the activity in front.
func (p *Phone) front() (owner string, root *View) {
	display := p.display()
	frame := func(views ...*View) *View { return &View{Bounds: display, Children: views} }
	switch screen := p.App.Screen(); {
	case screen != nil && p.shown != nil:
		return p.App.ID(), frame(p.shown...)
	case screen != nil:
		return p.App.ID(), viewOf(p.App.ID(), screen, display)
	case p.browsing == welcomePage:
		return chrome, frame(&View{ID: chrome + ":id/terms_accept", Text: "Accept & continue", Bounds: welcomeButton, Clickable: true})
	case p.browsing != "":
		return chrome, frame(&View{ID: chrome + ":id/url_bar", Text: p.browsing, Bounds: display})
	}
	return "com.android.launcher3", frame(&View{ID: "com.android.launcher3:id/workspace", Bounds: display})
}

// source is the page source. Its windows come topmost first.
func (p *Phone) source() any {
	if p.stale > 0 {
		p.stale--
		return failed(http.StatusNotFound, "stale element reference", "Cached elements do not exist in DOM anymore")
	}
	var out strings.Builder
	display := p.display()
	width, height := display.Dx(), display.Dy()
	fmt.Fprintf(&out, "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\r\n"+
		`<hierarchy index="0" class="hierarchy" rotation="%s" width="%d" height="%d">`, p.rotation(), width, height-navigationBar)
	window := func(owner string, bounds image.Rectangle, only *View) {
		p.write(&out, owner, &View{Bounds: bounds, Children: []*View{only}}, 1)
	}
	if p.session.settings["enableMultiWindows"] == true {
		window(systemUI, image.Rect(0, height-navigationBar, width, height),
			&View{ID: systemUI + ":id/system_back", Text: "Back", Clickable: true, Bounds: image.Rect(40, height-navigationBar, 120, height)})
		window(systemUI, image.Rect(0, 0, width, 24), &View{ID: systemUI + ":id/clock", Text: "10:13 PM", Bounds: image.Rect(0, 0, 80, 24)})
		if keys := image.Rect(0, height-200, width, height-navigationBar); p.keyboardShown() {
			// The strip of suggestions repeats what was typed, except in a password.
			strip := &View{ID: keyboard + ":id/keyboard_view", Text: p.App.Field("username"), Clickable: true, Bounds: keys}
			window(keyboard, keys, &View{ID: "android:id/inputArea", Bounds: keys, Children: []*View{strip}})
		}
	}
	// A splash screen has no tree, and the helper passes over such a window.
	if !p.App.CaptureFails() {
		owner, root := p.front()
		p.write(&out, owner, root, 1)
	}
	if p.session.settings["normalizeTagNames"] == false {
		out.WriteString("<o.\u2071 class=\"o.\u2071\"/>") // as some obfuscators name a view
	}
	return out.String() + "</hierarchy>"
}

// write lists a view and those of its descendants that the helper's settings let through.
func (p *Phone) write(out *strings.Builder, owner string, v *View, depth float64) {
	attribute := func(name string, value any) {
		out.WriteString(" " + name + `="`)
		xml.EscapeText(out, fmt.Append(nil, value))
		out.WriteString(`"`)
	}
	class, settings := cmp.Or(v.Class, frameLayout), p.session.settings
	out.WriteString("<" + class)
	attribute("package", owner)
	attribute("class", class)
	attribute("text", cmp.Or(v.Text, v.Hint))
	if v.ID != "" {
		attribute("resource-id", v.ID)
	}
	if v.Hint != "" {
		attribute("hint", v.Hint)
	}
	attribute("checked", v.Checked)
	attribute("clickable", v.Clickable)
	attribute("enabled", true)
	attribute("focused", v.Focused)
	attribute("password", v.Password)
	attribute("scrollable", v.Scrollable)
	attribute("selected", false)
	attribute("bounds", fmt.Sprintf("[%d,%d][%d,%d]", v.Bounds.Min.X, v.Bounds.Min.Y, v.Bounds.Max.X, v.Bounds.Max.Y))
	attribute("displayed", !v.Invisible)
	attribute("showing-hint", v.Text == "" && v.Hint != "")
	out.WriteString(">")
	for _, child := range v.Children {
		listed := !child.Invisible || settings["allowInvisibleElements"] == true || settings["alwaysTraversableViewClasses"] == class
		if listed && depth <= settings["snapshotMaxDepth"].(float64) {
			p.write(out, owner, child, depth+1)
		}
	}
	out.WriteString("</" + class + ">")
}
