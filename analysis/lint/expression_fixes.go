package lint

import (
	"fmt"
	"path/filepath"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// offerScriptValue offers to compute a placeholder in a script that runs just before its step.
func (p *pass) offerScriptValue(d *source.Diagnostic, slot *flow.Slot, ph *flow.Placeholder) {
	if slot.Step == nil || p.isFlooded() || !ph.Program.IsExpression() {
		return
	}
	// A loop's condition is evaluated again for every round.
	if args := flow.Repeat.Args(slot.Step); args != nil && args.While != nil && args.While.Span.Contains(ph.Span.Start) {
		return
	}
	line := p.file.Line(p.file.LineAt(slot.Step.Span.Start))
	dash := p.file.Span(line.Start, slot.Step.Span.Start).Text()
	if strings.TrimSpace(dash) != "-" {
		return
	}
	name, n := p.freeScript()
	variable := fmt.Sprintf("output.value%d", n)
	p.offerScript(d, name, variable+" = "+strings.TrimSpace(ph.Code),
		line.Head().Replace(dash+"runScript: "+syntax.Scalar(name)+p.file.Newline()),
		ph.Span.Replace("${"+variable+"}"))
}

// offerScriptStep offers to turn an `evalScript` into a `runScript`.
func (p *pass) offerScriptStep(d *source.Diagnostic, step *flow.Step, t *flow.Template) {
	if t == nil || p.isFlooded() || len(t.Placeholders) != 1 || t.Placeholders[0].Program == nil {
		return
	}
	name, _ := p.freeScript()
	edits := []source.Edit{step.Name.Replace(flow.RunScript.Name), t.Span.Replace(syntax.Scalar(name))}
	value, _ := step.Node.Pair(flow.EvalScript.Name)
	if script, ok := value.Value.Pair("script"); ok {
		edits = append(edits, script.Key.Span.Replace("file"))
	}
	p.offerScript(d, name, strings.TrimSpace(t.Placeholders[0].Code), edits...)
}

func (p *pass) offerScript(d *source.Diagnostic, name, code string, edits ...source.Edit) {
	script := source.NewFile(filepath.Join(filepath.Dir(p.file.Path), name), code+p.file.Newline())
	d.Fixes = append(d.Fixes, source.Fix{Title: "Move it into `" + name + "`", Edits: edits, Creates: []*source.File{script}})
}

// freeScript names a script beside the flow that does not exist yet.
func (p *pass) freeScript() (name string, number int) {
	for number = 1; ; number++ {
		name = fmt.Sprintf("%s-%d.js", stem(filepath.Base(p.file.Path)), number)
		if p.ws.Stat(filepath.Join(filepath.Dir(p.file.Path), name)) != nil {
			return name, number
		}
	}
}
