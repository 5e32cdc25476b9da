package lint

import (
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

const waysOn = "compute it in a `runScript` file and read `${output.x}`, or set `expressions = \"javascript\"` in maestro-run.toml"

var expressionInLookupMode = &Rule{
	Code: "expression-in-lookup-mode", Severity: source.Error, blocks: true,
	Doc: "By default `${...}` holds a variable or a path, such as `USER` or `output.list[0]`, and in `true:` also a test of `maestro.platform`. " +
		"`evalScript` needs JavaScript, and `assertTrue` takes a literal or one lookup. See [settings](settings.md#expressions).",
	Example: "appId: com.example.shop\nenv:\n  QUANTITY: 2\n---\n- inputText: ${QUANTITY * 2}\n",
	run: func(p *pass) {
		if !p.lookupMode() {
			return
		}
		for step := range p.steps() {
			if args := flow.EvalScript.Args(step); args != nil {
				d := p.report(step.Name, "`evalScript` is valid Maestro, but `lookup` mode runs no JavaScript in a flow; %s", waysOn)
				p.offerScriptStep(d, step, args.Text.Template())
				p.offerJavaScript(d)
			}
		}
		for slot, t := range p.templates() {
			if slot.Shape.Role != flow.Script {
				p.checkLookups(slot, t)
			}
		}
	},
}

func (p *pass) checkLookups(slot *flow.Slot, t *flow.Template) {
	asserts := slot.Shape.Role == flow.Truth && slot.Step.Command == flow.AssertTrue.Command
	onlyLookups := true
	for _, ph := range t.Placeholders {
		onlyLookups = onlyLookups && ph.Kind == flow.PathLookup
		if ph.Kind == flow.Expression || ph.Kind == flow.PlatformTest && (asserts || slot.Shape.Role != flow.Truth) {
			d := p.report(ph.Span, "this expression is valid Maestro, but in `lookup` mode `${...}` holds only a variable or a path; %s", waysOn)
			p.offerScriptValue(d, slot, ph)
			p.offerJavaScript(d)
		}
	}
	if n := len(t.Placeholders); asserts && onlyLookups && (n > 1 || n == 1 && strings.TrimSpace(t.Outside()) != "") {
		p.offerJavaScript(p.report(t.Span, "this is valid Maestro, but in `lookup` mode `assertTrue` takes a literal or one `${...}` alone; %s", waysOn))
	}
}

var javaScriptSyntax = &Rule{
	Code: "javascript-syntax", Severity: source.Error, blocks: true,
	Doc:     "The code in a `${...}` or a script does not parse, so its step would fail. Write `\\${` for those two characters as text.",
	Example: steps("- inputText: ${first name}"),
	run: func(p *pass) {
		if p.script != nil && p.script.Fault != nil {
			p.report(p.script.Locate(p.script.Fault.Offset, len(p.file.Text)), "this is not valid JavaScript: %s", p.script.Fault.Message)
		}
		for _, t := range p.templates() {
			for _, ph := range t.Placeholders {
				if ph.Fault == nil {
					continue
				}
				span := ph.Locate(ph.Fault.Offset, len(ph.Code))
				if span.Start == span.End {
					span = ph.Span
				}
				d := p.report(span, "this `${...}` is not valid JavaScript: %s", ph.Fault.Message)
				if strings.Contains(ph.Code, "${") {
					d.Message += "; inside `${...}` write a variable's name alone"
				} else if strings.Contains(ph.Code, ":-") {
					d.Message += "; a default is written `${NAME || 'value'}`"
				}
			}
		}
	},
}
