package lint

import (
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

var undefinedVariable = &Rule{
	Code: "undefined-variable", Severity: source.Warning,
	Doc: "Nothing defines the name: no header, no caller's `env`, no setting, and for `output.x` no script. Maestro types the word `undefined` for it. " +
		"Since `-e` may give any name, this is reported only for a near miss of a known name, or when [`variables`](settings.md#variables) lists all that come from outside.",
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
		"List such names under [`variables`](settings.md#variables): these hints then go, and any other unknown name becomes a warning.",
	Example: steps("- inputText: ${PASSWORD}"),
	run: func(p *pass) {
		seen := map[string]bool{}
		for _, u := range p.unknowns() {
			if u.explained() || u.meant != "" || u.advice != "" || u.certain || p.isOptional(u.Mention) || u.fromShell() || seen[u.Name] {
				continue
			}
			if seen[u.Name] = true; u.IsOutput() {
				p.report(u.Span, "no script that is known to run with this file assigns `%s`", source.Short(u.Name))
			} else {
				p.report(u.Span, "no file defines `%s`, so a run must give it with `-e`", source.Short(u.Name))
			}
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

// otherSyntax matches a name as shells and template languages write it.
var otherSyntax = regexp.MustCompile(`\$(` + pathSyntax + `)|\$\((` + pathSyntax + `)\)|\{\{ *(` + pathSyntax + `) *\}\}|\{\$?(` + pathSyntax + `)\}|%(` + pathSyntax + `)%`)

var missingBraces = &Rule{
	Code: "missing-braces", Severity: source.Warning,
	Doc:     "A known variable is written as `$NAME`, `{NAME}` or `{{NAME}}`, which is plain text to Maestro. Only `${NAME}` is replaced.",
	Example: "appId: com.example.shop\nenv:\n  USER: ann\n---\n- inputText: $USER\n",
	run: func(p *pass) {
		for slot, t := range p.templates() {
			if text := slot.Node.Value; strings.ContainsAny(text, "${%") && (t.Placeholders == nil || strings.ContainsAny(t.Outside(), "${%")) {
				p.checkBraces(slot)
			}
		}
	},
}

func (p *pass) checkBraces(slot *flow.Slot) {
	text, locate := slot.Node.Value, slot.Node.Locator()
	const most = 20 // each costs as much as the value is long
	for _, m := range otherSyntax.FindAllStringIndex(text, most) {
		written := text[m[0]:m[1]]
		name := strings.Trim(written, "$(){}% ")
		if root, _, _ := strings.Cut(name, "."); written[0] == '$' && written[1] != '(' && root != "output" && root != "maestro" {
			name, written = root, "$"+root // as in `$USER.png`
		}
		span := locate(m[0], m[0]+len(written))
		if m[0] > 0 && strings.Contains(`$\`, text[m[0]-1:m[0]]) ||
			slices.ContainsFunc(slot.Template.Placeholders, func(ph *flow.Placeholder) bool { return ph.Span.Start <= span.Start && span.Start < ph.Span.End }) {
			continue
		}
		if variables.Builtins[name] != "" || p.variables.IsDefined(&variables.Mention{Name: name, Span: span, Slot: slot}) {
			meant := "${" + name + "}"
			d := p.report(span, "`%s` is plain text; write `%s` for the variable", source.Short(written), meant)
			d.Offer("Write `"+meant+"`", slot.Node.Span.Replace(slot.Node.Replace(text[:m[0]]+meant+text[m[0]+len(written):])))
		}
	}
}
