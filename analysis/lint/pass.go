package lint

import (
	"iter"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// pass is one file being judged.
type pass struct {
	*Linter
	file *source.File
	kind workspace.Kind
	// settings are those of the run; severities may come from nearer ones.
	settings   *workspace.Settings
	severities map[string]string
	// alone is true if the file is judged for all its runs, and not as part of one.
	alone bool

	// At most one of flow, config and script is set; yaml goes with the first two.
	flow   *flow.Flow
	config *flow.Config
	script *workspace.Script
	yaml   *flow.Parsed
	// parsed is what the parser found, in order, and errors is the errors among that.
	parsed, errors source.Diagnostics

	rule  *Rule
	found source.Diagnostics

	// unknown is worked out when a rule first needs it.
	unknown     []unknown
	comparisons int
	runPaths    []string
	// weighed holds the files in which a rule has compared spellings.
	weighed []string
}

// report adds a diagnostic of the rule being run.
func (p *pass) report(span source.Span, format string, args ...any) *source.Diagnostic {
	return p.found.Add(p.rule.Severity, p.rule.Code, span.FirstLine(), format, args...)
}

// isFlooded is true once fixes are no longer worth looking for.
func (p *pass) isFlooded() bool { return len(p.found) > source.MaxDiagnostics }

// suggest ends a message with a guess, and offers it.
func suggest(d *source.Diagnostic, meant string, edit source.Edit) {
	d.Message += "; did you mean `" + meant + "`?"
	d.Offer("Change to `"+meant+"`", edit)
}

// hasError is true if the parser found an error in a step, which a rule could only echo.
func (p *pass) hasError(step *flow.Step) bool {
	if step == nil {
		return false
	}
	i, _ := slices.BinarySearchFunc(p.errors, step.Span.Start, func(d *source.Diagnostic, start int) int { return d.Span.Start - start })
	return i < len(p.errors) && step.Span.Contains(p.errors[i].Span.Start)
}

func (p *pass) run(wanted func(*Rule) bool) source.Diagnostics {
	p.found = nil
	for _, p.rule = range p.rules {
		if p.rule.run != nil && wanted(p.rule) {
			p.rule.run(p)
		}
	}
	return p.found
}

// blocking returns what the rules find in this file alone that stops a run.
func (p *pass) blocking() source.Diagnostics {
	return errorsIn(p.adjust(errorsIn(p.run(func(r *Rule) bool { return r.blocks }))))
}

// adjust applies suppression comments and the settings' severities.
func (p *pass) adjust(list source.Diagnostics) source.Diagnostics {
	if len(list) == 0 {
		return nil
	}
	var kept source.Diagnostics
	silenced := p.silenced()
	for _, d := range list {
		switch severity := p.severities[string(d.Code)]; {
		case severity == "off" || silenced(d):
		case severity != "":
			changed := *d
			changed.Severity = source.Severity(severity)
			kept = append(kept, &changed)
		default:
			kept = append(kept, d)
		}
	}
	return kept
}

func (p *pass) lookupMode() bool { return p.settings.Expressions == flow.LookupMode }

// The iterators below yield nothing for a file of another kind, so a rule need not ask.

func (p *pass) slots() []*flow.Slot {
	if p.yaml == nil {
		return nil
	}
	return p.yaml.Slots
}

func (p *pass) steps() iter.Seq[*flow.Step] {
	if p.flow == nil {
		return func(func(*flow.Step) bool) {}
	}
	return p.flow.AllSteps()
}

// templates yields the slots in which `${...}` is evaluated.
func (p *pass) templates() iter.Seq2[*flow.Slot, *flow.Template] {
	return func(yield func(*flow.Slot, *flow.Template) bool) {
		for _, slot := range p.slots() {
			if slot.Template != nil && !yield(slot, slot.Template) {
				return
			}
		}
	}
}

// programs yields a script, or each `${...}` that parses, with the function that locates its bytes.
func (p *pass) programs() iter.Seq2[*js.Program, func(start, end int) source.Span] {
	return func(yield func(*js.Program, func(start, end int) source.Span) bool) {
		if p.script != nil && p.script.Program != nil {
			yield(p.script.Program, p.script.Locate)
			return
		}
		for _, t := range p.templates() {
			for _, ph := range t.Placeholders {
				if ph.Program != nil && !yield(ph.Program, ph.Locate) {
					return
				}
			}
		}
	}
}

// includes yields the flows and scripts that the file names and that can be read.
func (p *pass) includes() iter.Seq2[*flow.Slot, workspace.Kind] {
	kinds := map[flow.Role]workspace.Kind{flow.FlowFile: workspace.FlowFile, flow.ScriptFile: workspace.ScriptFile}
	return func(yield func(*flow.Slot, workspace.Kind) bool) {
		for _, slot := range p.slots() {
			if slot.Ref == nil || slot.Shape.Role == flow.MediaFile {
				continue
			}
			if _, err := p.ws.File(slot.Ref.Path); err == nil && !yield(slot, kinds[slot.Shape.Role]) {
				return
			}
		}
	}
}
