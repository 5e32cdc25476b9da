package flow

import (
	"maps"
	"slices"

	"maestro-tools/analysis/syntax"
)

// Spec is what a command's definition says beside its fields.
type Spec struct {
	Name    string
	Doc     string
	Example string
	// Since is the first release of Maestro that has the command.
	Since string
	// Bare commands may be written as their name alone.
	Bare bool
	// AI commands need Maestro's cloud, and are optional unless told otherwise.
	AI bool
	// ParseOnly commands never become a step that runs: they stand for another
	// command, or are always an error.
	ParseOnly bool

	// mistaken lists the names that people guess for the command.
	mistaken []string
}

// Command is one entry of the catalogue.
type Command struct {
	Spec
	Shape *Shape

	// decode takes a nil value for the bare form.
	decode func(d *decoder, key, value *syntax.Node) any
}

// Def is a Command with the type of its arguments.
type Def[A any] struct{ *Command }

// Args returns the arguments of a step of this command, and nil for any other step.
func (def Def[A]) Args(step *Step) *A {
	if step == nil || step.Command != def.Command {
		return nil
	}
	return step.Args.(*A)
}

// NoArgs is the argument type of commands that take only `label` and `optional`.
type NoArgs struct{}

var catalogue = map[string]*Command{}

func define[A any](spec Spec, value codec[A]) Def[A] {
	command := &Command{Spec: spec, Shape: value.shape}
	none := new(A) // shared, since arguments never change
	command.decode = func(d *decoder, key, n *syntax.Node) any {
		if n == nil {
			return none
		}
		return new(decode(d, value, key, n))
	}
	catalogue[spec.Name] = command
	return Def[A]{command}
}

// Catalogue returns every command, sorted by name.
func Catalogue() []*Command {
	var all []*Command
	for _, name := range slices.Sorted(maps.Keys(catalogue)) {
		all = append(all, catalogue[name])
	}
	return all
}

// Lookup returns nil if there is no such command.
func Lookup(name string) *Command { return catalogue[name] }

// label and optional belong to the step, whichever command's map they stand in.

// label is evaluated by most commands, and shown as written by those that pass verbatim.
func label[A any](text codec[Value[string]]) field[A] {
	return stepField[A]("label", text, "A name for the step in the output and in reports.",
		func(step *Step, v Value[string]) { step.Label = v })
}

func optional[A any](flag codec[Literal[bool]]) field[A] {
	return stepField[A]("optional", flag, "A failure only warns, and the flow goes on.",
		func(step *Step, v Literal[bool]) { step.Optional = v.Value })
}

func stepField[A, T any](name string, value codec[T], doc string, set func(*Step, T)) field[A] {
	return field[A]{
		Field:  &Field{Name: name, Doc: doc, Shape: value.shape},
		decode: func(d *decoder, _ any, key, n *syntax.Node) { set(d.step, decode(d, value, key, n)) },
	}
}

// command is an object that also takes `label` and `optional`.
func command[A any](labelText codec[Value[string]], fields ...field[A]) *object[A] {
	return newObject(append(fields, label[A](labelText), optional[A](boolean))...)
}
