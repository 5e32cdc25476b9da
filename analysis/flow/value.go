package flow

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Value is an authored scalar that may hold `${...}`. It yields its value only
// through Eval, so no command can forget to evaluate it.
type Value[T any] struct {
	template *Template
	convert  func(text string) (T, error)
}

// Evaluator gives the text that a placeholder stands for.
type Evaluator func(*Placeholder) (string, error)

// EvalError is a failed Eval, with the placeholder or the value at fault.
type EvalError struct {
	Span source.Span
	Err  error
}

func (e *EvalError) Error() string { return e.Err.Error() }
func (e *EvalError) Unwrap() error { return e.Err }

// IsSet is false if the flow leaves the value out.
func (v Value[T]) IsSet() bool { return v.template != nil }

// Template is nil if the value is not set.
func (v Value[T]) Template() *Template { return v.template }

// Authored is the text with its placeholders left in, for showing to a person.
func (v Value[T]) Authored() string {
	if !v.IsSet() {
		return ""
	}
	return v.template.text
}

// Eval fills in the placeholders and converts the text. A value that is not set
// gives the zero T. The error is an *EvalError.
func (v Value[T]) Eval(evaluate Evaluator) (value T, err error) {
	if !v.IsSet() {
		return value, nil
	}
	text, err := v.template.Expand(evaluate)
	if err != nil {
		return value, err
	}
	value, err = v.convert(text)
	if err != nil {
		return value, &EvalError{v.template.Span, fmt.Errorf("`%s` %w", source.Short(text), err)}
	}
	return value, nil
}

// Constant is the value, if it is set, valid and free of placeholders.
func (v Value[T]) Constant() (value T, ok bool) {
	if !v.IsSet() || !v.template.isConstant() {
		return value, false
	}
	value, err := v.Eval(nil)
	return value, err == nil
}

// evaluated reads a scalar that may hold `${...}`. A constant that convert
// refuses would fail every run, so it is an error now. convert's errors finish
// a sentence that starts with the text.
func evaluated[T any](kind Kind, convert func(string) (T, error)) codec[Value[T]] {
	return codec[Value[T]]{&Shape{Kind: kind, Evaluated: true}, func(d *decoder, n *syntax.Node) Value[T] {
		if !n.IsScalar() {
			d.wrongType(n, map[Kind]string{Text: "text", Integer: "a whole number", Number: "a number"}[kind])
			return Value[T]{}
		}
		d.checkPlain(n)
		d.slot.Template = parseTemplate(n)
		value := Value[T]{d.slot.Template, convert}
		if value.template.isConstant() {
			if _, err := value.Eval(nil); err != nil {
				d.errorf(InvalidValue, n.Span, "in `%s`, %v", d.subject, err)
			}
		}
		return value
	}}
}

func asText(text string) (string, error) { return text, nil }

var (
	text = evaluated(Text, asText)

	// verbatim is text in which Maestro leaves `${...}` as it stands.
	verbatim = codec[Value[string]]{word.shape, func(d *decoder, n *syntax.Node) Value[string] {
		if !word.read(d, n).IsSet() {
			return Value[string]{}
		}
		return Value[string]{&Template{Span: n.Span, text: n.Value, literals: []string{n.Value}}, asText}
	}}

	decimal = evaluated(Number, parseNumber)

	// count is read as a float and truncated.
	count = evaluated(Integer, func(text string) (int, error) {
		value, err := parseNumber(text)
		return int(max(min(value, math.MaxInt32), math.MinInt32)), err
	})

	milliseconds = evaluated(Integer, parseMilliseconds)
)

func parseNumber(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) || strings.Contains(text, "_") {
		return 0, errors.New("is not a number")
	}
	return value, nil
}

func parseMilliseconds(text string) (time.Duration, error) {
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, errors.New("is not a whole number of milliseconds, such as 5000")
	}
	const year = int64(365 * 24 * time.Hour / time.Millisecond)
	return time.Duration(max(min(value, year), -1)) * time.Millisecond, nil
}

// Env defines variables, in the order written.
type Env = []Entry[Value[string]]

var env = mapOf(codec[Value[string]]{text.shape, func(d *decoder, n *syntax.Node) Value[string] {
	if n.Kind == syntax.Null {
		d.errorf(WrongType, d.head(), "`%s` has no value; write `\"\"` for an empty one", d.subject).
			Offer(`Write ""`, n.Span.Replace(` ""`))
		return Value[string]{}
	}
	return text.read(d, n)
}}).as(Variables)
