// Package variables knows where each name is defined and used, across the
// include graph. It parses scripts and never runs them.
package variables

import (
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
)

// Mention is one place where a name is read or given a value.
type Mention struct {
	// Name is a variable, or a path under `output` or `maestro`, joined by dots.
	Name string
	// Span covers the last part of the name only.
	Span source.Span
	Kind Kind
	// Value is what a Header, Argument or Setting gives, as written.
	Value string
	// Guarded uses allow for a missing value, as in `${A || 'x'}`.
	Guarded bool
	// Shorthand is true in JavaScript's `{name}`, where it is both a key and a variable.
	Shorthand bool
	// Slot is nil in a script or in the settings. For a Header or an Argument it
	// is the entry's value.
	Slot *flow.Slot

	// code and access are set for an outside name in JavaScript. offset is its place in the code.
	code   *code
	access js.Access
	offset int
}

// Kind says what a mention does.
type Kind uint8

const (
	Use      Kind = iota
	Header        // an entry of a header's `env`
	Argument      // an entry of a step's `env`
	Result        // an assignment under `output`, or an `outputVariable`
	Setting       // a name in maestro-run.toml
	Local         // a declaration or assignment that ends with its `${...}`
)

// IsOutput is true for a path under `output`.
func (m *Mention) IsOutput() bool { return strings.HasPrefix(m.Name, "output.") }

// IsEntry is true for an entry of an `env` in a flow.
func (m *Mention) IsEntry() bool { return m.Kind == Header || m.Kind == Argument }

// IsDeclared is true for a variable of one `${...}`'s own.
func (m *Mention) IsDeclared() bool { return m.Kind == Local && m.code == nil }

// Hides is true if, where the mention stands, its code has a variable of its own by that name.
func (m *Mention) Hides(name string) bool { return m.access.Hides(name) }

func (m *Mention) path() string { return m.Span.File.Path }
