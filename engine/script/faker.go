package script

import (
	"time"

	"github.com/dop251/goja"

	"maestro-tools/engine/script/faker"
)

// faker has the shape of Datafaker's: `faker.name().firstName()`.
func (m *machine) faker(provider string) *goja.Object {
	return m.vm.NewDynamicObject(anyName(func(name string) goja.Value {
		if name == "toJSON" || name == "toString" || name == "valueOf" {
			return m.vm.ToValue(func() string { return "[faker]" })
		} else if name == "then" {
			return nil // or `await` would take it for a promise
		}
		return m.vm.ToValue(func(call goja.FunctionCall) goja.Value {
			var arguments []any
			for _, argument := range call.Arguments {
				arguments = append(arguments, m.fakerArgument(argument))
			}
			value, err := faker.Call(provider, name, arguments)
			if err != nil {
				m.throw("TypeError", err)
			}
			return m.fakeValue(value)
		})
	}))
}

// fakerArgument does not copy objects, since `option` must give back the one that it was given.
func (m *machine) fakerArgument(value goja.Value) any {
	object, isObject := value.(*goja.Object)
	if !isObject {
		return value.Export()
	} else if object.ClassName() != "Array" {
		return object
	}
	items := []any{}
	m.vm.ForOf(object, func(item goja.Value) bool {
		items = append(items, item)
		return true
	})
	return items
}

func (m *machine) fakeValue(value any) goja.Value {
	switch value := value.(type) {
	case faker.Provider:
		return m.faker(string(value))
	case time.Time:
		return m.construct("Date", value.UnixMilli())
	case []any:
		return m.vm.NewArray(value...)
	}
	return m.vm.ToValue(value)
}
