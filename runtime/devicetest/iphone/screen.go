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

// screen is the one application that the agent sees.
func (d *Device) screen() *element {
	window := &element{kind: "Window", bounds: screenBounds}
	root := &element{kind: "Application", label: " ", bundleID: "com.apple.springboard", bounds: screenBounds, children: []*element{window}}
	if d.alert != nil {
		window.children = []*element{d.alert.element()}
	} else if shown := d.App.Screen(); shown != nil {
		root.label, root.bundleID = "DemoApp", app.ID
		window.children = []*element{convert(shown, screenBounds)}
		if focus, _ := d.App.Focused(); focus != "" {
			root.children = append(root.children, &element{kind: "Keyboard", bounds: keyboardBounds})
		}
	}
	root.identify("")
	return root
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
func (d *Device) source(scope string) string {
	var text strings.Builder
	d.screen().write(&text, 0)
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
