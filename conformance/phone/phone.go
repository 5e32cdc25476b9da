package phone

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"maestro-tools/runtime/device"
)

// App is how a script is played. The zero value answers at once.
type App struct {
	Name string
	// Delay passes between a tap, a key, a link or a launch and the first change. A swipe and typing show at once.
	Delay time.Duration
	// Transition is how long the next screen takes to push the last one out.
	Transition time.Duration
	// Capture is how long a hierarchy or a screenshot takes.
	Capture time.Duration
	// Hangs makes the app ignore every input from the middle of its script.
	Hangs bool
}

// Action is one thing that the device was asked to do.
type Action struct {
	Kind, Detail string
	// Early says that the app had not finished its answer to the input before.
	Early bool

	random bool   // its detail differs from run to run
	input  bool   // the app may answer it
	target string // the element that a tap hit
}

func (a Action) String() string {
	if a.Detail == "" {
		return a.Kind
	}
	return a.Kind + " " + a.Detail
}

// input is what a screen waits for.
type input struct {
	kind string
	at   image.Point // of a tap
	taps int         // how many in a row
}

// change is the coming of a screen.
type change struct {
	to         int
	begin, end time.Time
}

// phone is an Android device on which an App plays a Script.
type phone struct {
	script     *Script
	app        App
	rehearsing bool // every input is the right one, and is written into the script

	mu              sync.Mutex
	at              int // the screen that shows, or will once the app has answered
	changes         []change
	taps            int // so far, of those that the screen waits for
	airplane, dark  bool
	actions         []Action
	captures, calls int
}

func newPhone(script *Script, app App) *phone {
	return &phone{script: script, app: app, changes: []change{{}}}
}

// lock counts a round trip, and brings the app up to now.
func (p *phone) lock() (now time.Time) {
	p.mu.Lock()
	p.calls++
	now = time.Now()
	for !p.rehearsing {
		s, last := p.script.screens[p.at], p.changes[len(p.changes)-1]
		if last.end.IsZero() {
			last.begin, last.end = now, now
			p.changes[0] = last
		}
		if s.linger == 0 || now.Before(last.end.Add(s.linger)) || !p.advance(last.end.Add(s.linger), 0, 0) {
			break
		}
	}
	return now
}

func (p *phone) advance(now time.Time, delay, transition time.Duration) bool {
	if p.app.Hangs && p.at >= len(p.script.screens)/2 {
		return false
	}
	if p.at+1 == len(p.script.screens) {
		if !p.rehearsing {
			return false
		}
		p.script.screens = append(p.script.screens, new(screen))
	}
	begin := now.Add(delay)
	if last := p.changes[len(p.changes)-1]; last.end.After(begin) {
		begin = last.end
	}
	p.at, p.taps = p.at+1, 0
	p.changes = append(p.changes, change{p.at, begin, begin.Add(transition)})
	return true
}

// shown returns the change that began last, and how far its screen still lies to the right.
func (p *phone) shown(now time.Time) (c change, offset int) {
	for _, c = range slices.Backward(p.changes) {
		if !c.begin.After(now) {
			break
		}
	}
	if c.end.After(now) {
		offset = 1 + int(time.Duration(viewport.Dx()-1)*c.end.Sub(now)/c.end.Sub(c.begin))
	}
	return c, offset
}

func (p *phone) tree(now time.Time) *device.Node {
	c, offset := p.shown(now)
	root := newNode(viewport)
	if offset > 0 {
		root.Children = p.page(c.to-1, offset-viewport.Dx())
	}
	root.Children = append(root.Children, p.page(c.to, offset)...)
	return root
}

// page is a screen's elements, moved sideways. A bar whose width follows its number tells it from the others.
func (p *phone) page(number, offset int) []*device.Node {
	bar := newNode(image.Rect(0, 0, 100+number%900, 10))
	return moved(append([]*device.Node{bar}, p.script.screens[number].rows...), offset)
}

// moved copies elements, and clips them to the display as Android does.
func moved(nodes []*device.Node, offset int) (copies []*device.Node) {
	for _, n := range nodes {
		c := *n
		c.Bounds = n.Bounds.Add(image.Pt(offset, 0)).Intersect(viewport)
		c.Shown, c.Children = c.Bounds, moved(n.Children, offset)
		if !c.Bounds.Empty() {
			copies = append(copies, &c)
		}
	}
	return copies
}

// nameAt names the innermost element under a point that has a text or an id.
func nameAt(nodes []*device.Node, at image.Point) string {
	name := "nothing"
	for n := range newNode(viewport, nodes...).All() {
		if text := cmp.Or(append([]string{n.Text}, n.IDs...)...); text != "" && at.In(n.Bounds) {
			name = fmt.Sprintf("%q", text)
		}
	}
	return name
}

// record notes an action that the app does not answer.
func (p *phone) record(kind, format string, args ...any) error {
	p.lock()
	defer p.mu.Unlock()
	p.actions = append(p.actions, Action{Kind: kind, Detail: fmt.Sprintf(format, args...)})
	return nil
}

// give hands the app an input. It answers one of the kind that it waits for, and a tap only on the right element.
func (p *phone) give(in input, format string, args ...any) error {
	now := p.lock()
	defer p.mu.Unlock()
	s := p.script.screens[p.at]
	action := Action{Kind: in.kind, Detail: fmt.Sprintf(format, args...), Early: p.changes[len(p.changes)-1].end.After(now), input: true}
	if p.rehearsing && p.taps == 0 {
		s.exit = &in
	}
	expected := s.exit != nil && s.exit.kind == in.kind
	if in.taps > 0 {
		action.target = nameAt(p.tree(now).Children, in.at)
		action.Detail = fmt.Sprintf("%s at %v", action.target, in.at)
		expected = expected && action.target == nameAt(s.rows, s.exit.at)
	}
	p.actions = append(p.actions, action)
	if !expected {
		return nil
	}
	p.taps++
	switch {
	case p.taps < s.exit.taps:
	case in.kind == "type" || in.kind == "erase":
		p.advance(now, 0, 0)
	case in.kind == "swipe":
		p.advance(now, 0, p.app.Transition)
	default:
		p.advance(now, p.app.Delay, p.app.Transition)
	}
	return nil
}
