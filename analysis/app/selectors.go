package app

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

// Selector is one `id` or `text` in a flow, with one of the values that its variables may give it.
type Selector struct {
	Query
	// Span is the scalar, with its quotes.
	Span source.Span
	// Origin is where most of the value is written: in Span, or in an `env` or a script.
	Origin source.Span
	// Absent is true if the step wants no such element.
	Absent bool
}

// Sketch is all of a flow that tracing needs, in a small part of its memory.
type Sketch struct {
	File   *source.File
	header flow.Env
	sites  []site
}

// site is a selector's scalar, or a text that is typed.
type site struct {
	start, end            int32
	isID, absent, isTyped bool
	// text is a constant's, and variable is set for any other.
	text     string
	variable *variable
}

// variable keeps no syntax tree, and its step only if a step around it has an `env`.
type variable struct {
	pieces []piece
	step   *flow.Step
}

func newVariable(slot *flow.Slot) *variable {
	v := &variable{pieces: piecesOf(slot.Template)}
	for step := slot.Step; step != nil && step.Parent != nil; step = step.Parent {
		if step.Parent.Env() != nil {
			v.step = slot.Step
		}
	}
	return v
}

// NewSketch takes a whole flow.
func NewSketch(f *flow.Flow) *Sketch {
	sketch := &Sketch{File: f.File, header: f.Header.Env}
	var absence source.Span
	for _, slot := range f.Slots {
		if slot.Key != nil && (slot.Key.Value == "notVisible" || slot.Key.Value == flow.AssertNotVisible.Name) {
			absence = slot.Node.Span
		}
		role, span := slot.Shape.Role, slot.Node.Span
		isTyped := slot.Step != nil && (flow.InputText.Args(slot.Step) != nil || flow.SetClipboard.Args(slot.Step) != nil)
		if slot.Template == nil || role != flow.IDPattern && role != flow.TextPattern && !isTyped {
			continue
		}
		s := site{start: int32(span.Start), end: int32(span.End), isID: role == flow.IDPattern, absent: absence.Contains(span.Start), isTyped: isTyped}
		s.text = slot.Template.Outside()
		if slot.Template.Placeholders != nil {
			s.variable = newVariable(slot)
		}
		sketch.sites = append(sketch.sites, s)
	}
	sketch.sites = slices.Clone(sketch.sites)
	return sketch
}

// Resolve returns a flow's selectors in order, and the texts that it enters itself.
func (r *Resolver) Resolve(sketch *Sketch) (selectors []Selector, typed []string) {
	for _, s := range sketch.sites {
		span := sketch.File.Span(int(s.start), int(s.end))
		values := []value{{s.text, unquoted(span)}}
		if s.variable != nil {
			r.steps = 4 * maxValues
			values = r.evaluate(s.variable.pieces, scope{sketch.header, s.variable.step})
		}
		for _, v := range values {
			if s.isTyped {
				typed = append(typed, v.text)
			} else if strings.Trim(v.text, Hole+" ") != "" {
				selectors = append(selectors, Selector{Query{s.isID, v.text}, span, v.origin, s.absent})
			}
		}
	}
	return selectors, typed
}

// Selectors returns those of a whole flow.
func (r *Resolver) Selectors(f *flow.Flow) []Selector {
	selectors, _ := r.Resolve(NewSketch(f))
	return selectors
}

func unquoted(scalar source.Span) source.Span {
	if text := scalar.Text(); len(text) > 1 && (text[0] == '"' || text[0] == '\'') {
		return scalar.File.Span(scalar.Start+1, scalar.End-1)
	}
	return scalar
}
