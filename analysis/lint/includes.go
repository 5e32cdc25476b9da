package lint

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

var includeCycle = &Rule{
	Code: "include-cycle", Severity: source.Error, blocks: true,
	Doc: "A flow includes itself, directly or through others. Maestro reads every subflow before it runs anything, " +
		"so it overflows its stack even if a `when` would end the recursion. Use `repeat` or `retry` for a loop.",
	Example: steps("- runFlow: menu.yaml") + "-- menu.yaml --\n" + steps("- runFlow: flow.yaml"),
	run: func(p *pass) {
		if p.flow == nil {
			return
		}
		n := p.graph.node(p.flow)
		for _, e := range n.edges {
			if e.to == n {
				p.report(e.slot.Ref.Span, "the flow includes itself; use `repeat` or `retry` for a loop")
			} else if e.to.cycle == n.cycle {
				d := p.report(e.slot.Ref.Span, "`%s` leads back to this flow, so the includes never end; remove one of them", source.Short(e.slot.Node.Value))
				for _, slot := range way(e.to, n) {
					d.Note(slot.Ref.Span, "includes `%s`", source.Short(slot.Node.Value))
				}
			}
		}
	},
}

var includeDepth = &Rule{
	Code: "include-depth", Severity: source.Error, blocks: true,
	Doc: "Subflows may include each other 64 levels deep.",
	run: func(p *pass) {
		if p.flow == nil {
			return
		}
		// Flows further up have a broken include.
		for _, e := range p.graph.node(p.flow).edges {
			if e.to.depth == syntax.MaxNesting {
				p.report(e.slot.Ref.Span, "from here the includes nest deeper than the limit of %d levels", syntax.MaxNesting)
			}
		}
	},
}

var brokenInclude = &Rule{
	Code: "broken-include", Severity: source.Error,
	Doc: "A subflow or script has an error, or includes one that has, so this flow cannot run either. The note leads to the first such error. " +
		"An expression that `lookup` mode refuses is reported only where it is written.",
	Example: steps("- runFlow: sign-in.yaml") + "-- sign-in.yaml --\n" + steps("- tapOn"),
	run: func(p *pass) {
		for slot, kind := range p.includes() {
			if cause := p.causeIn(slot.Ref.Path, kind); cause != nil {
				if advice := wrongCommand[kind][filepath.Ext(slot.Ref.Path)]; advice != "" {
					p.report(slot.Ref.Span, "`%s` is %s", source.Short(slot.Node.Value), advice)
					continue
				}
				what := "has an error"
				if cause.Span.File.Path != slot.Ref.Path {
					what = "includes a file that has an error"
				}
				p.report(slot.Ref.Span, "`%s` %s: %s", source.Short(slot.Node.Value), what, cause.Message).Note(cause.Span, "the error is here")
			}
		}
	},
}

var wrongCommand = map[workspace.Kind]map[string]string{
	workspace.FlowFile:   {".js": "a script; use `runScript`"},
	workspace.ScriptFile: {".yaml": "a flow; use `runFlow`", ".yml": "a flow; use `runFlow`"},
}

// causeIn returns the first error in or below a file that p's flow includes. It
// stays out of p's own cycle, which has its own report.
func (p *pass) causeIn(path string, kind workspace.Kind) *source.Diagnostic {
	p.graph.node(p.flow)
	if p.graph.inCycle(p.file.Path, path) {
		return nil
	}
	key := judged{path, kind, p.settings}
	if cause, ok := p.causes[key]; ok {
		return cause
	}
	p.causes[key] = nil
	included := p.open(path, kind, p.settings)
	cause := included.echoed().FirstError()
	if cause != nil {
		cause = included.masked(source.Diagnostics{cause})[0]
	}
	for slot, kind := range included.includes() {
		if cause == nil {
			cause = included.causeIn(slot.Ref.Path, kind)
		}
	}
	p.causes[key] = cause
	return cause
}

// echoed returns, in order, the file's own errors that a step which includes it repeats.
// An expression that lookup mode refuses is not among them: one setting clears them all.
func (p *pass) echoed() source.Diagnostics {
	own := slices.Concat(p.adjust(p.errors), p.blocking())
	own.Sort()
	return slices.DeleteFunc(own, func(d *source.Diagnostic) bool { return d.Code == expressionInLookupMode.Code })
}
