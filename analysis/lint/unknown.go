package lint

import (
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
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
	// misspelt is true if a caller means to give the name, and is told of its slip.
	misspelt bool
	// certain is true if the name cannot come from outside.
	certain bool
}

// maxComparisons bounds the search for near names in one file, which costs unknown names times known ones.
const maxComparisons = 200_000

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
	slips := map[entry]string{}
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
		// All the steps of one block see the same names.
		block := entry{name: m.Name}
		if m.Slot != nil && m.Slot.Step != nil {
			block.step = m.Slot.Step.Parent
		}
		if _, known := slips[block]; !known && p.comparisons < maxComparisons {
			slips[block] = p.slipFor(m)
		}
		u.meant, u.advice = slips[block], p.adviceFor(m)
		if u.meant != "" && !strings.Contains(m.Name, ".") {
			asGiven := *m
			asGiven.Name = u.meant
			given := p.variables.Definitions(&asGiven)
			u.misspelt = len(given) > 0 && p.isMisspelt(given[0], m)
		}
		switch depth := strings.Count(m.Name, "."); {
		case depth == 0:
			u.certain = p.settings.Variables != nil
		case m.IsOutput() && depth == 1 && p.variables.KnowsOutputs(p.file.Path):
			// No `-e` can give it, but code that allows for its absence may serve other runs.
			u.certain = !m.Guarded
		case u.meant == "" && u.advice == "":
			continue
		}
		p.unknown = append(p.unknown, u)
	}
	return p.unknown
}

// isOptional is true for a use that works without a value. In JavaScript so does a lone `true: ${FLAG}`.
func (p *pass) isOptional(use *variables.Mention) bool {
	return use.Guarded || !p.lookupMode() && isLoneFlag(use)
}

func isLoneFlag(use *variables.Mention) bool {
	return use.Slot != nil && use.Slot.Field != nil && use.Slot.Field.Name == "true"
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

func samePlaceholder(a, b *variables.Mention) bool {
	if a.Slot != b.Slot {
		return false
	}
	all := a.Slot.Template.Placeholders
	i, _ := slices.BinarySearchFunc(all, a.Span.End, func(ph *flow.Placeholder, end int) int { return ph.Span.End - end })
	return i < len(all) && all[i].Span.Contains(b.Span.Start)
}

// explained is true if a rule of its own reports the use.
func (u unknown) explained() bool { return u.sibling != nil || u.local.File != nil || u.misspelt }

// fromShell is true for the names that Maestro takes from the environment.
func (u unknown) fromShell() bool { return strings.HasPrefix(u.Name, "MAESTRO_") }
