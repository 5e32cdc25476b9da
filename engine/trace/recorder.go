// Package trace records what a flow saw and did, and writes it as one page.
//
// Recording must cost a passing run next to nothing. So a Recorder only keeps
// pointers to what the engine has anyway, and drops the oldest past its limits.
// Masking, selectors and encoding wait until a page is wanted, which is also
// when all of the flow's secrets are known.
package trace

import (
	"slices"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Past these limits, the oldest are dropped.
const (
	maxSteps   = 2500
	maxEntries = 4000
	// maxDoings bounds the actions and waits that are listed for one step.
	maxDoings = 40
	// maxText is the most bytes of one message that are kept.
	maxText = 4000
)

// Recorder follows one attempt at a flow. It is a screen.Witness.
type Recorder struct {
	// Shoot, if set, gives a screenshot for each step, or nil if it cannot.
	Shoot func() []byte

	began      time.Time
	start, end event.Event
	steps      []*step // in the order of their start
	open       []*step // outermost first
	dropped    int
	entries    []device.Entry
	film       film
	// acted is the step whose result is still coming in.
	acted *step
}

// step is one execution of a command.
type step struct {
	*flow.Step
	id, depth int
	began     time.Time
	end       event.Event
	doings    []doing
	acts      bool
	looked    bool
	// missed is what the step's condition did not find.
	missed *selector.Query
	// first is the screen as the step began, before is what it acted on, and after is the result.
	first, before, after *frame
}

// doing is an action or a wait.
type doing struct {
	screen.Deed
	waitedFor string
	began     time.Time
	took      time.Duration
}

// NewRecorder starts the clock.
func NewRecorder() *Recorder { return &Recorder{began: time.Now()} }

// Begin opens a step. Its stepStart would not do, as that of typing comes late.
func (r *Recorder) Begin(id int, authored *flow.Step) {
	s := &step{Step: authored, id: id, depth: len(r.open), began: time.Now(), first: r.film.showing()}
	r.film.beginStep()
	if len(r.steps) == maxSteps {
		if oldest := slices.IndexFunc(r.steps, func(s *step) bool { return s.end.Kind != "" }); oldest >= 0 {
			r.steps, r.dropped = slices.Delete(r.steps, oldest, oldest+1), r.dropped+1
		}
	}
	r.steps, r.open = append(r.steps, s), append(r.open, s)
}

// Observe takes the flow's events, before they are masked.
func (r *Recorder) Observe(e event.Event) {
	switch e.Kind {
	case event.FlowStart:
		r.start = e
	case event.Log:
		r.Enter(device.Entry{Time: time.Now(), Kind: scriptEntry, Text: e.Message, Failed: e.Level == event.Error})
	case event.StepEnd:
		r.endStep(e)
	case event.FlowEnd:
		r.end = e
	}
}

func (r *Recorder) endStep(e event.Event) {
	s := r.running()
	r.open, s.end = r.open[:len(r.open)-1], e
	if s.acts {
		return
	}
	// After an action that nothing has looked at yet, a screenshot would delay the look.
	if isLeaf := r.steps[len(r.steps)-1] == s; isLeaf && s.looked && e.Status != event.Failed {
		r.Photograph()
	}
	s.before, s.after = s.first.pin(), r.film.showing().pin()
	if s.looked {
		r.acted = nil
	}
}

// running is the innermost step, or a blank outside any.
func (r *Recorder) running() *step {
	if len(r.open) == 0 {
		return &step{}
	}
	return r.open[len(r.open)-1]
}

// Saw implements screen.Witness.
func (r *Recorder) Saw(shown *device.Screen, changed bool) {
	r.film.capture(shown, changed)
	r.running().looked = true
	r.show()
}

// Missed notes what a condition has not found. Its near misses are worked out only for a page.
func (r *Recorder) Missed(q *selector.Query) { r.running().missed = q }

// Pictured adds a screenshot of the screen as it is now.
func (r *Recorder) Pictured(png []byte) {
	r.film.photograph(png)
	r.show()
}

// Photograph takes a screenshot, if this trace has one for each step.
func (r *Recorder) Photograph() {
	if r.Shoot == nil {
		return
	}
	if png := r.Shoot(); png != nil {
		r.Pictured(png)
	}
}

// show gives the newest frame to the steps that wait for one.
func (r *Recorder) show() {
	if s := r.running(); s.first == nil && !s.acts {
		s.first = r.film.showing().pin()
	}
	if r.acted != nil {
		r.acted.after = r.film.showing()
	}
}

// Acting implements screen.Witness.
func (r *Recorder) Acting(deed screen.Deed) {
	s := r.running()
	s.add(doing{Deed: deed, began: time.Now()})
	if !deed.Shows {
		return
	}
	// A tap's point belongs on the screen that a hover has brought about.
	if !s.acts || deed.Verb == "tap" && s.before != nil && s.hovered() {
		if deed.Verb != "launch" {
			r.Photograph()
		}
		s.acts, s.before = true, r.film.showing().pin()
	}
	r.acted, s.after, r.film.stale = s, nil, true
}

func (s *step) hovered() bool {
	return slices.ContainsFunc(s.doings, func(d doing) bool { return d.Verb == "hover" })
}

// Waited implements screen.Witness. The polls of one wait are joined.
func (r *Recorder) Waited(what string, began time.Time) {
	s := r.running()
	if last := len(s.doings) - 1; last >= 0 && s.doings[last].waitedFor == what {
		s.doings[last].took = time.Since(s.doings[last].began)
		return
	}
	s.add(doing{waitedFor: what, began: began, took: time.Since(began)})
}

// add keeps the first doings and the last.
func (s *step) add(d doing) {
	s.doings = append(s.doings[:min(len(s.doings), maxDoings-1)], d)
}

// Enter adds what the app, the device or a script has said.
func (r *Recorder) Enter(entries ...device.Entry) {
	for _, e := range entries {
		if len(e.Text) > maxText {
			e.Text = string([]byte(e.Text[:maxText])) // a copy, so that the rest is freed
		}
		r.entries = append(r.entries[max(0, len(r.entries)-maxEntries+1):], e)
	}
}

func (r *Recorder) failed() bool { return r.end.Status == event.Failed }
