package lint

import (
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
)

// otherSyntax matches a name as shells and template languages write it.
var otherSyntax = lazy.Regexp(`\$(` + pathSyntax + `)|\$\((` + pathSyntax + `)\)|\{\{ *(` + pathSyntax + `) *\}\}|\{\$?(` + pathSyntax + `)\}|%(` + pathSyntax + `)%`)

var missingBraces = &Rule{
	Code: "missing-braces", Severity: source.Warning,
	Doc:     "A known variable is written as `$NAME`, `{NAME}` or `{{NAME}}`, which is plain text to Maestro. Only `${NAME}` is replaced.",
	Example: "appId: com.example.shop\nenv:\n  USER: ann\n---\n- inputText: $USER\n",
	run: func(p *pass) {
		// A name that comes from outside is known by its proper uses.
		used := sync.OnceValue(func() map[string]bool {
			names := map[string]bool{}
			for _, m := range p.variables.In(p.file.Path) {
				names[m.Name] = names[m.Name] || m.Kind == variables.Use
			}
			return names
		})
		for slot, t := range p.templates() {
			if text := slot.Node.Value; strings.ContainsAny(text, "${%") && (t.Placeholders == nil || strings.ContainsAny(t.Outside(), "${%")) {
				p.checkBraces(slot, used())
			}
		}
	},
}

func (p *pass) checkBraces(slot *flow.Slot, used map[string]bool) {
	text, locate := slot.Node.Value, slot.Node.Locator()
	const most = 20 // each costs as much as the value is long
	for _, m := range otherSyntax().FindAllStringIndex(text, most) {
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
		if used[name] || variables.Builtins[name] != "" || strings.HasPrefix(name, "MAESTRO_") || strings.HasPrefix(name, "output.") ||
			p.variables.IsDefined(&variables.Mention{Name: name, Span: span, Slot: slot}) {
			meant := "${" + name + "}"
			d := p.report(span, "`%s` is plain text; write `%s` for the variable", source.Short(written), meant)
			d.Offer("Write `"+meant+"`", slot.Node.Span.Replace(slot.Node.Replace(text[:m[0]]+meant+text[m[0]+len(written):])))
		}
	}
}
