package script

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/dop251/goja"
)

// maxCallDepth is low because the interpreter unwinds calls made by built-ins in quadratic time.
const maxCallDepth = 1200

// strict is off although Maestro's is on: its scripts can assign to names they
// never declared, and this interpreter's strict mode would refuse that.
const strict = false

var (
	//go:embed locale.js
	localeSource string
	//go:embed prelude.js
	preludeSource string
)

var prelude = sync.OnceValue(func() *goja.Program { return goja.MustCompile("prelude", localeSource+preludeSource, strict) })

// machine is the interpreter and what the running code can see.
type machine struct {
	vm           *goja.Runtime
	maestro      *goja.Object
	eval, hasOwn goja.Callable
	scripts      map[string]*compiled // by path

	ctx        context.Context
	variables  map[string]string
	dir        string // of the running script
	rejections []rejection
}

func newMachine(options Options) *machine {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	vm.SetParserOptions(noSourceMaps)
	m := &machine{vm: vm, maestro: vm.NewObject(), scripts: map[string]*compiled{}}
	vm.SetPromiseRejectionTracker(m.trackRejection)
	must(m.maestro.Set("platform", options.Platform))
	global := vm.GlobalObject()
	m.limitJSONDepth()
	helpers, err := vm.RunProgram(prelude())
	must(err)
	member := helpers.ToObject(vm).Get
	m.eval, _ = goja.AssertFunction(member("evaluate"))
	m.hasOwn, _ = goja.AssertFunction(member("hasOwn"))
	for name, value := range map[string]goja.Value{
		"output": vm.NewObject(), "maestro": m.maestro, "http": m.http(), "faker": m.faker(),
		"console": m.console(options.Log), "json": member("json"), "relativePoint": member("relativePoint"),
	} {
		// Not enumerable, which is how enter tells them from a script's strays.
		must(global.DefineDataProperty(name, value, goja.FLAG_TRUE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
	inherited := global.Prototype()
	must(global.SetPrototype(vm.NewDynamicObject(anyName(func(name string) goja.Value {
		if text, ok := m.variables[name]; ok {
			return vm.ToValue(text)
		} else if value := inherited.Get(name); value != nil {
			return value
		}
		return goja.Undefined()
	}))))
	return m
}

// limitJSONDepth keeps a reply that nests without end from overflowing the stack, which would end the process.
func (m *machine) limitJSONDepth() {
	object := m.vm.Get("JSON").ToObject(m.vm)
	parse, _ := goja.AssertFunction(object.Get("parse"))
	must(object.Set("parse", func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).ToString()
		if err := json.Unmarshal([]byte(text.String()), new(json.RawMessage)); err != nil && strings.Contains(err.Error(), "exceeded max depth") {
			m.throw(errors.New("the JSON nests deeper than the limit of 10000"))
		}
		value, err := parse(call.This, text, call.Argument(1))
		if err != nil {
			panic(err)
		}
		return value
	}))
}

// must is for calls on fresh objects, which cannot fail.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// anyName is a read-only object that has every property.
type anyName func(name string) goja.Value

func (get anyName) Get(name string) goja.Value { return get(name) }
func (anyName) Has(string) bool                { return true }
func (anyName) Set(string, goja.Value) bool    { return false }
func (anyName) Delete(string) bool             { return false }
func (anyName) Keys() []string                 { return nil }

// enter removes the globals that earlier code made, as Maestro does.
func (m *machine) enter(variables map[string]string, dir string) {
	m.variables, m.dir, m.rejections = variables, dir, nil
	global := m.vm.GlobalObject()
	for _, name := range global.Keys() {
		_ = global.Delete(name) // one that a script made permanent stays
	}
}

func (m *machine) setCopiedText(text string) {
	// Defining runs no setter, and fails only if a script froze the object.
	_ = m.maestro.DefineDataProperty("copiedText", m.vm.ToValue(text), goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
}

// member is nil unless value has the property itself, so that `output.constructor` is unknown.
func (m *machine) member(value goja.Value, name string) goja.Value {
	if own, err := m.hasOwn(goja.Undefined(), value, m.vm.ToValue(name)); err != nil || !own.ToBoolean() {
		return nil
	}
	return value.ToObject(m.vm).Get(name)
}

// throw raises an Error that a script can catch.
func (m *machine) throw(err error) {
	thrown := m.vm.NewGoError(err)
	must(thrown.Set("name", "Error"))
	panic(thrown)
}

func (m *machine) console(log func(string)) *goja.Object {
	console := m.vm.NewObject()
	for _, level := range []string{"log", "info", "debug", "warn", "error"} {
		must(console.Set(level, func(call goja.FunctionCall) goja.Value {
			words := make([]string, len(call.Arguments))
			for i, argument := range call.Arguments {
				words[i] = m.display(argument)
			}
			if log != nil && m.ctx.Err() == nil {
				log(strings.Join(words, " "))
			}
			return goja.Undefined()
		}))
	}
	return console
}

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
