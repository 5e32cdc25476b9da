package lint

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/variables"
)

var (
	envPrefix  = lazy.Regexp(`^(?:process\.)?env\.(\w+)`)
	hyphenated = lazy.Regexp(`^\w+([-.]\w+)+`)
)

// adviceFor knows the habits that people bring from other tools.
func (p *pass) adviceFor(use *variables.Mention) string {
	if name := strings.Replace(use.Name, "output.", "maestro.", 1); variables.Builtins[name] != "" && p.variables.KnowsOutputs(p.file.Path) {
		return "Maestro has it as `" + name + "`"
	}
	text, after := p.file.Text[use.Span.Start:], p.file.Text[use.Span.End:]
	if strings.Contains(use.Name, ".") || !strings.HasPrefix(after, ".") && !strings.HasPrefix(after, "-") {
		return ""
	}
	if m := envPrefix().FindStringSubmatch(text); m != nil {
		return "a variable is read by its name alone: `" + source.Short(m[1]) + "`"
	} else if name := hyphenated().FindString(text); name != "" && p.variables.IsDefined(&variables.Mention{Name: name, Span: use.Span, Slot: use.Slot}) {
		return "JavaScript does not read `" + source.Short(name) + "` as one name, so rename that variable with `_`"
	}
	return ""
}

// slipFor returns the last part of the known name that a use is likely a slip for, or "".
func (p *pass) slipFor(use *variables.Mention) string {
	var known []*variables.Mention
	if use.IsOutput() {
		if !p.variables.KnowsOutputs(p.file.Path) {
			return ""
		}
		known = p.variables.Outputs(p.file.Path)
	} else if use.Slot != nil {
		known = p.variables.Visible(p.file.Path, use.Slot.Step)
	} else {
		known = p.variables.Visible(p.file.Path, nil)
	}
	names := slices.Sorted(maps.Keys(variables.Builtins))
	for _, m := range known {
		// `user: ${USER}` gives a second name on purpose.
		if !strings.Contains(m.Value, use.Name) {
			names = append(names, m.Name)
		}
	}
	outputs := p.variables.Outputs(p.file.Path)
	p.comparisons += len(names) + len(outputs)
	parent := use.Name[:strings.LastIndexByte(use.Name, '.')+1]
	for _, name := range names {
		if last, ok := strings.CutPrefix(name, parent); ok && !strings.Contains(last, ".") && spelling.IsSlip(use.Name[len(parent):], last) {
			return last
		}
	}
	if parent == "" && slices.ContainsFunc(outputs, func(m *variables.Mention) bool { return m.Name == "output."+use.Name }) &&
		!use.Guarded && use.Name != strings.ToUpper(use.Name) {
		return "output." + use.Name
	}
	for _, reserved := range []string{"output", "maestro"} {
		if parent == "" && strings.HasPrefix(p.file.Text[use.Span.End:], ".") && spelling.IsSlip(use.Name, reserved) {
			return reserved
		}
	}
	return ""
}
