package lint

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// unknown is a use that nothing defines, with the likeliest reason.
type unknown struct {
	*variables.Mention
	sibling *variables.Mention // an entry of the same `env`, or of the same step's
	local   source.Span        // a declaration in another `${...}`, or in a script
	meant   string             // a known name that this is a slip for
	// advice says what else it is a slip for.
	advice string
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
	declaredByScripts := sync.OnceValue(p.scriptDeclarations)
	for _, m := range mentions {
		if m.Kind != variables.Use || variables.Builtins[m.Name] != "" || p.variables.IsDefined(m) {
			continue
		}
		u := unknown{Mention: m}
		if m.Slot != nil && !(m.Slot.IsEnvEntry() && m.Slot.Key.Value == m.Name) {
			u.sibling = entries[entry{m.Slot.Step, m.Name}]
		}
		if local := locals[m.Name]; local != nil && !samePlaceholder(local, m) {
			u.local = local.Span
		} else if !p.isOptional(m) {
			u.local = declaredByScripts()[m.Name]
		}
		if len(p.unknown) < maxGuesses {
			u.meant, u.advice = p.slipFor(m), p.adviceFor(m)
		}
		switch depth := strings.Count(m.Name, "."); {
		case depth == 0:
			u.certain = p.settings.Variables != nil
		case m.IsOutput() && depth == 1 && p.variables.KnowsOutputs(p.file.Path):
			u.certain = p.settings.Variables != nil
		case u.meant == "" && u.advice == "":
			continue
		}
		p.unknown = append(p.unknown, u)
	}
	return p.unknown
}

// isOptional is true for a use that works without a value. In JavaScript so does a lone `true: ${FLAG}`.
func (p *pass) isOptional(use *variables.Mention) bool {
	return use.Guarded || !p.lookupMode() && use.Slot != nil && use.Slot.Field != nil && use.Slot.Field.Name == "true"
}

// scriptDeclarations returns the names that the flow's scripts declare for themselves.
func (p *pass) scriptDeclarations() map[string]source.Span {
	declared, seen := map[string]source.Span{}, map[string]bool{}
	for slot, kind := range p.includes() {
		if kind != workspace.ScriptFile || seen[slot.Ref.Path] {
			continue
		}
		seen[slot.Ref.Path] = true
		if script, err := p.ws.Script(slot.Ref.Path); err == nil && script.Program != nil {
			for _, name := range script.Program.TopLevel() {
				declared[name.Name] = script.Locate(name.Start, name.End)
			}
		}
	}
	return declared
}

var (
	envPrefix  = regexp.MustCompile(`^(?:process\.)?env\.(\w+)`)
	hyphenated = regexp.MustCompile(`^\w+([-.]\w+)+`)
)

// adviceFor knows the habits that people bring from other tools.
func (p *pass) adviceFor(use *variables.Mention) string {
	text := p.file.Text[use.Span.Start:]
	if m := envPrefix.FindStringSubmatch(text); m != nil && !strings.Contains(use.Name, ".") {
		return "a variable is read by its name alone: `" + source.Short(m[1]) + "`"
	} else if name := hyphenated.FindString(text); name != "" && !strings.Contains(use.Name, ".") &&
		p.variables.IsDefined(&variables.Mention{Name: name, Span: use.Span, Slot: use.Slot}) {
		return "JavaScript does not read `" + source.Short(name) + "` as one name, so rename that variable with `_`"
	}
	return ""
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
func (u unknown) explained() bool { return u.sibling != nil || u.local.File != nil }

// fromShell is true for the names that Maestro takes from the environment.
func (u unknown) fromShell() bool { return strings.HasPrefix(u.Name, "MAESTRO_") }
