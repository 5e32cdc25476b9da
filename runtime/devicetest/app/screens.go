package app

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Kind is what an element is.
type Kind int

const (
	Group Kind = iota
	Text
	Button
	Field
	SecureField
	Switch
	List
	Row
)

// Element is one node of a screen.
type Element struct {
	Kind Kind
	ID   string
	Text string // for a SecureField, one dot for each character
	Hint string
	// Bounds is not clipped: a Row may lie outside its List.
	Bounds           image.Rectangle
	Focused, Checked bool
	Children         []*Element

	tapped func(hold time.Duration)
}

// at returns the element that takes a touch, or nil.
func (e *Element) at(point image.Point) *Element {
	if !point.In(e.Bounds) {
		return nil
	}
	for _, child := range e.Children {
		if hit := child.at(point); hit != nil {
			return hit
		}
	}
	if e.tapped == nil {
		return nil
	}
	return e
}

type screen int

const (
	home screen = iota
	list
	details
	search  // of Settings
	subpage // of Settings; each level down adds one
)

const (
	top       = 40
	rowHeight = 40
	items     = 50
)

var listBounds = image.Rect(0, top+2*rowHeight, Width, Height)

func (p *process) screen() screen {
	if len(p.screens) == 0 {
		return home
	}
	return p.screens[len(p.screens)-1]
}

func (p *process) leave() { p.screens = p.screens[:max(len(p.screens)-1, 0)] }

func (p *process) showDetails(subject string) {
	p.subject, p.focus = subject, ""
	if p.screen() != details {
		p.screens = append(p.screens, details)
	}
}

// Screen returns what the app shows, or nil unless it is in front.
func (a *App) Screen() (root *Element) {
	a.inFront(func(*process) { root = a.render() })
	return root
}

func (a *App) render() *Element {
	root := a.layOut()
	a.slide(root)
	return root
}

func (a *App) layOut() *Element {
	p := a.process
	if a.settings != nil {
		return a.settings.page(p)
	}
	back := button("back", "Back", p.leave)
	switch p.screen() {
	case list:
		root := column(back, text("title", "List"))
		root.Children = append(root.Children, p.list())
		return root
	case details:
		return column(back, text("title", "Details"), text("subject", "About "+p.subject))
	}
	return a.home()
}

func (a *App) home() *Element {
	p := a.process
	hold := &Element{Kind: Button, ID: "hold", Text: "Hold me", tapped: func(d time.Duration) { p.held = p.held || d >= longPress }}
	if p.held {
		hold.Text = "Held"
	}
	password := p.field(SecureField, "password", "Password")
	password.Text = strings.Repeat("•", utf8.RuneCountInString(password.Text))
	rows := []*Element{
		text("title", "Demo"),
		p.field(Field, "username", "Username"),
		password,
		button("sign-in", "Sign in", a.signIn),
		text("status", cmp.Or(a.stored.status, "Signed out")),
		button("add", "Add one", func() { a.stored.count++ }),
		text("count", fmt.Sprint("Count: ", a.stored.count)),
		hold,
		{Kind: Switch, ID: "notifications", Text: "Notifications", Checked: p.notify, tapped: func(time.Duration) { p.notify = !p.notify }},
		button("open-list", "Open list", func() { p.screens, p.scrolled = append(p.screens, list), 0 }),
		button("open-details", "Open details", func() { p.showDetails("nothing") }),
		button("crash", "Crash", a.crash),
	}
	if len(p.arguments) > 0 {
		line := "Arguments:"
		for _, name := range slices.Sorted(maps.Keys(p.arguments)) {
			line += " " + name + "=" + p.arguments[name]
		}
		rows = append(rows, text("arguments", line))
	}
	return column(rows...)
}

func (p *process) list() *Element {
	scroller := &Element{Kind: List, ID: "list", Bounds: listBounds}
	for i := range items {
		name, y := fmt.Sprint("Item ", i+1), listBounds.Min.Y+i*rowHeight-p.scrolled
		scroller.Children = append(scroller.Children, &Element{
			Kind: Row, ID: fmt.Sprint("item-", i+1), Text: name, Bounds: image.Rect(0, y, Width, y+rowHeight),
			tapped: func(time.Duration) { p.showDetails(name) },
		})
	}
	return scroller
}

func (p *process) field(kind Kind, id, hint string) *Element {
	return &Element{Kind: kind, ID: id, Hint: hint, Text: p.fields[id], Focused: p.focus == id, tapped: func(time.Duration) { p.focus = id }}
}

func text(id, text string) *Element { return &Element{Kind: Text, ID: id, Text: text} }

func button(id, text string, tapped func()) *Element {
	return &Element{Kind: Button, ID: id, Text: text, tapped: func(time.Duration) { tapped() }}
}

func column(rows ...*Element) *Element {
	for i, row := range rows {
		row.Bounds = image.Rect(20, top+i*rowHeight, Width-20, top+(i+1)*rowHeight-4)
	}
	return &Element{Bounds: image.Rect(0, 0, Width, Height), Children: rows}
}
