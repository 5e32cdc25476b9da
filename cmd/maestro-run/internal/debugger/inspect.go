package debugger

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/script"
)

// A frame's id is its depth plus one.
func (p *pause) frame(id int) (level, error) {
	if id < 1 || id > len(p.levels) {
		return level{}, errors.New("there is no such frame")
	}
	return p.levels[id-1], nil
}

func (p *pause) stackTrace(a dap.StackTraceArguments) dap.StackTraceResponseBody {
	frames := []dap.StackFrame{}
	for _, open := range slices.Backward(p.levels) {
		step := open.steps[open.index]
		if now, kept := p.edits.follow(open.place); kept {
			step = now.steps[now.index]
		}
		file := step.Span.File
		start := file.Position(step.Span.Start, source.UTF16)
		frames = append(frames, dap.StackFrame{
			Id: open.depth + 1, Name: title(step), Line: start.Line + 1, Column: start.Column + 1, CanRestart: true,
			Source: &dap.Source{Name: filepath.Base(file.Path), Path: file.Path},
		})
	}
	wanted := frames[min(max(a.StartFrame, 0), len(frames)):]
	if a.Levels > 0 {
		wanted = wanted[:min(a.Levels, len(wanted))]
	}
	return dap.StackTraceResponseBody{StackFrames: wanted, TotalFrames: len(frames)}
}

func title(step *flow.Step) string { return step.Span.FirstLine().Text() }

// scopes lists the innermost first, since its values win.
func (p *pause) scopes(frame int) (body dap.ScopesResponseBody, err error) {
	at, err := p.frame(frame)
	for _, scope := range slices.Backward(p.at.Variables().Scopes()[:at.scopes]) {
		if len(scope.Defined) == 0 {
			continue
		}
		body.Scopes = append(body.Scopes, dap.Scope{Name: scope.Name, VariablesReference: p.handle(func() (list []dap.Variable) {
			for _, name := range slices.Sorted(maps.Keys(scope.Defined)) {
				list = append(list, p.variable(script.Value{Name: name, Path: name, Type: "string", Text: scope.Defined[name]}))
			}
			return list
		})})
	}
	body.Scopes = append(body.Scopes, dap.Scope{Name: "output", VariablesReference: p.handle(func() []dap.Variable {
		return p.members(p.at.Variables().Output())
	})})
	return body, err
}

func (p *pause) handle(list func() []dap.Variable) int {
	p.handles = append(p.handles, list)
	return len(p.handles)
}

func (p *pause) variables(handle int) dap.VariablesResponseBody {
	body := dap.VariablesResponseBody{Variables: []dap.Variable{}}
	if 1 <= handle && handle <= len(p.handles) {
		body.Variables = append(body.Variables, p.handles[handle-1]()...)
	}
	return body
}

func (p *pause) members(of script.Value) (list []dap.Variable) {
	for _, member := range of.Members {
		list = append(list, p.variable(member))
	}
	return list
}

func (p *pause) variable(v script.Value) dap.Variable {
	shown := dap.Variable{Name: v.Name, Type: v.Type, EvaluateName: v.Path, Value: v.Text}
	switch {
	case p.at.Secrets().IsSecretName(v.Path):
		shown.Value = secret.Hidden
	case len(v.Members) > 0:
		shown.VariablesReference = p.handle(func() []dap.Variable { return p.members(v) })
	}
	return shown
}

// objectAt finds the object or array that a path names in `output`.
func objectAt(v script.Value, path string) (script.Value, bool) {
	if v.Path == path {
		return v, v.Type == "object" || v.Type == "array"
	}
	for _, member := range v.Members {
		if strings.HasPrefix(path, member.Path) {
			if found, ok := objectAt(member, path); ok {
				return found, true
			}
		}
	}
	return v, false
}

// preview writes a value on one line, as a browser's console does. A text is masked before it is quoted.
func (p *pause) preview(v script.Value, depth int) string {
	switch {
	case p.at.Secrets().IsSecretName(v.Path):
		return secret.Hidden
	case v.Type == "string":
		return strconv.Quote(p.at.Secrets().Mask(v.Text))
	case len(v.Members) == 0 || depth == 0:
		return v.Text
	}
	var parts []string
	for _, member := range v.Members {
		name := member.Name + ": "
		if v.Type == "array" {
			name = ""
		}
		parts = append(parts, name+p.preview(member, depth-1))
	}
	if v.Type == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
