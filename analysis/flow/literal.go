package flow

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// Literal is a value in which `${...}` means nothing.
type Literal[T any] struct {
	Span  source.Span
	Value T
}

// IsSet is false if the flow leaves the value out.
func (l Literal[T]) IsSet() bool { return l.Span.File != nil }

// Or returns the value, or fallback if it is not set.
func (l Literal[T]) Or(fallback T) T {
	if l.IsSet() {
		return l.Value
	}
	return fallback
}

// literal reads a scalar with convert, which is false if it is not what is wanted.
func literal[T any](kind Kind, wanted string, convert func(n *syntax.Node) (T, bool)) codec[Literal[T]] {
	return codec[Literal[T]]{&Shape{Kind: kind}, func(d *decoder, n *syntax.Node) Literal[T] {
		if value, ok := convert(n); ok && n.IsScalar() {
			return Literal[T]{n.Span, value}
		}
		// Maestro reads "" as no value in a boolean or a number.
		if n.Kind != syntax.String || strings.TrimSpace(n.Value) != "" {
			d.wrongType(n, wanted)
		}
		return Literal[T]{}
	}}
}

var (
	word = literal(Text, "text", func(n *syntax.Node) (string, bool) { return n.Value, true })

	boolean = literal(Boolean, "`true` or `false`", func(n *syntax.Node) (bool, bool) {
		switch text := strings.TrimSpace(n.Value); {
		case n.Kind == syntax.Bool:
			return n.Bool(), true
		case n.Kind == syntax.Int:
			return n.Int().Sign() != 0, true
		case text == "true", text == "True", text == "TRUE":
			return true, true
		default:
			return false, text == "false" || text == "False" || text == "FALSE"
		}
	})

	integer = literal(Integer, "a whole number", wholeNumber)

	number = literal(Number, "a number", func(n *syntax.Node) (float64, bool) {
		switch n.Kind {
		case syntax.Int:
			value, _ := n.Int().Float64()
			return value, true
		case syntax.Float:
			return n.Float()
		}
		value, err := parseNumber(n.Value)
		return value, err == nil
	})

	anything = codec[*syntax.Node]{&Shape{Kind: Anything}, func(_ *decoder, n *syntax.Node) *syntax.Node { return n }}
)

// wholeNumber reads 32 bits, and truncates a float.
func wholeNumber(n *syntax.Node) (int, bool) {
	value, ok := 0.0, false
	switch n.Kind {
	case syntax.Int:
		value, _ = n.Int().Float64()
		ok = true
	case syntax.Float:
		value, ok = n.Float()
	case syntax.String:
		whole, err := strconv.Atoi(strings.TrimSpace(n.Value))
		value, ok = float64(whole), err == nil
	}
	return int(value), ok && math.MinInt32 <= value && value <= math.MaxInt32
}

// lenient reads what convert accepts. Maestro passes over anything else, so that only warns.
func lenient[T any](kind Kind, wanted string, convert func(n *syntax.Node) (T, bool)) codec[Literal[T]] {
	return codec[Literal[T]]{&Shape{Kind: kind}, func(d *decoder, n *syntax.Node) Literal[T] {
		if value, ok := convert(n); ok {
			return Literal[T]{n.Span, value}
		}
		d.warnf(IgnoredKey, d.head(), "Maestro ignores `%s` here unless it is %s", d.subject, wanted)
		return Literal[T]{}
	}}
}

func yamlBoolean(n *syntax.Node) (bool, bool) { return n.Bool(), n.Kind == syntax.Bool }

// choices is a closed list of names.
type choices struct {
	values []string
	// same is true if text is a spelling of the i-th value.
	same func(text string, i int, value string) bool
	// mistaken maps a lower-case guess to the value meant.
	mistaken map[string]string
}

func exactly(text string, _ int, value string) bool { return text == value }
func anyCase(text string, _ int, value string) bool { return strings.EqualFold(text, value) }

// enumerated is how Maestro reads a Kotlin enum: by name, or by position.
func enumerated(text string, i int, value string) bool {
	text = strings.TrimSpace(text)
	return strings.EqualFold(text, value) || text == strconv.Itoa(i)
}

func (c choices) find(text string) (string, bool) {
	for i, value := range c.values {
		if c.same(text, i, value) {
			return value, true
		}
	}
	return "", false
}

// codec gives the value as the list spells it.
func (c choices) codec() codec[Literal[string]] {
	return codec[Literal[string]]{&Shape{Kind: Choice, Values: c.values}, func(d *decoder, n *syntax.Node) Literal[string] {
		if value, ok := c.find(n.Value); ok && n.IsScalar() {
			return Literal[string]{n.Span, value}
		}
		if !n.IsScalar() || strings.Contains(n.Value, "${") {
			d.wrongType(n, names(c.values[:min(len(c.values), 6)], "or"))
			return Literal[string]{}
		}
		report := d.errorf(InvalidValue, n.Span, "`%s` does not take `%s`", d.subject, source.Short(n.Value))
		meant, ok := c.mistaken[strings.ToLower(n.Value)]
		if d.isFlooded() {
			return Literal[string]{}
		} else if !ok {
			meant, ok = spelling.Guess(n.Value, c.values)
		}
		if ok {
			report.Suggest(n.Span, meant)
		} else {
			report.Message += "; it takes " + names(c.values, "or")
		}
		return Literal[string]{}
	}}
}

// suggesting gives a copy of c the values that completion offers.
func (c codec[T]) suggesting(values ...string) codec[T] {
	c = c.as(c.shape.Role)
	c.shape.Values = slices.Clone(values)
	return c
}

// path reads a file name, which starts from the folder of the file that holds it.
func path(role Role) codec[*Ref] {
	return codec[*Ref]{&Shape{Kind: Text, Role: role}, func(d *decoder, n *syntax.Node) *Ref {
		name := word.read(d, n)
		if !name.IsSet() {
			return nil
		}
		file := filepath.FromSlash(name.Value)
		if !filepath.IsAbs(file) {
			file = filepath.Join(filepath.Dir(d.File.Path), file)
		}
		d.slot.Ref = &Ref{n.Span, filepath.Clean(file)}
		return d.slot.Ref
	}}
}
