package app

import (
	"image"
	"time"
)

// Pace is how slow the app is. The zero value answers at once.
type Pace struct {
	// Delay passes between a tap, a pan, Enter, Back or a link and its effect.
	// Until then the old screen shows and takes input, and a tapped field has
	// no focus, so that what is typed is lost.
	Delay time.Duration
	// Transition is how long a new screen takes to slide in from the right.
	Transition time.Duration
	// Splash is how long every capture fails after the app starts.
	Splash time.Duration
}

// effect is the answer to an input, which shows when it is due.
type effect struct {
	due   time.Time
	apply func()
}

// SetPace applies to the inputs and launches that follow.
func (a *App) SetPace(pace Pace) {
	a.lock()
	defer a.mu.Unlock()
	a.pace = pace
}

// FailCaptures makes the next n captures fail.
func (a *App) FailCaptures(n int) {
	a.lock()
	defer a.mu.Unlock()
	a.failures = n
}

// CaptureFails reports whether this capture fails. A simulated phone asks once
// for each, and fails it in its platform's way.
func (a *App) CaptureFails() bool {
	a.lock()
	defer a.mu.Unlock()
	if a.failures > 0 {
		a.failures--
		return true
	}
	return a.process != nil && time.Since(a.process.started) < a.pace.Splash
}

// lock takes the lock and applies the effects that are due. The app has no
// timers, so it leaves no goroutine behind and runs on a fake clock too.
func (a *App) lock() {
	a.mu.Lock()
	for p := a.process; p != nil && len(p.pending) > 0 && !time.Now().Before(p.pending[0].due); p = a.process {
		next, before := p.pending[0], p.screen()
		p.pending = p.pending[1:]
		next.apply()
		if p.screen() != before {
			p.arrives = next.due.Add(a.pace.Transition)
		}
	}
}

// answer queues an effect, which is dropped if the app ends first.
func (a *App) answer(apply func()) {
	a.process.pending = append(a.process.pending, effect{time.Now().Add(a.pace.Delay), apply})
}

// slide moves a screen that is still on its way in.
func (a *App) slide(root *Element) {
	left := time.Until(a.process.arrives)
	if left <= 0 || a.pace.Transition == 0 {
		return
	}
	offset := image.Pt(1+int((Width-40)*left/a.pace.Transition), 0)
	for _, child := range root.Children {
		child.move(offset)
	}
}

func (e *Element) move(offset image.Point) {
	e.Bounds = e.Bounds.Add(offset)
	for _, child := range e.Children {
		child.move(offset)
	}
}
