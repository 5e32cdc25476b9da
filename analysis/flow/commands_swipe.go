package flow

import (
	"strconv"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// SwipeArgs holds one of three forms: Start and End; Direction and From; or Direction alone.
type SwipeArgs struct {
	Start, End Literal[Point]
	// Direction is the finger's: "UP", "DOWN", "LEFT" or "RIGHT".
	Direction                       Literal[string]
	From                            *Selector
	Duration, WaitToSettleTimeoutMs Literal[int]
}

var Swipe = define(Spec{
	Name: "swipe", Since: "1.0.0", Doc: "Drags a finger in a direction, from an element, or between two points.",
	Example: "- swipe:\n    direction: LEFT", mistaken: []string{"drag"},
}, swipeCodec())

// swipeCodec picks the form by the keys present, as Maestro does. Only the
// element form is read strictly.
func swipeCodec() codec[SwipeArgs] {
	type A = SwipeArgs
	form := func(from, settle, optional field[A]) *object[A] {
		return newObject(
			opt("direction", swipeDirection, func(a *A) *Literal[string] { return &a.Direction }, "The way the finger moves, all in upper or all in lower case.").notNull(),
			from,
			opt("start", swipePoint, func(a *A) *Literal[Point] { return &a.Start }, "Where the finger goes down, as `x,y` or `x%,y%`.").notNull(),
			opt("end", swipePoint, func(a *A) *Literal[Point] { return &a.End }, "Where the finger lifts.").notNull(),
			opt("duration", swipeDuration, func(a *A) *Literal[int] { return &a.Duration }, "How long the swipe takes, in milliseconds.").or("400").notNull(),
			settle, label[A](text), optional,
		).check(checkSwipe)
	}
	settle := func(value codec[Literal[int]]) field[A] {
		return opt("waitToSettleTimeoutMs", value, func(a *A) *Literal[int] { return &a.WaitToSettleTimeoutMs }, settleDoc)
	}
	element := form(
		opt("from", swipeSelector.pointer(), func(a *A) **Selector { return &a.From }, "The element to start from. It needs a `direction`.").notNull(),
		settle(integer), optional[A](boolean),
	)
	other := form(
		unused[A]("from", anything, "").ignored("a swipe with `start` and `end` runs between those points"),
		settle(lenient(Integer, "a whole number", func(n *syntax.Node) (int, bool) {
			value, ok := digits(n)
			return value, ok && value == int(int32(value))
		})),
		optional[A](lenient(Boolean, "`true` or `false`", func(n *syntax.Node) (bool, bool) {
			isTrue := strings.EqualFold(n.Value, "true")
			return isTrue || n.Kind == syntax.Bool && n.Bool(), isTrue || n.Kind == syntax.Bool || strings.EqualFold(n.Value, "false")
		})),
	).open()

	return codec[A]{element.shape, func(d *decoder, n *syntax.Node) A {
		_, from := n.Pair("from")
		_, start := n.Pair("start")
		_, end := n.Pair("end")
		if from && !start && !end {
			return element.read(d, n)
		}
		return other.read(d, n)
	}}
}

var swipeDirection = choices{
	values: []string{"UP", "DOWN", "LEFT", "RIGHT"},
	same:   func(text string, _ int, value string) bool { return text == value || text == strings.ToLower(value) },
}.codec()

var swipeDuration = codec[Literal[int]]{integer.shape, func(d *decoder, n *syntax.Node) Literal[int] {
	value, ok := digits(n)
	if !ok {
		d.wrongType(n, "a whole number of milliseconds")
		return Literal[int]{}
	}
	return Literal[int]{n.Span, value}
}}

// digits reads an integer, or a string that holds exactly one.
func digits(n *syntax.Node) (int, bool) {
	if n.Kind == syntax.Int {
		return int(n.Int().Int64()), n.Int().IsInt64()
	}
	value, err := strconv.Atoi(n.Value)
	return value, err == nil
}

var swipePoint = codec[Literal[Point]]{&Shape{Kind: Text}, func(d *decoder, n *syntax.Node) Literal[Point] {
	if !n.IsScalar() || strings.Contains(n.Value, "${") {
		d.wrongType(n, `a point such as "50%, 80%"`)
		return Literal[Point]{}
	}
	p, err := parsePoint(n.Value)
	if err != nil {
		d.errorf(InvalidValue, n.Span, "in `%s`, `%s` %v", d.subject, source.Short(n.Value), err)
		return Literal[Point]{}
	}
	return Literal[Point]{n.Span, p}
}}

func checkSwipe(d *decoder, a *SwipeArgs, n *syntax.Node) {
	d.inheritOptional(a.From)
	direction, hasDirection := n.Pair("direction")
	_, hasStart := n.Pair("start")
	_, hasEnd := n.Pair("end")
	switch {
	case (hasStart || hasEnd) && hasDirection:
		d.errorf(ConflictingKeys, direction.Key.Span, "a swipe takes `direction`, or `start` and `end`, but not both")
	case hasStart != hasEnd:
		d.errorf(MissingKey, d.head(), "a swipe between points needs both `start` and `end`")
	case a.Start.IsSet() && a.End.IsSet() && a.Start.Value.Percent != a.End.Value.Percent:
		d.errorf(InvalidValue, a.End.Span, "`start` and `end` must both be percentages, or both be pixels")
	case !hasStart && !hasDirection && has(n, "from"):
		d.errorf(MissingKey, d.head(), "a swipe `from` an element needs a `direction`: `UP`, `DOWN`, `LEFT` or `RIGHT`")
	case !hasStart && !hasDirection:
		d.errorf(MissingKey, d.head(), "`swipe` needs a `direction`, or `start` and `end`")
	}
}
