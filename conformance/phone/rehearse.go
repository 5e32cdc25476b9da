package phone

import (
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// Script is the screens that take a flow to its end.
type Script struct {
	Flow
	screens []*screen
	// Rehearsal is how the flow went on an app that answers at once.
	Rehearsal Outcome
	// random holds the places of the actions that differ from run to run, such as inputRandomText.
	random map[int]bool
}

// A screen that must change with no input stays long enough for Maestro to take
// its looks at it, or to wait out an optional lookup.
const linger, lingerForLook, lingerAfterMiss = 2 * time.Second, time.Second, 12 * time.Second

// Rehearse writes a flow's script. With traps, a third of the optional lookups
// find nothing, and what a step must not find lies on the screen before.
func Rehearse(f Flow, traps bool, output string) *Script {
	other := make(chan *Script, 1)
	go func() { other <- rehearse(f, traps, filepath.Join(output, "again")) }()
	s, again := rehearse(f, traps, output), <-other
	for i := range min(len(s.Rehearsal.Actions), len(again.Rehearsal.Actions)) {
		s.random[i] = s.Rehearsal.Actions[i].Detail != again.Rehearsal.Actions[i].Detail
	}
	return s
}

func rehearse(f Flow, traps bool, output string) *Script {
	s := &Script{Flow: f, screens: []*screen{{}}, random: map[int]bool{}}
	p := &prompter{phone: newPhone(s, App{}), traps: traps}
	p.rehearsing = true
	s.Rehearsal = p.runOurs(engine.Options{Stepper: p, ArtifactDir: output})
	return s
}

// prompter puts on the screen whatever the next step looks for.
type prompter struct {
	*phone
	traps bool
	steps int
	// afterMiss is the last screen on which an optional lookup waits out its time.
	afterMiss *screen
}

func (p *prompter) Before(at *engine.Pause) *engine.Jump {
	p.steps++
	step := at.Steps[at.Index]
	switch a := step.Args.(type) {
	case *flow.Selector:
		switch {
		case step.Command == flow.AssertNotVisible.Command:
			p.hide(at, a)
		case step.Command == flow.CopyTextFrom.Command:
			p.show(at, a)
			p.fill(query(at, a))
		case step.Optional:
			p.maybe(at, a, nil)
		default:
			p.show(at, a)
		}
	case *flow.SwipeArgs:
		p.show(at, a.From)
	case *flow.AssertScreenshotArgs:
		p.show(at, a.CropOn)
	case *flow.TakeScreenshotArgs:
		p.show(at, a.CropOn)
	case *flow.ExtendedWaitUntilArgs:
		p.show(at, a.Visible)
		p.hide(at, a.NotVisible)
	case *flow.ScrollUntilVisibleArgs:
		p.scrollTo(query(at, a.Element))
	case *flow.RunFlowArgs:
		p.condition(at, a.When)
	case *flow.RunScriptArgs:
		p.condition(at, a.When)
	case *flow.RepeatArgs:
		if a.While != nil {
			p.show(at, a.While.Visible)
		}
	}
	if name := step.Command.Name; strings.HasPrefix(name, "input") || name == "eraseText" || name == "pasteText" {
		p.screen().offer(&selector.Query{Focused: device.True})
	}
	return nil
}

// After ends a `repeat` with `while` after one round.
func (p *prompter) After(at *engine.Pause) *engine.Jump {
	if parent := at.Steps[at.Index].Parent; parent != nil && at.Index == len(at.Steps)-1 {
		if repeat := flow.Repeat.Args(parent); repeat != nil && repeat.While != nil {
			p.hide(at, repeat.While.Visible)
			p.show(at, repeat.While.NotVisible)
		}
	}
	return nil
}

// query is nil where there is nothing to seek, as for a tap on a point.
func query(at *engine.Pause, s *flow.Selector) *selector.Query {
	q, err := engine.Query(s, at.Variables().Evaluator(context.Background()))
	if err != nil || q == nil || q.String() == new(selector.Query).String() {
		return nil
	}
	return q
}

func (p *prompter) screen() *screen { return p.script.screens[p.at] }

func (p *prompter) note(q *selector.Query) {
	s := p.screen()
	s.looks = append(s.looks, look{q, s.find(q)})
}

func (p *prompter) show(at *engine.Pause, sought *flow.Selector) {
	q := query(at, sought)
	if q == nil {
		return
	}
	if !p.screen().offer(q) && new(screen).offer(q) {
		p.moveOn(at)
		p.screen().offer(q)
	}
	p.note(q)
}

func (p *prompter) hide(at *engine.Pause, sought *flow.Selector) {
	q := query(at, sought)
	if q == nil {
		return
	}
	if p.screen().find(q) != nil {
		p.moveOn(at)
	}
	p.setTrap(q)
	p.note(q)
}

// fill gives an element a text to copy.
func (p *prompter) fill(q *selector.Query) {
	if q == nil {
		return
	}
	if n := p.screen().find(q); n != nil && n.Text == "" {
		n.Text = "42"
	}
}

// setTrap catches an engine that judges a step by the screen before the last input.
func (p *prompter) setTrap(q *selector.Query) {
	if p.traps && p.at > 0 {
		p.script.screens[p.at-1].offer(q)
	}
}

// moveOn has the app change its screen by itself, as when a spinner ends.
func (p *prompter) moveOn(at *engine.Pause) {
	s := p.screen()
	s.linger = min(linger+time.Duration(len(s.looks))*lingerForLook, lingerAfterMiss)
	if s == p.afterMiss {
		s.linger = lingerAfterMiss
	}
	p.advance(time.Now(), 0, 0)
	at.Resume()
}

func (p *prompter) condition(at *engine.Pause, c *flow.Condition) {
	if c != nil {
		p.maybe(at, c.Visible, c.NotVisible)
	}
}

// maybe decides a lookup that may miss, in the same way at every rehearsal.
func (p *prompter) maybe(at *engine.Pause, visible, notVisible *flow.Selector) {
	miss := p.traps && crc32.ChecksumIEEE(fmt.Append(nil, p.script.Name, p.steps))%3 == 0
	for i, sought := range []*flow.Selector{visible, notVisible} {
		q, wanted := query(at, sought), i == 0
		if q == nil {
			continue
		}
		if wanted != miss {
			p.screen().offer(q)
		}
		there := p.screen().find(q) != nil
		if !there {
			p.setTrap(q)
		}
		if there != wanted {
			p.afterMiss = p.screen()
		}
		p.note(q)
	}
}

// scrollTo puts the element one swipe away, unless it is in sight.
func (p *prompter) scrollTo(q *selector.Query) {
	if q == nil {
		return
	}
	if p.screen().find(q) == nil {
		next := new(screen)
		next.offer(q)
		next.looks = []look{{q, next.find(q)}}
		p.script.screens = append(slices.Clip(p.script.screens[:p.at+1]), next)
	}
	p.note(q)
}

// limit ends a flow that loops on an app which has hung. It grows with the script, which a rehearsal has yet to write.
func (s *Script) limit() time.Duration {
	const rehearsal, least, eachScreen = 10 * time.Minute, 5 * time.Minute, 6 * time.Second
	if s.Rehearsal.Calls == 0 {
		return rehearsal
	}
	return least + time.Duration(len(s.screens))*eachScreen
}

// Lingers reports whether a screen of the script has to change with no input.
func (s *Script) Lingers() bool {
	return slices.ContainsFunc(s.screens, func(s *screen) bool { return s.linger > 0 })
}
