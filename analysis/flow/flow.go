// Package flow is Maestro's grammar: the catalogue of commands, the typed
// program that a file decodes to, and `${...}` templates.
package flow

import (
	"iter"
	"path/filepath"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Flow is a parsed flow file. With errors among its diagnostics it holds what
// could be read, which serves an editor but must not be run.
type Flow struct {
	Header Header
	Steps  []*Step
	Parsed
	// IsDigest is true for the result of Digest.
	IsDigest bool
}

// Parsed is what any file of the grammar keeps beside its typed values.
type Parsed struct {
	File        *source.File
	Documents   []*syntax.Document
	Diagnostics source.Diagnostics
	// Slots lists every decoded value, each before those inside it, so that a
	// tool can work on all of one kind without knowing the commands.
	Slots []*Slot
}

// Slot is a value in a file, with what the grammar expects there.
type Slot struct {
	Node  *syntax.Node
	Key   *syntax.Node // the map key or command name before it; nil for a list item
	Shape *Shape
	Field *Field // the field it fills, or is an item or entry of; nil for a command's own value
	Step  *Step  // nil outside any step
	// Template is set if `${...}` is evaluated in the value.
	Template *Template
	// Ref is set if the value names a file.
	Ref *Ref
}

// IsEnvEntry is true for the value of one variable in an `env`; Key is then its name.
func (s *Slot) IsEnvEntry() bool {
	return s.Field != nil && s.Field.Shape.Role == Variables && s.Shape != s.Field.Shape && s.Key != nil
}

// Ref is a file that a step names.
type Ref struct {
	Span source.Span
	Path string // absolute
}

// Step is one command in a list.
type Step struct {
	Span source.Span // from after the dash to the end of its last value
	Name source.Span // the command's key
	Node *syntax.Node
	// Command is nil if the step could not be read at all.
	Command *Command
	// Args points to the command's own type; see Def.Args.
	Args  any
	Label Value[string]
	// Optional takes in the command's default and its main selector's flag.
	Optional bool
	Parent   *Step
	Children []*Step // the inline commands of a block
}

// Name is the header's name as written, or else the file's without its extension.
func (f *Flow) Name() string {
	if f.Header.Name.IsSet() {
		return f.Header.Name.Authored()
	}
	base := filepath.Base(f.File.Path)
	return strings.TrimSuffix(base, filepath.Ext(base))
}

// AllSteps yields the steps of the hooks and the body in the order they run,
// each before those nested in it.
func (f *Flow) AllSteps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		_ = walk(f.Header.OnFlowStart, yield) && walk(f.Steps, yield) && walk(f.Header.OnFlowComplete, yield)
	}
}

func walk(steps []*Step, yield func(*Step) bool) bool {
	for _, step := range steps {
		if !yield(step) || !walk(step.Children, yield) {
			return false
		}
	}
	return true
}

// Refs yields the slots that name a file.
func (p *Parsed) Refs() iter.Seq[*Slot] {
	return func(yield func(*Slot) bool) {
		for _, slot := range p.Slots {
			if slot.Ref != nil && !yield(slot) {
				return
			}
		}
	}
}

// Placeholders yields every `${...}` that a run would evaluate.
func (p *Parsed) Placeholders() iter.Seq2[*Slot, *Placeholder] {
	return func(yield func(*Slot, *Placeholder) bool) {
		for _, slot := range p.Slots {
			if slot.Template == nil {
				continue
			}
			for _, placeholder := range slot.Template.Placeholders {
				if !yield(slot, placeholder) {
					return
				}
			}
		}
	}
}
