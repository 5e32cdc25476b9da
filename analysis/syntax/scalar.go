package syntax

import (
	"math/big"
	"strconv"
	"strings"
	"unicode"

	"maestro-tools/analysis/lazy"
)

var (
	typingTags = map[string]bool{"!!int": true, "!!float": true, "!!bool": true, "!!null": true}

	words = map[string]Kind{
		"": Null, "~": Null, "null": Null, "Null": Null, "NULL": Null,
		"true": Bool, "True": Bool, "TRUE": Bool, "false": Bool, "False": Bool, "FALSE": Bool,
		"yes": Bool, "Yes": Bool, "YES": Bool, "no": Bool, "No": Bool, "NO": Bool,
		"on": Bool, "On": Bool, "ON": Bool, "off": Bool, "Off": Bool, "OFF": Bool,
	}
	integer = lazy.Regexp(`^[-+]?(0b_*[01][01_]*|0_*[0-7][0-7_]*|0|[1-9][\d_]*|0x_*[[:xdigit:]][[:xdigit:]_]*)$`)
	float   = lazy.Regexp(`^([-+]?((\d[\d_]*\.[\d_]*|\.[\d_]+)([eE][-+]?\d+)?|\d[\d_]*[eE][-+]?\d+|\.(inf|Inf|INF))|\.(nan|NaN|NAN))$`)
)

// longestNumber is Maestro's limit too. It keeps conversions cheap.
const longestNumber = 1000

// plainKind types an unquoted scalar.
func plainKind(text string) Kind {
	if kind, ok := words[text]; ok {
		return kind
	}
	switch {
	case !strings.Contains("+-.0123456789", text[:1]) || len(text) > longestNumber:
		return String
	case integer().MatchString(text):
		return Int
	case float().MatchString(text):
		return Float
	}
	return String
}

// Bool is the value of a Bool node.
func (n *Node) Bool() bool {
	word := strings.ToLower(n.Value)
	return word == "true" || word == "yes" || word == "on"
}

// Int is the value of an Int node.
func (n *Node) Int() *big.Int {
	value, _ := new(big.Int).SetString(strings.ReplaceAll(n.Value, "_", ""), 0)
	return value
}

// Float is the value of a Float node. It is false for `.inf` and `.nan`,
// which Maestro cannot read.
func (n *Node) Float() (float64, bool) {
	value, err := strconv.ParseFloat(strings.ReplaceAll(n.Value, "_", ""), 64)
	return value, err == nil
}

// Scalar writes text so that Maestro reads it back as the same string, in a
// block or between brackets, with quotes only where they are needed.
func Scalar(text string) string {
	if text != "" && plainKind(text) == String && text == strings.TrimSpace(text) && !hasUnprintable(text) &&
		!strings.ContainsAny(text[:1], "-?!&*|>'\"%@`") && !strings.ContainsAny(text, ":#,[]{}?") {
		return text
	}
	return Quote(text)
}

// Quote writes text as a quoted scalar, in single quotes if that saves escapes.
func Quote(text string) string {
	if strings.ContainsAny(text, `"\`) && !hasUnprintable(text) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.QuoteToGraphic(text)
}

func hasUnprintable(text string) bool {
	return strings.IndexFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) >= 0
}

// Replace returns the source of a scalar that holds text, quoted as n is.
func (n *Node) Replace(text string) string {
	switch {
	case n.Style == DoubleQuoted:
		return strconv.QuoteToGraphic(text)
	case n.Style == SingleQuoted && !hasUnprintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return Scalar(text)
}
