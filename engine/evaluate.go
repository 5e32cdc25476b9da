package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// eval gives a value of the current step.
func eval[T any](r *run, value flow.Value[T]) (T, error) {
	result, err := value.Eval(r.evaluate)
	return result, placed(err)
}

// evalOr gives fallback for a value that the flow leaves out.
func evalOr[T any](r *run, value flow.Value[T], fallback T) (T, error) {
	if !value.IsSet() {
		return fallback, nil
	}
	return eval(r, value)
}

// evaluate warns where a name that nobody set becomes the word "undefined" in a text.
func (r *run) evaluate(p *flow.Placeholder) (string, error) {
	text, err := r.vars.Evaluator(r.ctx)(p)
	if _, isSet := r.vars.variable(p.Path); text == "undefined" && p.Kind == flow.PathLookup && !isSet {
		r.warn(fmt.Sprintf("`%s` is not defined, so the text holds the word \"undefined\" (%s)", strings.TrimSpace(p.Code), p.Span))
	}
	return text, err
}

// truth tests a value, for which "undefined" is a fair answer.
func (r *run) truth(value flow.Value[string]) (text string, holds bool, err error) {
	text, err = value.Eval(r.vars.Evaluator(r.ctx))
	return text, truthy(text), placed(err)
}

// placed adds the place of the value at fault, which may be lines below its step's.
func placed(err error) error {
	if fault, ok := errors.AsType[*flow.EvalError](err); ok {
		return fmt.Errorf("%w (%s)", err, fault.Span)
	}
	return err
}

// entries evaluates a whole map before any of it is set, so no entry sees its siblings.
func (r *run) entries(list []flow.Entry[flow.Value[string]]) (map[string]string, error) {
	values := map[string]string{}
	for _, entry := range list {
		value, err := eval(r, entry.Value)
		if err != nil {
			return nil, err
		}
		values[entry.Name.Value] = value
	}
	return values, nil
}

// define opens a scope.
func (r *run) define(scope Scope) (err error) {
	scope.Defined, err = r.entries(scope.Env)
	if err == nil {
		r.vars.push(scope)
	}
	return err
}

func (r *run) defineHeader(f *flow.Flow) error {
	r.Secrets.AddAuthored(f)
	for _, entry := range f.Header.Env {
		name := entry.Name
		if slices.Contains(r.Given, name.Value) && !reads(entry.Value, name.Value) && !r.shadowed[name.Span] {
			r.shadowed[name.Span] = true
			r.vars.log(event.Warning, fmt.Sprintf("`-e %s` is shadowed: the header's `env` sets it too, and wins (%s)", name.Value, name.Span))
		}
	}
	return r.define(Scope{Name: "Header of " + f.Name(), Env: f.Header.Env, Flow: f})
}

func reads(value flow.Value[string], name string) bool {
	return value.IsSet() && slices.ContainsFunc(value.Template().Placeholders, func(p *flow.Placeholder) bool {
		if p.Program == nil {
			return false
		}
		accesses, _ := p.Program.Names()
		return slices.ContainsFunc(accesses, func(a js.Access) bool { return a.Path[0].Name == name })
	})
}

func (r *run) query(s *flow.Selector) (*selector.Query, error) {
	q, err := Query(s, r.evaluate)
	return q, placed(err)
}

// Query evaluates a selector, which may be nil.
func Query(s *flow.Selector, evaluate flow.Evaluator) (*selector.Query, error) {
	b := queryBuilder{evaluate: evaluate}
	q := b.query(s)
	return q, b.err
}

// queryBuilder keeps the first error, and evaluates nothing after it.
type queryBuilder struct {
	evaluate flow.Evaluator
	err      error
}

func (b *queryBuilder) query(s *flow.Selector) *selector.Query {
	if s == nil {
		return nil
	}
	q := &selector.Query{
		Text: field(b, s.Text), ID: field(b, s.ID), CSS: field(b, s.CSS), Index: field(b, s.Index),
		Width: size(s.Width), Height: size(s.Height), Tolerance: s.Tolerance.Value, Traits: s.Traits,
		Enabled: flag(s.Enabled), Selected: flag(s.Selected), Checked: flag(s.Checked), Focused: flag(s.Focused),
		Below: b.query(s.Below), Above: b.query(s.Above), LeftOf: b.query(s.LeftOf), RightOf: b.query(s.RightOf),
		ContainsChild: b.query(s.ContainsChild), ChildOf: b.query(s.ChildOf),
	}
	b.refuseEmpty(s, q)
	for _, descendant := range s.ContainsDescendants {
		if descendant != nil {
			q.ContainsDescendants = append(q.ContainsDescendants, b.query(descendant))
		}
	}
	return q
}

// refuseEmpty stops a selector that its variables have left empty, since that
// matches any element without a text or an id. Beside an id or a `css`, an empty
// text still says something: that the element shows none.
func (b *queryBuilder) refuseEmpty(s *flow.Selector, q *selector.Query) {
	names := []struct {
		authored flow.Value[string]
		value    *string
	}{{s.ID, q.ID}, {s.CSS, q.CSS}, {s.Text, q.Text}}
	if q.ID != nil || q.CSS != nil {
		names = names[:2]
	}
	for _, name := range names {
		if b.err == nil && name.value != nil && *name.value == "" && name.authored.Authored() != "" {
			b.err = fmt.Errorf("`%s` is empty, so the selector names no element", name.authored.Authored())
		}
	}
}

func field[T any](b *queryBuilder, value flow.Value[T]) *T {
	if !value.IsSet() || b.err != nil {
		return nil
	}
	result := new(T)
	*result, b.err = value.Eval(b.evaluate)
	return result
}

func size(value flow.Literal[int]) *int {
	if !value.IsSet() {
		return nil
	}
	return &value.Value
}

func flag(value flow.Literal[bool]) device.Flag {
	if !value.IsSet() {
		return device.Unknown
	}
	return device.FlagOf(value.Value)
}
