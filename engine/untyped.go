package engine

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
)

// This file follows the values that a flow has yet to type. Until then nothing tells
// whether one is a password, so events carry them for mask.Stream to hold back.

const copiedText = "maestro.copiedText"

// Typing is what some flows type from variables.
type Typing struct {
	// Names holds the variables, and the paths under `output`, that reach an `inputText`.
	Names map[string]bool
	// Values holds what those are known to be before the flows run.
	Values []string
}

// TypingOf follows each typed name back through the `env` entries that hand it on.
func TypingOf(flows []*flow.Flow) Typing {
	t, entries := Typing{Names: map[string]bool{}}, map[string][]*flow.Slot{}
	var typed []*flow.Slot
	for _, f := range flows {
		for _, slot := range f.Slots {
			switch {
			case slot.Template == nil:
			case slot.IsEnvEntry():
				entries[slot.Key.Value] = append(entries[slot.Key.Value], slot)
			case flow.SetClipboard.Args(slot.Step) != nil:
				entries[copiedText] = append(entries[copiedText], slot)
			case flow.InputText.Args(slot.Step) != nil:
				typed = append(typed, slot)
			}
		}
		for step := range f.AllSteps() {
			if step.Command == flow.PasteText.Command {
				t.Names[copiedText] = true
			}
		}
	}
	if t.Names[copiedText] {
		typed = append(typed, entries[copiedText]...)
	}
	for i := 0; i < len(typed); i++ {
		slot := typed[i]
		if flow.InputText.Args(slot.Step) == nil && len(slot.Template.Placeholders) == 0 {
			t.Values = append(t.Values, slot.Template.Outside())
		}
		for _, name := range namesIn(slot.Template) {
			t.Names[name], typed = true, append(typed, entries[name]...)
			delete(entries, name)
		}
	}
	return t
}

func namesIn(template *flow.Template) (names []string) {
	for _, p := range template.Placeholders {
		if p.Kind == flow.PathLookup {
			names = append(names, strings.Join(p.Path, "."))
		} else if p.Program != nil {
			accesses, _ := p.Program.Names()
			for _, access := range accesses {
				// The last part may be a method, as in `PIN.trim()`.
				var path []string
				for _, segment := range access.Path {
					path = append(path, segment.Name)
					names = append(names, strings.Join(path, "."))
				}
			}
		}
	}
	return names
}

// untyped holds the values that one attempt may still type.
type untyped struct {
	Typing
	secrets *secret.Set
	latest  map[string]string // by name
}

// set notes the value that a name has been given.
func (u *untyped) set(name, value string) {
	if len(u.Names) == 0 {
		return
	}
	if name = secret.Path(name); u.Names[name] {
		u.latest[name] = value
	}
}

func (u *untyped) list() []string {
	values := slices.DeleteFunc(slices.AppendSeq(slices.Clone(u.Values), maps.Values(u.latest)), u.secrets.IsJudged)
	slices.Sort(values)
	return slices.Compact(values)
}

// typedOpenly clears the values that are part of a text for an ordinary field.
func (u *untyped) typedOpenly(text string) {
	for _, value := range u.list() {
		if strings.Contains(text, value) {
			u.secrets.AddPublic(value)
		}
	}
}
