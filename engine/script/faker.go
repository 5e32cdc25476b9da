package script

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

// faker has the shape of Datafaker's: `faker.name().firstName()`.
func (m *machine) faker() *goja.Object {
	return m.methods(func(name string, args arguments) any {
		if name == "expression" {
			return m.fakeExpression(args.text(0))
		} else if generate := templates[name]; generate != nil {
			return generate(args.text(0))
		}
		m.provider(name)
		return m.methods(func(method string, args arguments) any { return m.fake(name, method, args) })
	})
}

// methods is an object on which any method can be called.
func (m *machine) methods(call func(name string, args arguments) any) *goja.Object {
	return m.vm.NewDynamicObject(anyName(func(name string) goja.Value {
		if name == "toJSON" || name == "toString" || name == "valueOf" {
			return m.vm.ToValue(func() string { return "[faker]" })
		}
		return m.vm.ToValue(func(c goja.FunctionCall) goja.Value { return m.vm.ToValue(call(name, c.Arguments)) })
	}))
}

func (m *machine) provider(name string) provider {
	return pick(m, providers, name, "faker", "provider")
}

func (m *machine) fake(provider, method string, args arguments) any {
	return pick(m, m.provider(provider), method, "faker."+provider+"()", "method")(args)
}

// pick takes `Name.first_name` for `name.firstName`, as Datafaker's expressions do.
func pick[T any](m *machine, table map[string]T, name, owner, kind string) (found T) {
	for known, value := range table {
		if strings.EqualFold(known, strings.ReplaceAll(name, "_", "")) {
			return value
		}
	}
	m.throw(fmt.Errorf("%s has no %s `%s` here; it has %s", owner, kind, name, strings.Join(slices.Sorted(maps.Keys(table)), ", ")))
	return found
}

var (
	directive = regexp.MustCompile(`#\{([\w.]+)((?:[\s,]*'[^']*')*)\s*\}`)
	quoted    = regexp.MustCompile(`'([^']*)'`)
)

// fakeExpression fills in each `#{provider.method 'argument'}`.
func (m *machine) fakeExpression(text string) string {
	return directive.ReplaceAllStringFunc(text, func(found string) string {
		parts := directive.FindStringSubmatch(found)
		var args arguments
		for _, argument := range quoted.FindAllStringSubmatch(parts[2], -1) {
			args = append(args, m.vm.ToValue(argument[1]))
		}
		if generate := templates[parts[1]]; generate != nil {
			return generate(args.text(0))
		}
		provider, method, _ := strings.Cut(parts[1], ".")
		return fmt.Sprint(m.fake(provider, method, args))
	})
}

type arguments []goja.Value

func (a arguments) text(i int) string {
	if i >= len(a) {
		return ""
	}
	return a[i].String()
}

func (a arguments) number(i, fallback int) int {
	if i >= len(a) {
		return fallback
	}
	return int(a[i].ToInteger())
}

// maxFakeCount keeps a slip from filling the memory.
const maxFakeCount = 1 << 20

func (a arguments) count(i, fallback int) int {
	return min(max(a.number(i, fallback), 1), maxFakeCount)
}
