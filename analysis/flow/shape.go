package flow

import "slices"

// Shape describes what a value may be. Completion, hover, the reference page
// and the JSON Schema all walk shapes.
type Shape struct {
	Kind Kind
	Role Role
	// Name is set on the shapes that many commands share, such as "selector".
	// Only named shapes and Commands are recursive.
	Name string
	// Evaluated is true if `${...}` is evaluated in the value.
	Evaluated bool
	// Values are all that a Choice takes, or the usual ones of a Text.
	Values []string
	// Keys are the usual keys of a Map.
	Keys []string
	// Elem is the shape of a List's items or a Map's values.
	Elem   *Shape
	Fields []*Field
	// Shorthand is the field of an Object that a value other than a map fills.
	Shorthand *Field
	// Open objects tolerate unknown keys.
	Open bool
	// Single lists take a lone item in place of the list.
	Single bool

	// advice says what to do about a key that people expect here.
	advice map[string]string
}

// Kind is the type of a value.
type Kind uint8

const (
	Text Kind = iota
	Integer
	Number
	Boolean
	Choice
	List
	Map
	Object
	Commands
	Anything
)

// Role is what a value means, where tools care.
type Role uint8

const (
	NoRole      Role = iota
	TextPattern      // a selector's text
	IDPattern        // a selector's id
	Truth            // text tested for truth
	Script           // text evaluated for its effect
	FlowFile
	ScriptFile
	MediaFile
	Variables // a map that defines variables
	Variable  // the name of a variable that the step sets
	Tag
	FlowGlob
	FlowName
)

// Field is one key of an Object.
type Field struct {
	Name     string
	Alias    string // another spelling
	Doc      string
	Default  string
	Required bool
	// Ignored says why Maestro parses the field and does nothing with it.
	Ignored string
	Shape   *Shape
}

// Field finds a field by its name or alias.
func (s *Shape) Field(name string) *Field {
	if i := s.index(name); i >= 0 {
		return s.Fields[i]
	}
	return nil
}

func (s *Shape) index(name string) int {
	return slices.IndexFunc(s.Fields, func(f *Field) bool { return f.Name == name || f.Alias == name && name != "" })
}

func (s *Shape) fieldNames() []string {
	var names []string
	for _, f := range s.Fields {
		if f.Ignored == "" {
			names = append(names, f.Name)
		}
	}
	return names
}
