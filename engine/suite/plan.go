package suite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

func (p *Plan) filterByTags(s session.Selection) error {
	tags := p.Config.Tags(s.IncludeTags, s.ExcludeTags)
	for _, tag := range s.IncludeTags {
		if !slices.ContainsFunc(p.Entries, func(e Entry) bool { return e.Flow.HasTag(tag) }) {
			p.Warn(event.Position{}, "no flow has the tag `%s` of `--include-tags`", source.Short(tag))
		}
	}
	p.Entries = slices.DeleteFunc(p.Entries, func(e Entry) bool {
		fault := e.Flow.Diagnostics.FirstError()
		// A header with an error may have lost the tag that includes it, so that flow stays and stops the run.
		if tags.Keeps(e.Flow) || fault != nil && !e.Flow.HasTag(tags.Exclude...) && !belowHeader(e.Flow, fault.Span) {
			return false
		}
		p.Excluded = append(p.Excluded, e.Flow)
		return true
	})
	if len(p.Entries) == 0 {
		return fmt.Errorf("the tags leave no flow to run (included: %s; excluded: %s)", listed(tags.Include), listed(tags.Exclude))
	}
	return nil
}

func belowHeader(f *flow.Flow, span source.Span) bool {
	return len(f.Documents) > 1 && f.Documents[1].Marker.File != nil && span.Start >= f.Documents[1].Marker.End
}

func listed(names []string) string {
	if len(names) == 0 {
		return "none given"
	}
	return strings.Join(names, ", ")
}

// order moves the sequence to the front. It is the names of `flowsOrder` up to
// the first that no flow has; those that tags left out are passed over.
func (p *Plan) order() error {
	byName, excluded := map[string]int{}, map[string]bool{}
	for i, e := range p.Entries {
		byName[e.Flow.Name()] = i
	}
	for _, f := range p.Excluded {
		excluded[f.Name()] = true
	}
	exists := func(name flow.Literal[string]) bool { _, ok := byName[name.Value]; return ok }

	var sequence []Entry
	for at, name := range p.Config.Order.Flows {
		if i := byName[name.Value]; exists(name) && !p.Entries[i].InSequence {
			p.Entries[i].InSequence = true
			sequence = append(sequence, p.Entries[i])
		} else if !exists(name) && !excluded[name.Value] {
			if cutsOff := slices.ContainsFunc(p.Config.Order.Flows[at:], exists); cutsOff && len(sequence) == 0 {
				return fmt.Errorf("%s: `flowsOrder` starts with `%s`, but no flow has that name", name.Span, source.Short(name.Value))
			} else if cutsOff {
				p.Warn(engine.Position(name.Span), "no flow has the name `%s`, so the rest of `flowsOrder` is not kept in order", source.Short(name.Value))
			}
			break
		}
	}
	p.Entries = append(sequence, slices.DeleteFunc(p.Entries, func(e Entry) bool { return e.InSequence })...)
	return nil
}

// Flows returns the flow of each entry.
func (p *Plan) Flows() (flows []*flow.Flow) {
	for _, entry := range p.Entries {
		flows = append(flows, entry.Flow)
	}
	return flows
}

// Paths returns the file of each entry.
func (p *Plan) Paths() (paths []string) {
	for _, entry := range p.Entries {
		paths = append(paths, entry.Flow.File.Path)
	}
	return paths
}

// Warn adds a warning, at a position if it has one.
func (p *Plan) Warn(at event.Position, format string, arguments ...any) {
	p.Warnings = append(p.Warnings, event.Event{Kind: event.Log, Level: event.Warning, Position: at, Message: fmt.Sprintf(format, arguments...)})
}

// Shard keeps the index-th of count shares, from 1. The sequence stays whole, in the first.
func (p *Plan) Shard(index, count int) {
	names := sha256.New()
	for _, path := range p.Paths() {
		fmt.Fprintln(names, filepath.Base(path)) // each machine has its own folders
	}
	p.ShareOf = fmt.Sprintf("%.6x", names.Sum(nil))
	position := -1
	p.Entries = slices.DeleteFunc(p.Entries, func(e Entry) bool {
		position++
		if e.InSequence {
			return index != 1
		}
		return position%count != index-1
	})
}

// StepAt returns the step that holds the entry's line, or else the next below it.
// Unless nested steps are wanted, it is a top-level one.
func (e Entry) StepAt(nested bool) (*flow.Step, error) {
	step := e.Flow.StepFrom(e.Line - 1)
	if !nested && step != nil {
		// A line in a hook starts the flow at its first step.
		step = cmp.Or(e.Flow.TopLevel(step), cmp.Or(e.Flow.Steps...))
	}
	if step == nil {
		return nil, fmt.Errorf("%s has no step at or below line %d", source.DisplayPath(e.Flow.File.Path), e.Line)
	}
	return step, nil
}
