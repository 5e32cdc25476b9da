package app

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
)

// Resolver works out the values of selectors, for one version of a workspace. It is not safe for concurrent use.
type Resolver struct {
	ws        *workspace.Workspace
	variables *variables.Index
	values    map[*js.Program]js.Values
	// steps is what is left for one scalar: variables may be defined by each other.
	steps int
}

// NewResolver takes a workspace and its index.
func NewResolver(ws *workspace.Workspace, index *variables.Index) *Resolver {
	return &Resolver{ws: ws, variables: index, values: map[*js.Program]js.Values{}}
}

type value struct {
	text   string
	origin source.Span
}

var unknown = []value{{text: Hole}}

// maxValues bounds the values of one slot. A subflow may have a caller for each screen.
const maxValues = 256

// scope is what a scalar sees of its own file: the header's `env`, and those of the steps around its step.
type scope struct {
	header flow.Env
	step   *flow.Step
}

// join gives each of heads with each of tails after it. The origin is that of the longer part.
func join(heads, tails []value) (joined []value) {
	for _, head := range heads {
		for _, tail := range tails {
			v := value{head.text + tail.text, head.origin}
			if v.origin.File == nil || tail.origin.File != nil && len(tail.text) > len(head.text) {
				v.origin = tail.origin
			}
			if len(joined) < maxValues && len(v.text) <= maxValue && !slices.Contains(joined, v) {
				joined = append(joined, v)
			}
		}
	}
	return joined
}

// piece is a literal text, a variable or path, or with neither something that is computed.
type piece struct {
	text string
	path []string
	at   source.Span
}

func piecesOf(t *flow.Template) (pieces []piece) {
	if t == nil {
		return []piece{{}}
	}
	for i, literal := range strings.SplitN(t.With(Hole), Hole, len(t.Placeholders)+1) {
		if i > 0 && t.Placeholders[i-1].Program == nil {
			pieces = append(pieces, piece{})
		} else if i > 0 {
			pieces = append(pieces, located(t.Placeholders[i-1].Program.Pieces(), t.Placeholders[i-1].Locate)...)
		}
		if literal != "" {
			pieces = append(pieces, piece{text: literal, at: unquoted(t.Span)})
		}
	}
	return pieces
}

func located(code []js.Piece, locate func(start, end int) source.Span) (pieces []piece) {
	for _, p := range code {
		if !p.IsLiteral || p.Name != "" {
			pieces = append(pieces, piece{p.Name, p.Path, locate(p.Start, p.End)})
		}
	}
	return pieces
}

func (r *Resolver) template(t *flow.Template, in scope) []value { return r.evaluate(piecesOf(t), in) }

func (r *Resolver) evaluate(pieces []piece, in scope) []value {
	values := []value{{}}
	for _, p := range pieces {
		var given []value
		r.steps--
		switch {
		case p.text != "":
			given = []value{{p.text, p.at}}
		case r.steps < 0:
		case len(p.path) == 1:
			given = r.variable(p.path[0], in, p.at)
		case len(p.path) > 1 && p.path[0] == "output":
			given = r.output(p.path, p.at)
		}
		if given == nil {
			given = unknown
		}
		values = join(values, given)
	}
	return values
}

// variable returns the value that the file itself gives a name, or else each that a caller or the settings give.
func (r *Resolver) variable(name string, in scope, at source.Span) (values []value) {
	isNamed := func(v flow.Entry[flow.Value[string]]) bool { return v.Name.Value == name }
	for step := in.step; step != nil && step.Parent != nil; step = step.Parent {
		if env := step.Parent.Env(); slices.ContainsFunc(env, isNamed) {
			return r.template(env[slices.IndexFunc(env, isNamed)].Value.Template(), scope{in.header, step.Parent})
		}
	}
	if i := slices.IndexFunc(in.header, isNamed); i >= 0 {
		return r.template(in.header[i].Value.Template(), scope{})
	}
	for _, m := range r.variables.Definitions(&variables.Mention{Name: name, Span: at}) {
		if m.IsEntry() {
			values = append(values, r.template(m.Slot.Template, r.scopeOf(m.Slot))...)
		} else if m.Kind == variables.Setting && m.Value != "" {
			values = append(values, value{m.Value, m.Span})
		}
	}
	return values
}

func (r *Resolver) scopeOf(slot *flow.Slot) scope {
	if f, err := r.ws.Digest(slot.Node.Span.File.Path); err == nil && slot.Step != nil {
		return scope{f.Header.Env, slot.Step}
	}
	return scope{}
}

// output finds a path under `output` in the code that assigns to it, or to a part of it.
func (r *Resolver) output(path []string, at source.Span) (values []value) {
	seen := map[*js.Program]bool{}
	read := func(program *js.Program, in scope, locate func(start, end int) source.Span) {
		if program == nil || seen[program] {
			return
		}
		seen[program] = true
		if r.values[program] == nil {
			r.values[program] = program.Values()
		}
		for _, pieces := range r.values[program].Of(path) {
			values = append(values, r.evaluate(located(pieces, locate), in)...)
		}
	}
	for i := range path[1:] {
		for _, m := range r.variables.Definitions(&variables.Mention{Name: strings.Join(path[:i+2], "."), Span: at}) {
			if m.Slot != nil && m.Slot.Template != nil {
				for _, p := range m.Slot.Template.Placeholders {
					read(p.Program, r.scopeOf(m.Slot), p.Locate)
				}
			} else if script, err := r.ws.Script(m.Span.File.Path); err == nil {
				read(script.Program, scope{}, script.Locate)
			}
		}
	}
	return values
}
