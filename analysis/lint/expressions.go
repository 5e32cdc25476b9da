package lint

import (
	"path/filepath"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

const waysOn = "set `" + javaScriptSetting + "` in maestro-run.toml, or compute it in a `runScript` file and read `${output.x}`"

var expressionInLookupMode = &Rule{
	Code: "expression-in-lookup-mode", Severity: source.Error, blocks: true,
	Doc: "By default `${...}` holds a variable or a path, such as `USER` or `output.list[0]`, and in `true:` also a test of `maestro.platform`. " +
		"`evalScript` needs JavaScript, and `assertTrue` takes a literal or one lookup. See [settings](settings.md#expressions).",
	Example: "appId: com.example.shop\nenv:\n  QUANTITY: 2\n---\n- inputText: ${QUANTITY * 2}\n",
	run: func(p *pass) {
		if !p.lookupMode() && !p.alone {
			return
		}
		fix := sync.OnceValue(p.javaScriptFix)
		caller := sync.OnceValue(p.lookupRun)
		for _, at := range p.expressions() {
			// No step repeats this error, so a caller with other settings is named here.
			if !p.lookupMode() && caller() == "" {
				return
			}
			d := p.report(at.span, "%s; %s", at.fault, waysOn)
			if !p.lookupMode() {
				relative, _ := filepath.Rel(filepath.Dir(p.file.Path), caller())
				d.Message = "`" + filepath.ToSlash(relative) + "` runs this file with its own settings: " + d.Message
			}
			if len(fix().Files()) > 0 {
				d.Fixes = append(d.Fixes, fix())
			}
			if at.offerScript != nil {
				at.offerScript(d)
			}
		}
	},
}

// expression is something that lookup mode refuses.
type expression struct {
	span        source.Span
	fault       string
	offerScript func(*source.Diagnostic)
}

func (p *pass) expressions() (found []expression) {
	for step := range p.steps() {
		if args := flow.EvalScript.Args(step); args != nil {
			found = append(found, expression{step.Name, "`evalScript` is valid Maestro, but `lookup` mode runs no JavaScript in a flow",
				func(d *source.Diagnostic) { p.offerScriptStep(d, step, args.Text.Template()) }})
		}
	}
	for slot, t := range p.templates() {
		if slot.Shape.Role == flow.Script {
			continue
		}
		asserts := slot.Shape.Role == flow.Truth && slot.Step.Command == flow.AssertTrue.Command
		onlyLookups := true
		for _, ph := range t.Placeholders {
			onlyLookups = onlyLookups && ph.Kind == flow.PathLookup
			if ph.Kind == flow.Expression || ph.Kind == flow.PlatformTest && (asserts || slot.Shape.Role != flow.Truth) {
				found = append(found, expression{ph.Span, "this expression is valid Maestro, but in `lookup` mode `${...}` holds only a variable or a path",
					func(d *source.Diagnostic) { p.offerScriptValue(d, slot, ph) }})
			}
		}
		if n := len(t.Placeholders); asserts && onlyLookups && (n > 1 || n == 1 && strings.TrimSpace(t.Outside()) != "") {
			found = append(found, expression{t.Span, "this is valid Maestro, but in `lookup` mode `assertTrue` takes a literal or one `${...}` alone", nil})
		}
	}
	return found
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
