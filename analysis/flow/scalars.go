package flow

import (
	"math"
	"strconv"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// scalars says what Maestro does with an unquoted number or boolean in a text field.
type scalars uint8

const (
	asWritten scalars = iota
	// reprinted scalars are parsed and printed again, so `007` becomes `7`. We keep them as written.
	reprinted
	// reprinted64 also rejects integers beyond 64 bits.
	reprinted64
	stringsOnly
	// integersOnly is for a shorthand that takes no float.
	integersOnly
)

func (s scalars) check(d *decoder, key, n *syntax.Node) {
	if s == asWritten || !n.IsScalar() || n.Kind == syntax.String {
		return
	}
	subject := d.subject
	if key != nil {
		subject = key.Value
	}
	var report *source.Diagnostic
	switch read, ok := reprint(n); {
	case s == integersOnly:
		if n.Kind == syntax.Float {
			d.errorf(WrongType, n.Span, "`%s` takes a whole number, not `%s`", subject, source.Short(n.Value))
		}
		return
	case s == stringsOnly || !ok || s == reprinted64 && n.Kind == syntax.Int && !n.Int().IsInt64():
		report = d.errorf(WrongType, n.Span, "`%s` takes text, and YAML does not read `%s` as text; quote it", subject, source.Short(n.Value))
	case read != n.Value && d.field.Shape.Kind == Text && d.field.Shape.Role != Truth || d.field.Shape.Role == Truth && n.Kind == syntax.Bool && !strings.EqualFold(read, n.Value):
		report = d.warnf(MisreadScalar, n.Span, "Maestro reads `%s` as `%s`; quote it to keep it as written", source.Short(n.Value), source.Short(read))
		if d.field.Shape.Role == Truth {
			report.Message = "Maestro reads `" + n.Value + "` as `" + read + "`; write that"
			report.Fix("Write `"+read+"`", n.Span.Replace(read))
			return
		}
	default:
		return
	}
	report.Fix("Quote the value", n.Span.Replace(syntax.Quote(n.Value)))
}

// reprint returns a number or boolean as Maestro prints it, and false if it cannot read it.
func reprint(n *syntax.Node) (string, bool) {
	switch n.Kind {
	case syntax.Bool:
		return strconv.FormatBool(n.Bool()), true
	case syntax.Int:
		return n.Int().String(), true
	}
	value, ok := n.Float()
	return JavaDouble(value), ok
}

// JavaDouble is Java's Double.toString.
func JavaDouble(value float64) string {
	digits, exponent := strconv.FormatFloat(value, 'f', -1, 64), ""
	if size := math.Abs(value); value != 0 && (size < 1e-3 || size >= 1e7) {
		digits, exponent, _ = strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		exponent = "E" + strconv.Itoa(power)
	}
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits + exponent
}
