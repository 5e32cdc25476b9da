package app

import (
	"image"
	"time"
)

const longPress = 500 * time.Millisecond

// Tap touches a point for the time of hold. A tap outside a field ends its focus.
func (a *App) Tap(at image.Point, hold time.Duration) {
	a.inFront(func(p *process) {
		hit := a.render().at(at)
		a.answer(func() {
			p.focus = ""
			if hit != nil {
				hit.tapped(hold)
			}
		})
	})
}

// Pan drags a finger. It scrolls the list if it starts there, and hides the keyboard.
func (a *App) Pan(from, to image.Point) {
	a.input(func(p *process) {
		p.focus = ""
		for _, e := range a.layOut().Children {
			if e.Kind == List && from.In(e.Bounds) && len(e.Children) > 0 {
				below := e.Children[len(e.Children)-1].Bounds.Max.Y - e.Bounds.Max.Y
				p.scrolled = max(p.scrolled+min(from.Y-to.Y, below), 0)
			}
		}
	})
}

// Focused returns the id and the real text of the field that has the focus.
// The keyboard is shown while id is not empty.
func (a *App) Focused() (id, text string) {
	a.inFront(func(p *process) { id, text = p.focus, p.fields[p.focus] })
	return id, text
}

// Field returns the real text of a field.
func (a *App) Field(id string) (text string) {
	a.inFront(func(p *process) { text = p.fields[id] })
	return text
}

// Type adds text to the focused field, if there is one.
func (a *App) Type(text string) { a.edit(func(old string) string { return old + text }) }

// SetText replaces the focused field's text.
func (a *App) SetText(text string) { a.edit(func(string) string { return text }) }

// Erase removes characters from the end of the focused field.
func (a *App) Erase(characters int) {
	a.edit(func(old string) string {
		runes := []rune(old)
		return string(runes[:max(len(runes)-characters, 0)])
	})
}

func (a *App) edit(change func(string) string) {
	a.inFront(func(p *process) {
		if p.focus != "" {
			p.fields[p.focus] = change(p.fields[p.focus])
		}
	})
}

// Enter signs in, if a field has the focus.
func (a *App) Enter() {
	a.input(func(p *process) {
		if p.focus != "" {
			p.focus = ""
			a.signIn()
		}
	})
}

// Back is Android's key: it hides the keyboard, else leaves the screen, else the app.
func (a *App) Back() {
	a.input(func(p *process) {
		switch {
		case p.focus != "":
			p.focus = ""
		case p.screen() != home:
			p.leave()
		default:
			p.background = true
		}
	})
}

// input has the app answer with do, if it is on screen.
func (a *App) input(do func(*process)) {
	a.inFront(func(p *process) { a.answer(func() { do(p) }) })
}

func (a *App) signIn() {
	a.stored.status = "Wrong password"
	if a.process.fields["password"] == Password {
		a.stored.status = "Hello, " + a.process.fields["username"]
	}
}
