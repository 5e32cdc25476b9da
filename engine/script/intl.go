package script

import (
	"errors"
	"math"
	"time"

	"github.com/dop251/goja"

	"maestro-tools/engine/script/intl"
)

// intl is what intl.js calls.
func (m *machine) intl() map[string]any {
	return map[string]any{
		"dates": func(tag string, options intl.Options, use intl.Use) map[string]any {
			f, err := intl.NewDateFormat(tag, options, use)
			m.checkIntl(err)
			return formatter(m, f.Resolved, func(ms float64) ([]intl.Part, error) {
				if math.IsNaN(ms) {
					return nil, errors.New("the date is not valid")
				}
				return f.Parts(time.UnixMilli(int64(ms)))
			})
		},
		"numbers": func(tag string, options intl.Options) map[string]any {
			f, err := intl.NewNumberFormat(tag, options)
			m.checkIntl(err)
			return formatter(m, f.Resolved, f.Parts)
		},
		"compare": func(tag string, options intl.Options, a, b string) int {
			order, err := intl.Compare(tag, options, a, b)
			m.checkIntl(err)
			return order
		},
		"changeCase": func(tag, text string, upper bool) string {
			changed, err := intl.ChangeCase(tag, text, upper)
			m.checkIntl(err)
			return changed
		},
	}
}

func formatter[T any](m *machine, resolved []intl.Setting, write func(T) ([]intl.Part, error)) map[string]any {
	parts := func(value T) []intl.Part {
		parts, err := write(value)
		m.checkIntl(err)
		return parts
	}
	return map[string]any{
		"text": func(value T) string { return intl.Join(parts(value)) },
		"parts": func(value T) *goja.Object {
			var list []any
			for _, part := range parts(value) {
				list = append(list, m.record([]intl.Setting{{Name: "type", Value: part.Type}, {Name: "value", Value: part.Value}}))
			}
			return m.vm.NewArray(list...)
		},
		"resolved": func() *goja.Object { return m.record(resolved) },
	}
}

// record is a plain object with its keys in order.
func (m *machine) record(members []intl.Setting) *goja.Object {
	object := m.vm.NewObject()
	for _, member := range members {
		must(object.Set(member.Name, member.Value))
	}
	return object
}

func (m *machine) checkIntl(err error) {
	if _, ok := errors.AsType[intl.TypeError](err); ok {
		m.throw("TypeError", err)
	} else if err != nil {
		m.throw("RangeError", err)
	}
}
