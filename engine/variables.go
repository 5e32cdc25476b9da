package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/spelling"
	"maestro-tools/engine/event"
	"maestro-tools/engine/script"
	"maestro-tools/runtime/device"
)

// Variables is what a flow's `${...}` can read.
type Variables struct {
	mode     flow.Mode
	platform device.Platform
	secrets  *secret.Set
	untyped  untyped
	scopes   []Scope
	*memory
}

// memory outlasts scopes, and can pass from one run to the next.
type memory struct {
	scripts *script.Context
	copied  *string
	logs    []event.Event
	printed int // how much of maxPrinted they take
}

// Scope is one `env`, or the variables from outside.
type Scope struct {
	Name string
	// Env is as written, in a Step or else in the header of a Flow.
	Env     flow.Env
	Step    *flow.Step
	Flow    *flow.Flow
	Defined map[string]string
	visible map[string]string // with those of the scopes around it
}

func newVariables(platform device.Platform, options *Options) *Variables {
	v := &Variables{mode: options.Mode, platform: platform, secrets: options.Secrets, memory: &memory{}}
	v.untyped = untyped{options.Typing, options.Secrets, map[string]string{}}
	if options.Carry != nil {
		v.memory = options.Carry.memory
	} else {
		v.scripts = script.New(script.Options{
			Platform: string(platform), Timeout: options.Timeouts.Script,
			Log: v.print,
		})
	}
	v.push(Scope{Name: "Given to the run", Defined: options.Env})
	return v
}

// Scopes lists the scopes, outermost first, empty ones too. Secrets are not masked.
func (v *Variables) Scopes() []Scope { return slices.Clone(v.scopes) }

// Output copies `output`. Secrets are not masked.
func (v *Variables) Output() script.Value { return v.scripts.Output() }

func (v *Variables) push(scope Scope) {
	scope.visible = v.visible()
	if len(scope.Defined) > 0 {
		scope.visible = map[string]string{}
		maps.Copy(scope.visible, v.visible())
		maps.Copy(scope.visible, scope.Defined)
	}
	for name, value := range scope.Defined {
		v.secrets.AddNamed(name, value)
		v.untyped.set(name, value)
	}
	v.scopes = append(v.scopes, scope)
}

// restore returns a function that drops the scopes pushed from now on.
func (v *Variables) restore() func() {
	depth := len(v.scopes)
	return func() { v.scopes = v.scopes[:depth] }
}

func (v *Variables) visible() map[string]string {
	if len(v.scopes) == 0 {
		return nil
	}
	return v.scopes[len(v.scopes)-1].visible
}

// Evaluator evaluates in the present scope, by the run's mode.
func (v *Variables) Evaluator(ctx context.Context) flow.Evaluator {
	return func(p *flow.Placeholder) (string, error) {
		if v.mode != flow.JavaScriptMode {
			return v.lookup(p)
		}
		// A plain variable needs no JavaScript, which costs time to start.
		if value, ok := v.variable(p.Path); ok {
			return value, nil
		}
		if p.Kind != flow.PathLookup { // which sets nothing
			defer v.findSecrets()
		}
		return v.scripts.Eval(ctx, p.Code, v.visible())
	}
}

// public leaves as it is written a placeholder that gives a secret. It is for a flow's name, which is never masked.
func (v *Variables) public(evaluate flow.Evaluator) flow.Evaluator {
	return func(p *flow.Placeholder) (string, error) {
		text, err := evaluate(p)
		if v.secrets.MaskNamed(strings.Join(p.Path, "."), text) != text {
			return "${" + p.Code + "}", err
		}
		return text, err
	}
}

// scriptGlobals hide variables of the same name.
var scriptGlobals = []string{"output", "maestro", "http", "faker", "json", "relativePoint"}

func (v *Variables) variable(path []string) (string, bool) {
	if len(path) != 1 || slices.Contains(scriptGlobals, path[0]) {
		return "", false
	}
	value, ok := v.visible()[path[0]]
	return value, ok
}

func (v *Variables) lookup(p *flow.Placeholder) (string, error) {
	code := strings.TrimSpace(p.Code)
	switch {
	case p.Kind == flow.PlatformTest:
		return fmt.Sprint(p.OnPlatform(string(v.platform))), nil
	case p.Kind != flow.PathLookup:
		return "", fmt.Errorf("`%s` is an expression: compute it in `runScript` and read `${output.x}`, or set `expressions = \"javascript\"`", code)
	}
	if value, ok := v.variable(p.Path); ok {
		return value, nil
	}
	if value, ok := v.scripts.Lookup(p.Path); ok {
		return value, nil
	}
	return "", fmt.Errorf("`%s` is not defined; %s", code, v.advise(p.Path))
}

func (v *Variables) advise(path []string) string {
	_, isText := v.variable(path[:1])
	switch {
	case path[0] == "output":
		return "no script has set it so far"
	case slices.Equal(path, []string{"maestro", "copiedText"}):
		return "nothing has been copied so far"
	case isText:
		return fmt.Sprintf("`%s` is text, and has no members", path[0])
	}
	if meant, ok := spelling.Guess(path[0], slices.Sorted(maps.Keys(v.visible()))); ok {
		return fmt.Sprintf("did you mean `%s`?", meant)
	}
	return fmt.Sprintf("set it in `env`, or with `-e %s=...`", path[0])
}

// findSecrets looks through what scripts have left in `output`.
func (v *Variables) findSecrets() {
	for leaf := range v.scripts.Output().Leaves() {
		if leaf.Type != "boolean" {
			v.secrets.AddNamed(leaf.Path, leaf.Text)
			v.untyped.set(leaf.Path, leaf.Text)
		}
	}
}

func (v *Variables) copy(text string) {
	v.copied = &text
	v.scripts.SetCopiedText(text)
	v.untyped.set(copiedText, text)
}

func (m *memory) log(level event.Level, message string) {
	m.logs = append(m.logs, event.Event{Kind: event.Log, Level: level, Message: message})
}

// print keeps whole lines only, since a secret that is cut short would not be masked.
func (m *memory) print(line string) {
	if m.printed > maxPrinted {
		return
	}
	m.printed += max(len(line), shortestLine)
	if m.printed > maxPrinted {
		m.log(event.Warning, fmt.Sprintf("the rest is left out: a step may print %d MiB, or %d lines", maxPrinted>>20, maxPrinted/shortestLine))
	} else {
		m.log(event.Info, line)
	}
}

// takeLogs first learns the secrets that the lines name, as an earlier line may show one bare.
func (v *Variables) takeLogs() (logs []event.Event) {
	logs, v.logs, v.printed = v.logs, nil, 0
	for _, line := range logs {
		v.secrets.AddLogged(line.Message)
	}
	return logs
}
