package lint

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

var constantCondition = &Rule{
	Code: "constant-condition", Severity: source.Warning,
	Doc: "`assertTrue` and `true:` test text, and any text but blank, `false`, `undefined`, `null` or zero is true. " +
		"Only what is inside `${...}` is evaluated, so a test outside it always passes.",
	Example: steps("- runScript: pay.js\n- assertTrue: output.paid") + "-- pay.js --\noutput.paid = true\n",
	run: func(p *pass) {
		for slot, t := range p.templates() {
			outside := strings.TrimSpace(t.Outside())
			if slot.Shape.Role == flow.Truth && len(t.Placeholders) == 1 && t.Placeholders[0].Program != nil && t.Placeholders[0].Program.IsAssignment() {
				p.report(t.Span, "`=` assigns, so this tests nothing; compare with `==`")
			}
			if slot.Shape.Role != flow.Truth || slot.Node.Kind != syntax.String || t.Unclosed != nil || deliberate().MatchString(outside) {
				continue
			}
			if t.Placeholders == nil {
				p.offerWrap(p.report(t.Span, "`%s` is plain text, which is always true; put the test inside `${...}`", source.Short(outside)), slot)
			} else {
				p.offerWrap(p.report(t.Span, "part of this test stands outside `${...}`, which makes it text and always true; put all of it inside"), slot)
			}
		}
	},
}

var deliberate = lazy.Regexp(`^((?i:true|false)|undefined|null|[-+.\d]*)$`)

var scriptNotEvaluated = &Rule{
	Code: "script-not-evaluated", Severity: source.Warning,
	Doc:     "`evalScript` runs only what is inside `${...}`. It drops the rest, and passes.",
	Example: inJavaScript + steps("- evalScript: output.count = 0"),
	run: func(p *pass) {
		for slot, t := range p.templates() {
			if outside := strings.Trim(t.Outside(), "; \t\r\n"); slot.Shape.Role == flow.Script && t.Unclosed == nil && outside != "" {
				p.offerWrap(p.report(t.Span, "code outside `${...}` never runs; put all of it inside"), slot)
			}
		}
	},
}

// offerWrap offers to make the whole value one placeholder, if the mode allows the result.
func (p *pass) offerWrap(d *source.Diagnostic, slot *flow.Slot) {
	code := slot.Node.Value
	for _, ph := range slot.Template.Placeholders {
		inner := ph.Code
		if ph.Kind != flow.PathLookup {
			inner = "(" + inner + ")"
		}
		// Quotes were only there to make text of the value.
		written := "${" + ph.Code + "}"
		code = strings.NewReplacer("'"+written+"'", inner, `"`+written+`"`, inner, written, inner).Replace(code)
		if len(code) > 1000 {
			return
		}
	}
	program, fault := js.Parse(code)
	if fault != nil || p.lookupMode() && program.Path() == nil && (program.PlatformTest() == nil || slot.Step.Command == flow.AssertTrue.Command) {
		return
	}
	d.Offer("Put it inside `${...}`", slot.Node.Span.Replace(slot.Node.Replace("${"+strings.TrimSpace(code)+"}")))
}

var unclosedPlaceholder = &Rule{
	Code: "unclosed-placeholder", Severity: source.Warning,
	Doc:     "A `${` has no closing brace, so Maestro types it, or looks for it, as text. Write `\\${` if that is meant.",
	Example: "appId: com.example.shop\nenv:\n  USER: ann\n---\n- inputText: ${USER\n",
	run: func(p *pass) {
		for slot, t := range p.templates() {
			for _, open := range t.Unclosed {
				d := p.report(open, "this `${` is never closed, so Maestro takes it as text; add the `}`")
				if rest := p.file.Text[slot.Node.Span.End:]; slot.Node.Style == syntax.Plain && strings.HasPrefix(rest, " #") &&
					strings.Contains(slot.Node.Span.Tail().To(p.file.Span(0, len(p.file.Text))).FirstLine().Text(), "}") {
					d.Message = "` #` starts a comment before this `${` is closed; quote the whole value"
				} else if name := leadingPath().FindString(open.Tail().To(slot.Node.Content()).Text()); name != "" {
					d.Offer("Close it after `"+source.Short(name)+"`", p.file.Span(open.End+len(name), open.End+len(name)).Replace("}"))
				}
			}
		}
	},
}

const pathSyntax = `[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*`

var leadingPath = lazy.Regexp(`^` + pathSyntax)

var notEvaluated = &Rule{
	Code: "not-evaluated", Severity: source.Warning,
	Doc:     "Maestro leaves `${...}` unevaluated in tags, in the names of variables, in config.yaml and in the labels of some commands.",
	Example: "appId: com.example.shop\ntags:\n  - ${STAGE}\n---\n- launchApp\n",
	run: func(p *pass) {
		for _, slot := range p.slots() {
			n := slot.Node
			if slot.IsEnvEntry() {
				n = slot.Key
			} else if slot.Shape.Kind != flow.Text || slot.Shape.Evaluated || slot.Ref != nil || slot.Field != nil && slot.Field.Ignored != "" {
				continue
			}
			start := strings.Index(n.Value, "${")
			if length := strings.IndexByte(n.Value[max(start, 0):], '}'); start >= 0 && length > 0 && !p.hasError(slot.Step) {
				p.report(n.Locator()(start, start+length+1), "Maestro does not evaluate `${...}` here, and uses the text as it stands")
			}
		}
	},
}

var unknownPlatform = &Rule{
	Code: "unknown-platform", Severity: source.Warning,
	Doc:     "`maestro.platform` is `android`, `ios` or `web`, in lower case, so a comparison with any other text never holds.",
	Example: steps("- runFlow:\n    when:\n      true: ${maestro.platform == 'iOS'}\n    commands:\n      - back"),
	run: func(p *pass) {
		platforms := []string{"android", "ios", "web"}
		for program, locate := range p.programs() {
			for _, name := range program.PlatformNames() {
				if slices.Contains(platforms, name.Name) {
					continue
				}
				span := locate(name.Start, name.End)
				d := p.report(span, "`maestro.platform` is never `%s`", source.Short(name.Name))
				if meant, ok := spelling.Closest(name.Name, platforms); ok {
					// The fix changes which steps run, so a person should see it.
					suggest(d, meant, span.Replace(meant))
				} else {
					d.Message += "; it is `android`, `ios` or `web`"
				}
			}
		}
	},
}
