package script

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/dop251/goja"
)

// maxCallDepth is low because the interpreter unwinds calls made by built-ins in quadratic time.
const maxCallDepth = 1200

// strict is on in Maestro.
const strict = true

var (
	//go:embed builtins.js
	builtinsSource string
	//go:embed intl.js
	intlSource string
	//go:embed prelude.js
	preludeSource string

	builtinsProgram = sync.OnceValue(func() *goja.Program { return goja.MustCompile("builtins", builtinsSource, strict) })
	intlProgram     = sync.OnceValue(func() *goja.Program { return goja.MustCompile("intl", intlSource, strict) })
	prelude         = sync.OnceValue(func() *goja.Program { return goja.MustCompile("prelude", preludeSource, strict) })
)

// machine is the interpreter and what the running code can see.
type machine struct {
	vm              *goja.Runtime
	global, maestro *goja.Object
	eval, hasOwn    goja.Callable
	scripts         map[string]*compiled // by path

	ctx        context.Context
	variables  map[string]string
	dir        string // of the running script
	rejections []rejection
}

func newMachine(options Options) *machine {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	vm.SetParserOptions(noSourceMaps)
	m := &machine{vm: vm, global: vm.GlobalObject(), maestro: vm.NewObject(), scripts: map[string]*compiled{}}
	vm.SetPromiseRejectionTracker(m.trackRejection)
	must(m.maestro.Set("platform", options.Platform))
	global := m.global
	m.limitJSONDepth()
	m.install(builtinsProgram(), m.builtins())
	m.install(intlProgram(), m.intl())
	helpers, err := vm.RunProgram(prelude())
	must(err)
	member := helpers.ToObject(vm).Get
	m.eval, _ = goja.AssertFunction(member("evaluate"))
	m.hasOwn, _ = goja.AssertFunction(member("hasOwn"))
	console := m.console(options.Log)
	for name, value := range map[string]goja.Value{
		"output": vm.NewObject(), "maestro": m.maestro, "http": m.http(), "faker": m.faker(""),
		"console": console, "print": console.Get("log"), "json": member("json"), "relativePoint": member("relativePoint"),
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
	vm.SetGlobalObject(vm.NewDynamicObject(openScope{global}))
	return m
}

// install calls the function that a program holds, with the Go side that it needs.
func (m *machine) install(program *goja.Program, native any) {
	value, err := m.vm.RunProgram(program)
	must(err)
	function, _ := goja.AssertFunction(value)
	_, err = function(goja.Undefined(), m.vm.ToValue(native))
	must(err)
}

// builtins is what builtins.js calls.
func (m *machine) builtins() map[string]any {
	return map[string]any{
		"mendSource":    m.mendSource,
		"unmendPattern": unmendPattern,
		"toWall":        func(ms float64) float64 { return toWall(ms, time.Local) },
		"fromWall":      func(wall float64) float64 { return fromWall(wall, time.Local) },
		"isoDate": func(text string) string {
			iso, err := isoDate(text)
			if err != nil {
				m.throw("RangeError", err)
			}
			return iso
		},
	}
}

// openScope stands before the global object, and claims to have every name. So strict code
// may assign to a name that it never declared, as in Maestro.
type openScope struct{ global *goja.Object }

func (s openScope) Get(name string) goja.Value             { return s.global.Get(name) }
func (s openScope) Has(string) bool                        { return true }
func (s openScope) Set(name string, value goja.Value) bool { return s.global.Set(name, value) == nil }
func (s openScope) Delete(name string) bool                { return s.global.Delete(name) == nil }
func (s openScope) Keys() []string                         { return s.global.Keys() }

// limitJSONDepth keeps a reply that nests without end from overflowing the stack, which would end the process.
func (m *machine) limitJSONDepth() {
	object := m.vm.Get("JSON").ToObject(m.vm)
	parse, _ := goja.AssertFunction(object.Get("parse"))
	limited := m.vm.ToValue(func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).ToString()
		if err := json.Unmarshal([]byte(text.String()), new(json.RawMessage)); err != nil && strings.Contains(err.Error(), "exceeded max depth") {
			m.throw("Error", errors.New("the JSON nests deeper than the limit of 10000"))
		}
		value, err := parse(call.This, text, call.Argument(1))
		if err != nil {
			panic(err)
		}
		return value
	}).ToObject(m.vm)
	for _, name := range []string{"name", "length"} {
		must(limited.DefineDataProperty(name, object.Get("parse").ToObject(m.vm).Get(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	must(object.Set("parse", limited))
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
	for _, name := range m.global.Keys() {
		_ = m.global.Delete(name) // one that a script made permanent stays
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

// throw raises an error of some class, such as "TypeError", that a script can catch.
func (m *machine) throw(class string, err error) { panic(m.construct(class, err.Error())) }

func (m *machine) construct(class string, argument any) *goja.Object {
	object, err := m.vm.New(m.global.Get(class), m.vm.ToValue(argument))
	if err != nil {
		panic(err)
	}
	return object
}
