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

// Selector is one `id` or `text` in a flow, with one of the values that its variables may give it.
type Selector struct {
	Slot *flow.Slot
	Query
	// Origin is where the value is written: in the slot, or in an `env` or a script that gives it whole.
	Origin source.Span
	// Absent is true if the step wants no such element.
	Absent bool
}

// Resolver works out the values of selectors, for one version of a workspace. It is not safe for concurrent use.
type Resolver struct {
	ws        *workspace.Workspace
	variables *variables.Index
	values    map[*js.Program]js.Values
	// steps is what is left for one slot: variables may be defined by each other.
	steps int
}

// NewResolver takes a workspace and its index.
func NewResolver(ws *workspace.Workspace, index *variables.Index) *Resolver {
	return &Resolver{ws: ws, variables: index, values: map[*js.Program]js.Values{}}
}

// Selectors returns those of a flow, in order.
func (r *Resolver) Selectors(f *flow.Flow) (all []Selector) {
	var absence source.Span
	for _, slot := range f.Slots {
		if slot.Key != nil && (slot.Key.Value == "notVisible" || slot.Key.Value == flow.AssertNotVisible.Name) {
			absence = slot.Node.Span
		}
		if role := slot.Shape.Role; slot.Template != nil && (role == flow.IDPattern || role == flow.TextPattern) {
			for _, v := range r.resolve(slot) {
				if strings.Trim(v.text, Hole+" ") != "" {
					all = append(all, Selector{slot, Query{role == flow.IDPattern, v.text}, v.origin, absence.Contains(slot.Node.Span.Start)})
				}
			}
		}
	}
	return all
}

// Typed returns the texts that a flow enters itself.
func (r *Resolver) Typed(f *flow.Flow) (texts []string) {
	for _, slot := range f.Slots {
		if slot.Template != nil && slot.Step != nil && (flow.InputText.Args(slot.Step) != nil || flow.SetClipboard.Args(slot.Step) != nil) {
			for _, v := range r.resolve(slot) {
				texts = append(texts, v.text)
			}
		}
	}
	return texts
}

type value struct {
	text   string
	origin source.Span
}

var unknown = []value{{text: Hole}}

// maxValues bounds the values of one slot. A subflow may have a caller for each screen.
const maxValues = 256

func (r *Resolver) resolve(slot *flow.Slot) []value {
	r.steps = 4 * maxValues
	return r.slot(slot)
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

func (r *Resolver) slot(slot *flow.Slot) []value {
	if slot.Template == nil {
		return unknown
	}
	literals := strings.Split(slot.Template.With(Hole), Hole)
	values := []value{{literals[0], slot.Node.Content()}}
	for i, p := range slot.Template.Placeholders {
		given := unknown
		if p.Program != nil {
			given = r.pieces(p.Program.Pieces(), slot, p.Locate)
		}
		values = join(join(values, given), []value{{literals[i+1], slot.Node.Content()}})
	}
	return values
}

// pieces reads code in a slot, or in a script if that is nil.
func (r *Resolver) pieces(pieces []js.Piece, slot *flow.Slot, locate func(start, end int) source.Span) []value {
	values := []value{{}}
	for _, piece := range pieces {
		given := unknown
		if r.steps--; piece.IsLiteral {
			given = []value{{piece.Name, locate(piece.Start, piece.End)}}
		} else if piece.Path != nil && r.steps > 0 {
			given = r.lookUp(piece.Path, slot, locate(0, 0))
		}
		values = join(values, given)
	}
	return values
}

func (r *Resolver) lookUp(path []string, slot *flow.Slot, at source.Span) (values []value) {
	if path[0] == "output" && len(path) > 1 {
		values = r.output(path, at)
	} else if len(path) == 1 && slot != nil {
		for _, m := range r.variables.Definitions(&variables.Mention{Name: path[0], Span: at, Slot: slot}) {
			switch {
			case m.IsEntry():
				values = append(values, r.slot(m.Slot)...)
			case m.Kind == variables.Setting && m.Value != "":
				values = append(values, value{m.Value, m.Span})
			}
			// What the file itself says overrides its callers.
			if m.Span.File == at.File {
				break
			}
		}
	}
	if values == nil {
		return unknown
	}
	return values
}

// output finds a path under `output` in the code that mentions its first key.
func (r *Resolver) output(path []string, at source.Span) (values []value) {
	seen := map[*js.Program]bool{}
	read := func(program *js.Program, slot *flow.Slot, locate func(start, end int) source.Span) {
		if program == nil || seen[program] {
			return
		}
		if seen[program] = true; r.values[program] == nil {
			r.values[program] = program.Values()
		}
		for _, pieces := range r.values[program].Of(path) {
			values = append(values, r.pieces(pieces, slot, locate)...)
		}
	}
	for i := range path[1:] {
		for _, m := range r.variables.Definitions(&variables.Mention{Name: strings.Join(path[:i+2], "."), Span: at}) {
			if m.Slot != nil && m.Slot.Template != nil {
				for _, p := range m.Slot.Template.Placeholders {
					read(p.Program, m.Slot, p.Locate)
				}
			} else if script, err := r.ws.Script(m.Span.File.Path); err == nil {
				read(script.Program, nil, script.Locate)
			}
		}
	}
	return values
}
