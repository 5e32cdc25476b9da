package lint

import (
	"iter"

	"maestro-tools/analysis/flow"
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

	// At most one of flow, config and script is set; yaml goes with the first two.
	flow   *flow.Flow
	config *flow.Config
	script *workspace.Script
	yaml   *flow.Parsed
	parsed source.Diagnostics

	rule  *Rule
	found source.Diagnostics
}

// report adds a diagnostic of the rule being run.
func (p *pass) report(span source.Span, format string, args ...any) *source.Diagnostic {
	return p.found.Add(p.rule.Severity, p.rule.Code, span.FirstLine(), format, args...)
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
