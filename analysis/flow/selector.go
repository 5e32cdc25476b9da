package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Selector picks an element. Relations are nil when absent.
type Selector struct {
	Span                                source.Span
	Text, ID, CSS                       Value[string]
	Index                               Value[int]
	Width, Height, Tolerance            Literal[int]
	Enabled, Selected, Checked, Focused Literal[bool]
	// Traits holds "text", "square" and "long-text".
	Traits                                                []string
	Below, Above, LeftOf, RightOf, ContainsChild, ChildOf *Selector
	ContainsDescendants                                   []*Selector

	Optional Literal[bool]
	Label    Value[string]

	// Point is set only for taps and `swipe.from`, and the rest only for taps.
	Point                                Value[Point]
	Repeat, Delay, WaitToSettleTimeoutMs Literal[int]
	RetryTapIfNoChange, WaitUntilVisible Literal[bool]
}

// HasCriteria is false for a selector that says nothing about an element, as in a tap on a point.
func (s *Selector) HasCriteria() bool {
	return slices.Contains([]bool{
		s.Text.IsSet(), s.ID.IsSet(), s.CSS.IsSet(), s.Index.IsSet(), s.Width.IsSet(), s.Height.IsSet(),
		s.Enabled.IsSet(), s.Selected.IsSet(), s.Checked.IsSet(), s.Focused.IsSet(), s.Traits != nil,
		s.Below != nil, s.Above != nil, s.LeftOf != nil, s.RightOf != nil,
		s.ContainsChild != nil, s.ChildOf != nil, s.ContainsDescendants != nil,
	}, true)
}

// Every field parses in every selector, but each use gives meaning to its own.
var (
	selector      = newSelector(nil)
	swipeSelector = newSelector(selector, "point")
	tapSelector   = newSelector(selector, "point", "repeat", "delay", "retryTapIfNoChange", "waitUntilVisible", "waitToSettleTimeoutMs").check(checkTapPoint)
)

// newSelector builds a selector that reads the extra fields too, and whose relations are inner ones.
func newSelector(inner *object[Selector], extra ...string) *object[Selector] {
	type S = Selector
	o := newObject[S]().advise(map[string]string{
		"timeout": "to wait longer, use `extendedWaitUntil` with `visible` and `timeout`",
		"xpath":   "Maestro has no XPath; use `id`, `text`, a relation such as `below`, or `css` on the web",
		"start":   swipeAdvice,
		"end":     swipeAdvice,
		"x":       pointAdvice,
		"y":       pointAdvice,
		"when":    "put the step in a `runFlow` that has `when` and `commands`",
	})
	if inner == nil {
		inner, o.shape.Name = o, "selector"
	}
	related := inner.pointer()
	o.add(
		opt("text", text.as(TextPattern), func(s *S) *Value[string] { return &s.Text }, "The element's whole text, hint or accessibility label, or a pattern for it. Case is ignored.").reads(reprinted),
		opt("id", text.as(IDPattern), func(s *S) *Value[string] { return &s.ID }, "The element's identifier, or a pattern for it.").reads(reprinted),
		opt("css", text, func(s *S) *Value[string] { return &s.CSS }, "A CSS selector. Web only.").reads(reprinted),
		opt("index", index, func(s *S) *Value[int] { return &s.Index }, "Which of several matches, from 0, top to bottom. A negative one counts from the end."),
		opt("enabled", boolean, func(s *S) *Literal[bool] { return &s.Enabled }, "Whether the element is enabled."),
		opt("checked", boolean, func(s *S) *Literal[bool] { return &s.Checked }, "Whether the element is checked."),
		opt("focused", boolean, func(s *S) *Literal[bool] { return &s.Focused }, "Whether the element has the focus."),
		opt("selected", boolean, func(s *S) *Literal[bool] { return &s.Selected }, "Whether the element is selected."),
		opt("below", related, func(s *S) **S { return &s.Below }, "The element starts lower than this one."),
		opt("above", related, func(s *S) **S { return &s.Above }, "The element starts higher than this one."),
		opt("leftOf", related, func(s *S) **S { return &s.LeftOf }, "The element starts to the left of this one."),
		opt("rightOf", related, func(s *S) **S { return &s.RightOf }, "The element starts to the right of this one."),
		opt("childOf", related, func(s *S) **S { return &s.ChildOf }, "The element lies inside the first match of this one."),
		opt("containsChild", related, func(s *S) **S { return &s.ContainsChild }, "A direct child of the element matches this."),
		opt("containsDescendants", listOf(related), func(s *S) *[]*S { return &s.ContainsDescendants }, "Each of these matches something inside the element."),
		opt("width", integer, func(s *S) *Literal[int] { return &s.Width }, "The element's width."),
		opt("height", integer, func(s *S) *Literal[int] { return &s.Height }, "The element's height."),
		opt("tolerance", integer, func(s *S) *Literal[int] { return &s.Tolerance }, "How far `width` and `height` may be off.").or("0"),
		opt("traits", traits, func(s *S) *[]string { return &s.Traits }, "Any of `text`, `square` and `long-text`, with single spaces between."),
	)
	for _, f := range []field[S]{
		opt("point", point, func(s *S) *Value[Point] { return &s.Point }, "Where to touch, as `x,y` or `x%,y%`: within the element, or else on the screen."),
		opt("repeat", integer, func(s *S) *Literal[int] { return &s.Repeat }, "How many times to tap.").or("1"),
		opt("delay", integer, func(s *S) *Literal[int] { return &s.Delay }, "Milliseconds between repeated taps.").or("100"),
		opt("retryTapIfNoChange", boolean, func(s *S) *Literal[bool] { return &s.RetryTapIfNoChange }, "Taps once more if the screen did not change.").or("false"),
		opt("waitUntilVisible", boolean, func(s *S) *Literal[bool] { return &s.WaitUntilVisible }, "If the tap changed nothing and the element is covered, waits and taps again.").or("false"),
		opt("waitToSettleTimeoutMs", integer, func(s *S) *Literal[int] { return &s.WaitToSettleTimeoutMs }, settleDoc),
	} {
		if f.Name == "point" && !slices.Contains(extra, f.Name) {
			f = unused[S](f.Name, word, f.Doc)
		}
		if !slices.Contains(extra, f.Name) {
			f = f.ignored("only taps read it")
		}
		o.add(f)
	}
	return o.add(
		opt("label", text, func(s *S) *Value[string] { return &s.Label }, "A name for the step in the output and in reports.").reads(reprinted),
		opt("optional", boolean, func(s *S) *Literal[bool] { return &s.Optional }, "A miss only warns, and the flow goes on.").or("false"),
	).short(reprinted).check(func(_ *decoder, s *S, n *syntax.Node) { s.Span = n.Span })
}

// index reads an unquoted integer by YAML's rules, in which `010` is 8.
var index = codec[Value[int]]{count.shape, func(d *decoder, n *syntax.Node) Value[int] {
	if n.Kind == syntax.Int {
		decimal := *n
		decimal.Value = n.Int().String()
		n = &decimal
	}
	return count.read(d, n)
}}

const pointAdvice = "a tap takes a place as `point: 120, 300`"

const swipeAdvice = "only `swipe` takes it, and since 2.11 Maestro rejects it in a selector"

const settleDoc = "The longest wait, in milliseconds, for the screen to settle afterwards."

var traitNames = []string{"text", "square", "long-text"}

var traits = codec[[]string]{&Shape{Kind: Text, Values: traitNames}, func(d *decoder, n *syntax.Node) []string {
	written := word.read(d, n)
	list := strings.Split(strings.ReplaceAll(strings.ToLower(written.Value), "_", "-"), " ")
	if written.IsSet() && slices.ContainsFunc(list, func(trait string) bool { return !slices.Contains(traitNames, trait) }) {
		d.errorf(InvalidValue, n.Span, "`traits` takes %s, with single spaces between", names(traitNames, "and"))
	}
	return list
}}

func checkTapPoint(d *decoder, s *Selector, _ *syntax.Node) {
	if t := s.Point.Template(); t != nil && !t.isConstant() && s.HasCriteria() {
		d.errorf(InvalidValue, t.Span, "Maestro does not evaluate `${...}` in the `point` of a tap on an element; write the numbers")
	}
}

// own makes a selector a command's whole value, so that its label and flag are the step's.
func own(o *object[Selector]) codec[Selector] {
	return codec[Selector]{o.shape, func(d *decoder, n *syntax.Node) Selector {
		s := o.read(d, n)
		d.step.Label = s.Label
		d.inheritOptional(&s)
		return s
	}}
}

// inheritOptional makes the step optional if its main selector is.
func (d *decoder) inheritOptional(main *Selector) {
	d.step.Optional = d.step.Optional || main != nil && main.Optional.Value
}

// Condition is a `when` or a `while`. All of its parts must hold.
type Condition struct {
	Span source.Span
	// Platform is "android", "ios" or "web".
	Platform            Literal[string]
	True                Value[string]
	Visible, NotVisible *Selector
	Label               Literal[string]
}

var condition = func() codec[*Condition] {
	type C = Condition
	platform := choices{values: []string{"Android", "iOS", "Web"}, same: enumerated}.codec()
	o := newObject(
		opt("visible", selector.pointer(), func(c *C) **Selector { return &c.Visible }, "An element that must be on the screen."),
		opt("notVisible", selector.pointer(), func(c *C) **Selector { return &c.NotVisible }, "An element that must not be on the screen."),
		opt("platform", platform, func(c *C) *Literal[string] { return &c.Platform }, "The platform that the flow must be running on."),
		opt("true", text.as(Truth), func(c *C) *Value[string] { return &c.True }, "A value that must be true: anything but blank, `false`, `undefined`, `null` or zero."),
		opt("label", word, func(c *C) *Literal[string] { return &c.Label }, "A name for the condition in the output."),
		unused[C]("optional", boolean, "").ignored("a condition never fails a step"),
	).check(func(_ *decoder, c *C, n *syntax.Node) {
		c.Span, c.Platform.Value = n.Span, strings.ToLower(c.Platform.Value)
	})
	o.shape.Name = "condition"
	return o.pointer()
}()
