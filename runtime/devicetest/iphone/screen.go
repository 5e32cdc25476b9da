package iphone

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"image"
	"strings"

	"maestro-tools/runtime/devicetest/app"
)

var (
	screenBounds   = image.Rect(0, 0, app.Width, app.Height)
	keyboardBounds = image.Rect(0, app.Height*3/4, app.Width, app.Height)
)

// element is a node of XCTest's tree.
type element struct {
	kind, identifier, label, value, placeholder string

	bounds   image.Rectangle
	focused  bool
	children []*element
	bundleID string // of an application
	id       string // stays the same while the element lives
}

// attribute has the agent's own fallbacks.
func (e *element) attribute(name string) string {
	switch name {
	case "type":
		return "XCUIElementType" + e.kind
	case "name":
		return cmp.Or(e.identifier, e.label)
	case "label":
		return e.label
	case "placeholderValue":
		return e.placeholder
	case "bundleId":
		return e.bundleID
	case "value":
		if e.kind == "StaticText" {
			return e.label
		}
		return cmp.Or(e.value, e.placeholder)
	}
	panic(violation("unknown attribute " + name))
}

const (
	springBoard   = "com.apple.springboard"
	safariService = "com.apple.SafariViewService"
)

// screen is the one application that the agent sees, cut off at its depth limit.
func (a *agent) screen() *element {
	if a.expected != "" && !a.runs(a.expected) {
		panic(failure{400, "invalid element state", "The application under test with bundle id '" + a.expected + "' is not running, possibly crashed"})
	}
	var root *element
	switch wanted, shown := a.state.Settings["defaultActiveApplication"], a.App.Screen(); {
	case wanted == safariService && a.sheet != nil:
		root = application(safariService, "Safari", a.webView())
	case wanted == springBoard || a.alert != nil || shown == nil || a.appState(a.App.ID()) != 4:
		root = a.system()
	default:
		content := convert(shown, screenBounds)
		for range a.quirks.Nesting {
			content = &element{kind: "Other", bounds: screenBounds, children: []*element{content}}
		}
		root = application(a.App.ID(), "DemoApp", content)
		if focus, _ := a.App.Focused(); focus != "" {
			root.children = append(root.children, &element{kind: "Keyboard", bounds: keyboardBounds})
		}
	}
	root.cut(int(a.state.Settings["snapshotMaxDepth"].(float64)))
	root.identify("")
	return root
}

func application(bundleID, name string, content ...*element) *element {
	window := &element{kind: "Window", bounds: screenBounds, children: content}
	return &element{kind: "Application", label: name, bundleID: bundleID, bounds: screenBounds, children: []*element{window}}
}

// system is SpringBoard's tree, which holds the home screen even while an app hides it.
func (d *Device) system() *element {
	content := []*element{d.statusBar(), {kind: "Icon", label: "Calendar", bounds: image.Rect(20, 60, 80, 120)}}
	if d.alert != nil {
		content = append(content, d.alert.element())
	}
	return application(springBoard, " ", content...)
}

func (d *Device) statusBar() *element {
	bar := &element{kind: "StatusBar", bounds: image.Rect(0, 0, app.Width, 40)}
	if d.quirks.Breadcrumb != "" {
		bar.children = []*element{{kind: "Button", label: d.quirks.Breadcrumb, bounds: image.Rect(0, 20, 100, 40)}}
	}
	return bar
}

func (d *Device) webView() *element {
	view := &element{kind: "WebView", bounds: screenBounds}
	for i, label := range d.sheet {
		view.children = append(view.children, &element{kind: "Link", label: label, bounds: image.Rect(20, 100+44*i, 380, 144+44*i)})
	}
	return view
}

func (e *element) cut(levels int) {
	if levels == 1 {
		e.children = nil
	}
	for _, child := range e.children {
		child.cut(levels - 1)
	}
}

func (a *alert) element() *element {
	box := &element{kind: "Alert", label: a.title, bounds: image.Rect(60, 300, 340, 400+44*len(a.buttons))}
	for i, label := range a.buttons {
		box.children = append(box.children, &element{kind: "Button", label: label, bounds: image.Rect(60, 400+44*i, 340, 444+44*i)})
	}
	return box
}

var kinds = map[app.Kind]string{
	app.Group: "Other", app.Text: "StaticText", app.Button: "Button", app.Field: "TextField",
	app.SecureField: "SecureTextField", app.Switch: "Switch", app.List: "Table", app.Row: "Cell",
}

// convert shapes the tree as UIKit does, with the label repeated inside buttons and cells.
func convert(from *app.Element, parent image.Rectangle) *element {
	e := &element{kind: kinds[from.Kind], identifier: from.ID, label: from.Text, bounds: from.Bounds, focused: from.Focused}
	switch from.Kind {
	case app.Field, app.SecureField:
		e.label, e.value, e.placeholder = "", from.Text, from.Hint
	case app.Switch:
		e.value = map[bool]string{false: "0", true: "1"}[from.Checked]
	case app.Button, app.Row:
		text := &element{kind: "StaticText", label: from.Text, bounds: from.Bounds.Inset(8)}
		if !from.Bounds.Overlaps(screenBounds) { // not laid out, so it lies at the table's top
			text.bounds = text.bounds.Sub(text.bounds.Min).Add(parent.Min)
		}
		e.children = []*element{text}
	}
	for _, child := range from.Children {
		e.children = append(e.children, convert(child, from.Bounds))
	}
	return e
}

func (e *element) identify(path string) {
	e.id = path + e.kind + e.identifier
	for i, child := range e.children {
		child.identify(fmt.Sprint(e.id, "-", i))
	}
}

func (e *element) all() []*element {
	list := []*element{e}
	for _, child := range e.children {
		list = append(list, child.all()...)
	}
	return list
}

// source is the XML page source, inside an element named scope unless that is empty.
func (a *agent) source(scope string) string {
	if a.App.CaptureFails() {
		panic(failure{404, "stale element reference", `The previously found element "Application 'DemoApp'" is not present in the current view anymore. ` +
			"Make sure the application UI has the expected state. Original error: Error kAXErrorInvalidUIElement getting snapshot for element"})
	}
	var text strings.Builder
	a.screen().write(&text, 0)
	if scope == "" {
		return xml.Header + text.String()
	}
	return fmt.Sprintf("%s<%s>%s</%[2]s>", xml.Header, scope, &text)
}

func (e *element) write(text *strings.Builder, index int) {
	text.WriteString("<" + e.attribute("type"))
	for _, name := range []string{"type", "value", "name", "label", "placeholderValue", "bundleId"} {
		if value := e.attribute(name); value != "" {
			text.WriteString(" " + name + `="`)
			_ = xml.EscapeText(text, []byte(value))
			text.WriteString(`"`)
		}
	}
	fmt.Fprintf(text, ` enabled="true" x="%d" y="%d" width="%d" height="%d" index="%d" traits="">`,
		e.bounds.Min.X, e.bounds.Min.Y, e.bounds.Dx(), e.bounds.Dy(), index)
	for i, child := range e.children {
		child.write(text, i)
	}
	text.WriteString("</" + e.attribute("type") + ">\n")
}

func frame(r image.Rectangle) fields {
	return fields{"x": r.Min.X, "y": r.Min.Y, "width": r.Dx(), "height": r.Dy()}
}
