package lint

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/variables"
)

// unknown is a use that nothing defines, with the likeliest reason.
type unknown struct {
	*variables.Mention
	sibling *variables.Mention // an entry of the same `env`
	local   *variables.Mention // a declaration in another `${...}`
	meant   string             // a known name that this is a slip for
	// certain is true if the name cannot come from outside.
	certain bool
}

// maxGuesses bounds the searches for a near name in one file, each of which costs as much as the names known.
const maxGuesses = 200

// unknowns is worked out once for all the rules about them.
func (p *pass) unknowns() []unknown {
	if p.unknown != nil || p.flow == nil && p.script == nil {
		return p.unknown
	}
	p.unknown = []unknown{}
	mentions := p.variables.In(p.file.Path)
	type entry struct {
		step *flow.Step
		name string
	}
	entries, locals := map[entry]*variables.Mention{}, map[string]*variables.Mention{}
	for _, m := range mentions {
		if m.IsEntry() {
			entries[entry{m.Slot.Step, m.Name}] = m
		} else if m.Kind == variables.Local && m.Slot != nil && locals[m.Name] == nil {
			locals[m.Name] = m
		}
	}
	for _, m := range mentions {
		if m.Kind != variables.Use || variables.Builtins[m.Name] != "" || p.variables.IsDefined(m) {
			continue
		}
		u := unknown{Mention: m}
		if m.Slot != nil && m.Slot.IsEnvEntry() && m.Slot.Key.Value != m.Name {
			u.sibling = entries[entry{m.Slot.Step, m.Name}]
		}
		if local := locals[m.Name]; local != nil && !samePlaceholder(local, m) {
			u.local = local
		}
		if len(p.unknown) < maxGuesses {
			u.meant = p.slipFor(m)
		}
		switch depth := strings.Count(m.Name, "."); {
		case depth == 0:
			u.certain = p.settings.Variables != nil
		case m.IsOutput() && depth == 1 && p.variables.KnowsOutputs(p.file.Path):
			u.certain = p.settings.Variables != nil
		case u.meant == "":
			continue
		}
		p.unknown = append(p.unknown, u)
	}
	return p.unknown
}

func samePlaceholder(a, b *variables.Mention) bool {
	return a.Slot == b.Slot && slices.ContainsFunc(a.Slot.Template.Placeholders, func(ph *flow.Placeholder) bool {
		return ph.Span.Contains(a.Span.Start) && ph.Span.Contains(b.Span.Start)
	})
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
	parent := use.Name[:strings.LastIndexByte(use.Name, '.')+1]
	for _, name := range names {
		if last, ok := strings.CutPrefix(name, parent); ok && !strings.Contains(last, ".") && spelling.IsSlip(use.Name[len(parent):], last) {
			return last
		}
	}
	if parent == "" && slices.ContainsFunc(p.variables.Outputs(p.file.Path), func(m *variables.Mention) bool { return m.Name == "output."+use.Name }) &&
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

// explained is true if a rule of its own reports the use.
func (u unknown) explained() bool { return u.sibling != nil || u.local != nil }

// fromShell is true for the names that Maestro takes from the environment.
func (u unknown) fromShell() bool { return strings.HasPrefix(u.Name, "MAESTRO_") }
