package flow

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Fate is what an edit did to a step.
type Fate int

const (
	Removed Fate = iota
	Rewritten
	Unchanged
)

// Follow finds a step of f in a later parse of its file, as a list and an index.
// If the step was removed the index is that of the next, which may be past the end.
func (f *Flow) Follow(step *Step, now *Flow) (list []*Step, index int, fate Fate) {
	var old []*Step
	switch {
	case step.Parent != nil:
		outer, at, fate := f.Follow(step.Parent, now)
		if fate == Removed {
			return nil, 0, Removed
		}
		old, list = step.Parent.Children, outer[at].Children
	case slices.Contains(f.Header.OnFlowStart, step):
		old, list = f.Header.OnFlowStart, now.Header.OnFlowStart
	case slices.Contains(f.Header.OnFlowComplete, step):
		old, list = f.Header.OnFlowComplete, now.Header.OnFlowComplete
	default:
		old, list = f.Steps, now.Steps
	}
	index, found := align(old, list, slices.Index(old, step), wholeText, headText)
	switch {
	case !found:
		return list, index, Removed
	case wholeText(list[index]) != wholeText(step):
		return list, index, Rewritten
	}
	return list, index, Unchanged
}

// align finds old[index] in an edited list. Steps whose first key is the same are
// paired, as in a diff. A run of steps that changed is searched by the next key,
// and with no key left a step keeps its distance from the start of its run.
func align(old, now []*Step, index int, keys ...func(*Step) string) (at int, found bool) {
	if len(keys) == 0 {
		return min(index, len(now)), index < len(now)
	}
	texts := func(steps []*Step) (list []string) {
		for _, step := range steps {
			list = append(list, keys[0](step))
		}
		return list
	}
	shift := 0
	for _, change := range lcs.DiffLines(texts(old), texts(now)) {
		if index < change.Start {
			break
		}
		if index < change.End {
			at, found = align(old[change.Start:change.End], now[change.ReplStart:change.ReplEnd], index-change.Start, keys[1:]...)
			return change.ReplStart + at, found
		}
		shift = change.ReplEnd - change.End
	}
	return index + shift, true
}

// wholeText is the same for any kind of line end.
func wholeText(step *Step) string {
	return strings.TrimSpace(strings.ReplaceAll(step.Span.Text(), "\r\n", "\n"))
}

// headText is a step's first line, which an edit inside a block leaves alone.
func headText(step *Step) string { return strings.TrimSpace(step.Span.FirstLine().Text()) }
