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
		return m.vm.ToValue(func(arguments ...any) goja.Value {
			value, err := faker.Call(provider, name, arguments)
			if err != nil {
				m.throw("TypeError", err)
			}
			return m.fakeValue(value)
		})
	}))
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
