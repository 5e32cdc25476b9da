package variables

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// file is what one version of a file mentions.
type file struct {
	mentions []*Mention
	// scopes holds each step's `env`, and under nil what the whole flow sees.
	scopes map[*flow.Step]scope
	// entries finds the definition that a slot is the value of.
	entries map[*flow.Slot]*Mention
	// calls holds the slots that name a flow or a script.
	calls []*flow.Slot
	code  []*code
	// opaque is true if the file may assign under `output` where we cannot see.
	opaque bool
}

// code is a script, or the content of a `${...}`.
type code struct {
	*js.Program
	slot   *flow.Slot
	locate func(start, end int) source.Span
}

// scope holds definitions by name.
type scope map[string][]*Mention

func (s scope) add(definitions ...*Mention) {
	for _, m := range definitions {
		s[m.Name] = append(s[m.Name], m)
	}
}

func (s scope) all() []*Mention {
	var all []*Mention
	for _, name := range slices.Sorted(maps.Keys(s)) {
		all = append(all, s[name]...)
	}
	return all
}

func (f *file) define(step *flow.Step, m *Mention) {
	if f.scopes[step] == nil {
		f.scopes[step] = scope{}
	}
	f.scopes[step].add(m)
	f.mentions = append(f.mentions, m)
}

func readFlow(parsed *flow.Flow) *file {
	f := &file{scopes: map[*flow.Step]scope{}, entries: map[*flow.Slot]*Mention{}}
	for _, slot := range parsed.Slots {
		switch {
		case slot.Ref != nil && slot.Shape.Role != flow.MediaFile:
			f.calls = append(f.calls, slot)
		case slot.IsEnvEntry():
			m := &Mention{Name: slot.Key.Value, Span: slot.Key.Content(), Kind: Argument, Value: slot.Node.Value, Slot: slot}
			if slot.Step == nil {
				m.Kind = Header
			}
			f.entries[slot] = m
			f.define(slot.Step, m)
		case slot.Shape.Role == flow.Variable && slot.Node.IsScalar():
			f.define(nil, &Mention{Name: slot.Node.Value, Span: slot.Node.Content(), Kind: Result, Slot: slot})
		}
		if slot.Template != nil {
			for _, p := range slot.Template.Placeholders {
				f.readCode(p.Program, slot, p.Locate)
			}
		}
	}
	for step := range parsed.AllSteps() {
		if args := flow.ExtractTextWithAI.Args(step); args != nil && !args.OutputVariable.IsSet() {
			f.define(nil, &Mention{Name: step.Command.Shape.Field("outputVariable").Default, Span: step.Name.Head(), Kind: Result})
		}
	}
	return f
}

func readScript(script *workspace.Script) *file {
	// An empty script stands in for one that the build writes.
	f := &file{opaque: strings.TrimSpace(script.File.Text[script.File.Start():]) == ""}
	f.readCode(script.Program, nil, script.Locate)
	return f
}

func (f *file) readCode(program *js.Program, slot *flow.Slot, locate func(start, end int) source.Span) {
	if program == nil {
		f.opaque = true
		return
	}
	c := &code{program, slot, locate}
	f.code = append(f.code, c)
	// Each key of an assigned object comes with the path before it, which is added once.
	added := map[js.Segment]bool{}
	add := func(name string, access js.Access, at js.Segment, kind Kind) {
		at.Name = name
		if added[at] {
			return
		}
		added[at] = true
		f.mentions = append(f.mentions, &Mention{
			Name: name, Span: locate(at.Start, at.End), Kind: kind, Guarded: access.Guarded, Shorthand: at.Shorthand, Slot: slot,
			code: c, access: access, offset: at.Start,
		})
	}
	accesses, declared := program.Names()
	// One test of a name, as in `A ? A : 'x'`, covers the code's other uses of it.
	guarded := map[string]bool{}
	for _, access := range accesses {
		guarded[access.Path[0].Name] = guarded[access.Path[0].Name] || access.Guarded && len(access.Path) == 1
	}
	for _, access := range accesses {
		switch root := access.Path[0]; {
		case root.Name == "output" || root.Name == "maestro":
			f.opaque = f.opaque || root.Name == "output" && len(access.Path) == 1
			name := root.Name
			for i, segment := range access.Path[1:min(len(access.Path), maxPath)] {
				kind := Use
				if access.Assigns && i+2 == len(access.Path) {
					kind = Result
				}
				name += "." + segment.Name
				add(name, access, segment, kind)
			}
		case IsGlobal(root.Name):
		case access.Assigns && len(access.Path) == 1:
			access.Guarded = false
			add(root.Name, access, root, Local)
		default:
			access.Guarded = guarded[root.Name]
			add(root.Name, access, root, Use)
		}
	}
	if slot != nil {
		for _, name := range declared {
			f.mentions = append(f.mentions, &Mention{Name: name.Name, Span: locate(name.Start, name.End), Kind: Local, Slot: slot})
		}
	}
}

// maxPath bounds the names kept of one path, which would cost its length squared.
const maxPath = 8

func readSettings(settings *workspace.Settings) *file {
	f := &file{scopes: map[*flow.Step]scope{}}
	for _, v := range settings.Given() {
		f.define(nil, &Mention{Name: v.Name, Span: v.Span, Kind: Setting, Value: v.Value})
	}
	return f
}
