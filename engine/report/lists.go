package report

import (
	"fmt"
	"slices"
	"strings"

	"maestro-tools/engine/event"
)

// passRate counts the goes at one flow under `--repeat-each`.
type passRate struct {
	first        *Flow
	passed, goes int
}

func (r passRate) String() string { return fmt.Sprintf("passed %d of %d", r.passed, r.goes) }

// passRates counts a go that needed a retry as not passed, and leaves out one that never ran.
func (r *Run) passRates() (rates []passRate) {
	places := map[string]int{}
	for _, f := range r.Flows {
		if f.Repeat == 0 {
			continue
		}
		if _, known := places[f.File]; !known {
			places[f.File], rates = len(rates), append(rates, passRate{first: f})
		}
		rate := &rates[places[f.File]]
		rate.goes++
		if v := f.verdict(); v == passed || v == warned {
			rate.passed++
		}
	}
	return rates
}

func (p palette) passRates(run *Run) string {
	var lines []string
	for _, rate := range run.passRates() {
		v := passed
		if rate.passed < rate.goes {
			v = failed
		}
		lines = append(lines, fmt.Sprintf("%s %s %s", p.mark(v), oneLine(rate.first.Name), rate)+p.paint(faint, whereabouts(rate.first, false)))
	}
	return p.list("Pass rates", lines)
}

func (p palette) updatedReferences(run *Run) string {
	var paths []string
	var walk func([]*Step)
	walk = func(steps []*Step) {
		for _, s := range steps {
			paths = append(paths, s.paths(event.Updated)...)
			walk(s.Steps)
		}
	}
	for f := range run.attempts() {
		walk(f.Steps)
	}
	slices.Sort(paths)
	return p.list("Updated references", slices.Compact(paths))
}

// keptTraces lists those of the flows that passed. A failure names its own.
func (p palette) keptTraces(run *Run) string {
	var paths []string
	for _, f := range run.Flows {
		if !f.Failed() {
			paths = append(paths, f.paths(event.Trace)...)
		}
	}
	return p.list("Traces", paths)
}

func (p palette) traceOf(f *Flow, margin string) (line string) {
	for _, path := range f.paths(event.Trace) {
		line += margin + p.paint(faint, "trace:") + " " + path + "\n"
	}
	return line
}

func (o *Outcome) paths(kind event.ArtifactKind) (paths []string) {
	for _, a := range o.Artifacts {
		if a.Kind == kind {
			paths = append(paths, oneLine(a.Path))
		}
	}
	return paths
}

func (p palette) list(title string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "\n" + p.paint(bold, title) + "\n" + indent("  ", strings.Join(lines, "\n"))
}
