package lint

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

var reservedVariable = &Rule{
	Code: "reserved-variable", Severity: source.Warning,
	Doc:     "`output`, `maestro`, `http`, `faker`, `json` and `relativePoint` belong to the script engine, which hides any variable of such a name.",
	Example: "appId: com.example.shop\nenv:\n  output: receipt\n---\n- launchApp\n",
	run: func(p *pass) {
		for _, slot := range p.slots() {
			if slot.IsEnvEntry() && slices.Contains(variables.Reserved, slot.Key.Value) {
				p.report(slot.Key.Span, "Maestro's own `%s` hides this variable; give it another name", slot.Key.Value)
			}
		}
	},
}

var overriddenVariable = &Rule{
	Code: "overridden-variable", Severity: source.Warning,
	Doc: "A subflow's own `env` overrides its caller's, so the value that is passed is never seen. " +
		"Remove the subflow's entry or, in `javascript` mode, make it a default: `USER: ${USER || 'guest'}`.",
	Example: steps("- runFlow:\n    file: sign-in.yaml\n    env:\n      USER: ann") +
		"-- sign-in.yaml --\nappId: com.example.shop\nenv:\n  USER: guest\n---\n- inputText: ${USER}\n",
	run: func(p *pass) {
		for call := range p.includes() {
			included, passed := p.ws.Included(call), call.Step.Env()
			if included == nil || len(passed) == 0 {
				continue
			}
			own, read := map[string]flow.Entry[flow.Value[string]]{}, map[string]bool{}
			for _, entry := range included.Header.Env {
				own[entry.Name.Value] = entry
			}
			for _, use := range p.variables.Inputs(included.File.Path) {
				read[use.Name] = true
			}
			for _, entry := range passed {
				if theirs, ok := own[entry.Name.Value]; ok && !read[entry.Name.Value] && theirs.Value.Authored() != entry.Value.Authored() {
					p.report(entry.Name.Span, "this value is never seen, because `%s` sets `%s` in its own header", source.Short(call.Node.Value), source.Short(entry.Name.Value)).
						Note(theirs.Name.Span, "this one wins")
				}
			}
		}
	},
}

var omittedVariable = &Rule{
	Code: "omitted-variable", Severity: source.Hint,
	Doc: "A subflow or script reads a variable that other callers pass and this one does not.",
	Example: steps("- runFlow:\n    file: sign-in.yaml\n    env:\n      USER: ann\n- runFlow: sign-in.yaml") +
		"-- sign-in.yaml --\n" + steps("- inputText: ${USER}"),
	run: func(p *pass) {
		seen := map[argument]bool{}
		for call := range p.includes() {
			for _, use := range p.variables.Inputs(call.Ref.Path) {
				passes := slices.ContainsFunc(call.Step.Env(), func(e flow.Entry[flow.Value[string]]) bool { return e.Name.Value == use.Name })
				if p.isOptional(use) || passes || p.variables.IsDefined(&variables.Mention{Name: use.Name, Span: call.Ref.Span, Slot: call}) {
					continue
				}
				if omitted := (argument{call.Ref.Path, use.Name}); !seen[omitted] && p.ws.IsPassed(call.Ref.Path, use.Name) {
					seen[omitted] = true
					p.report(call.Ref.Span, "`%s` reads `%s`, which other callers pass in `env` and this one does not", source.Short(filepath.Base(call.Ref.Path)), source.Short(use.Name)).
						Note(use.Span, "read here")
				}
			}
		}
	},
}
