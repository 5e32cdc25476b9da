package lint

import (
	"strings"

	"maestro-tools/analysis/source"
)

var undefinedVariable = &Rule{
	Code: "undefined-variable", Severity: source.Warning,
	Doc: "Nothing defines the name: no header, no caller's `env`, no setting, and for `output.x` no script. Maestro types the word `undefined` for it. " +
		"Since `-e` may give any variable, one is reported only if it looks like a typo of a known name, or when [`variables`](settings.md#variables) lists all that come from outside.",
	Example: "appId: com.example.shop\nenv:\n  USERNAME: ann\n---\n- inputText: ${USERNAEM}\n",
	run: func(p *pass) {
		for _, u := range p.unknowns() {
			switch name := source.Short(u.Name); {
			case u.explained():
			case u.meant != "":
				suggest(p.report(u.Span, "`%s` is not defined", name), u.Name[:strings.LastIndexByte(u.Name, '.')+1]+u.meant, u.Span.Replace(u.meant))
			case u.advice != "":
				p.report(u.Span, "`%s` is not defined; %s", name, u.advice)
			case !u.certain || u.fromShell():
			case u.IsOutput():
				p.report(u.Span, "no script that runs with this file assigns `%s`", name)
			default:
				p.report(u.Span, "`%s` is not defined; give it in an `env`, or list it under `variables` in maestro-run.toml", name)
			}
		}
	},
}

var outsideVariable = &Rule{
	Code: "outside-variable", Severity: source.Hint,
	Doc: "No file defines the name, so each run must give it with `-e`. " +
		"List such names under [`variables`](settings.md#variables), as `maestro-run init` does: these hints then go, and any other unknown name becomes a warning.",
	Example: steps("- inputText: ${PASSWORD}"),
	run: func(p *pass) {
		seen := map[string]bool{}
		for _, u := range p.unknowns() {
			if !u.isOutside() || u.certain || p.isOptional(u.Mention) || seen[u.Name] {
				continue
			}
			seen[u.Name] = true
			p.report(u.Span, "no file defines `%s`, so it must come from outside, as with `-e`", source.Short(u.Name))
		}
	},
}

var envReadsSibling = &Rule{
	Code: "env-reads-sibling", Severity: source.Warning,
	Doc:     "All the values of one `env` are evaluated before any of them is set, so an entry cannot read another. Nor can the step's own `when`.",
	Example: "appId: com.example.shop\nenv:\n  HOST: example.com\n  HOME_PAGE: https://${HOST}/\n---\n- openLink: ${HOME_PAGE}\n",
	run: func(p *pass) {
		for _, u := range p.unknowns() {
			// A sibling that reads its own name shows that the name comes from outside.
			if u.sibling == nil || strings.Contains(u.sibling.Value, u.Name) {
				continue
			}
			reason := "the entries of one `env` cannot read each other"
			if !u.Slot.IsEnvEntry() {
				reason = "a step's `env` is only for what the step runs"
			}
			p.report(u.Span, "`%s` is not set yet: %s; write its value here, or set it in an outer `env`", source.Short(u.Name), reason).
				Note(u.sibling.Span, "this is set afterwards")
		}
	},
}

var lostVariable = &Rule{
	Code: "lost-variable", Severity: source.Warning,
	Doc:     "A variable that a `${...}` or a script declares is gone when that code ends. Only `output` lasts.",
	Example: inJavaScript + steps("- evalScript: ${var total = 3}\n- inputText: ${total}"),
	run: func(p *pass) {
		for _, u := range p.unknowns() {
			if name := source.Short(u.Name); u.local.File != nil && u.sibling == nil {
				p.report(u.Span, "`%s` is undefined here, because it ended with the code that set it; use `output.%s` in both", name, name).
					Note(u.local, "set here")
			}
		}
	},
}
