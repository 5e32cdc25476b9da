package script

import (
	"fmt"
	"strings"
	"time"

	"github.com/dop251/goja"
)

// console has the methods of Maestro's, which has no `table` or `trace`.
func (m *machine) console(log func(string)) *goja.Object {
	depth, counts, timers := 0, map[string]int{}, map[string]time.Time{}
	write := func(values []goja.Value, first ...string) {
		for _, value := range values {
			first = append(first, m.display(value))
		}
		if log != nil && m.ctx.Err() == nil {
			log(strings.Repeat("  ", min(depth, maxGroupDepth)) + strings.Join(first, " "))
		}
	}
	label := func(c goja.FunctionCall) string {
		if goja.IsUndefined(c.Argument(0)) {
			return "default"
		}
		return c.Argument(0).String()
	}
	rest := func(c goja.FunctionCall) []goja.Value { return c.Arguments[min(1, len(c.Arguments)):] }
	elapsed := func(name string, values []goja.Value) {
		if start, ok := timers[name]; ok {
			write(values, fmt.Sprintf("%s: %dms", name, time.Since(start).Milliseconds()))
		}
	}
	console := m.vm.NewObject()
	define := func(names string, do func(c goja.FunctionCall)) {
		for name := range strings.FieldsSeq(names) {
			must(console.Set(name, func(c goja.FunctionCall) goja.Value { do(c); return goja.Undefined() }))
		}
	}
	define("log info debug dir warn error", func(c goja.FunctionCall) { write(c.Arguments) })
	define("assert", func(c goja.FunctionCall) {
		if c.Argument(0).ToBoolean() {
			return
		} else if len(c.Arguments) > 1 {
			write(rest(c), "Assertion failed:")
		} else {
			write(nil, "Assertion failed")
		}
	})
	define("clear", func(goja.FunctionCall) {}) // a log is never cleared
	define("count", func(c goja.FunctionCall) {
		name := label(c)
		counts[name]++
		write(nil, fmt.Sprintf("%s: %d", name, counts[name]))
	})
	define("countReset", func(c goja.FunctionCall) { delete(counts, label(c)) })
	define("group groupCollapsed", func(c goja.FunctionCall) {
		if len(c.Arguments) > 0 {
			write(c.Arguments)
		}
		depth++
	})
	define("groupEnd", func(goja.FunctionCall) { depth = max(depth-1, 0) })
	define("time", func(c goja.FunctionCall) { timers[label(c)] = time.Now() })
	define("timeLog", func(c goja.FunctionCall) { elapsed(label(c), rest(c)) })
	define("timeEnd", func(c goja.FunctionCall) {
		elapsed(label(c), nil)
		delete(timers, label(c))
	})
	return console
}

// maxGroupDepth keeps a loop that never ends its groups from printing only spaces.
const maxGroupDepth = 16

// display spells out data, where JavaScript would say "[object Object]".
func (m *machine) display(value goja.Value) string {
	if object, ok := value.(*goja.Object); ok && isData(object) {
		if text, err := object.MarshalJSON(); err == nil {
			return string(text)
		}
	}
	return value.String()
}

func isData(object *goja.Object) bool {
	return object.ClassName() == "Object" || object.ClassName() == "Array"
}
