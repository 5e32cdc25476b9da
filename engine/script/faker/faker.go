// Package faker has Datafaker's common providers, under its names and with its
// overloads. The words come from gofakeit. A call that fits no overload is an error.
package faker

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
)

// Provider is the value of a call such as `faker.name()`.
type Provider string

// methods holds, for each name, a function or its overloads.
type methods map[string]any

// overloads are tried in order.
type overloads []any

func (m methods) overloads(name string) overloads {
	if list, ok := m[name].(overloads); ok || m[name] == nil {
		return list
	}
	return overloads{m[name]}
}

// Names lists what can be called, as "provider" and "provider.method".
func Names() []string {
	var names []string
	for provider, methods := range providers() {
		if provider != "" {
			names = append(names, provider)
		}
		for method := range methods {
			names = append(names, strings.TrimPrefix(provider+"."+method, "."))
		}
	}
	slices.Sort(names)
	return names
}

// Call calls a method of a provider, or of `faker` itself if provider is empty.
func Call(provider, method string, arguments []any) (any, error) {
	if provider == "" && method != "" && providers()[method] != nil {
		if len(arguments) > 0 {
			return nil, fmt.Errorf("faker.%s() takes no arguments", method)
		}
		return Provider(method), nil
	}
	return call(provider, method, arguments, fromScript)
}

// converter turns an argument into a parameter's type, if it can.
type converter func(argument any, to reflect.Type) (any, bool)

func call(provider, method string, arguments []any, convert converter) (result any, err error) {
	owner, known := "faker."+provider+"()", providers()[provider]
	if known[method] == nil && provider == "" {
		return nil, fmt.Errorf("faker has no provider `%s` here; it has %s", method, strings.Join(slices.Sorted(maps.Keys(providers()))[1:], ", "))
	} else if known[method] == nil {
		return nil, fmt.Errorf("%s has no method `%s` here; it has %s", owner, method, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
	}
	name := strings.Replace(owner+"."+method, "faker.()", "faker", 1)
	defer func() {
		if problem := recover(); problem != nil {
			reason, ok := problem.(refusal)
			if !ok {
				panic(problem)
			}
			err = fmt.Errorf("%s: %s", name, reason)
		}
	}()
	var forms []string
	for _, overload := range known.overloads(method) {
		function := reflect.ValueOf(overload)
		if values, ok := fit(function.Type(), arguments, convert); ok {
			return function.Call(values)[0].Interface(), nil
		}
		forms = append(forms, describe(function.Type()))
	}
	return nil, fmt.Errorf("%s does not take these arguments here; it takes %s", name, strings.Join(forms, " or "))
}

func fit(function reflect.Type, arguments []any, convert converter) (values []reflect.Value, ok bool) {
	if len(arguments) != function.NumIn() && !function.IsVariadic() {
		return nil, false
	}
	for i, argument := range arguments {
		to := function.In(min(i, function.NumIn()-1))
		if function.IsVariadic() {
			to = to.Elem()
		}
		value, ok := convert(argument, to)
		if !ok {
			return nil, false
		}
		values = append(values, reflect.ValueOf(value))
	}
	return values, true
}

// fromScript converts only between numbers, as Maestro's engine does.
func fromScript(argument any, to reflect.Type) (any, bool) {
	if whole, ok := argument.(int64); ok {
		argument = float64(whole)
	}
	if number, ok := argument.(float64); ok && to == reflect.TypeFor[int]() {
		return int(number), number == math.Trunc(number) && math.Abs(number) <= 1<<53
	}
	return argument, argument != nil && reflect.TypeOf(argument).AssignableTo(to)
}

var typeNames = map[string]string{"int": "integer", "float64": "number", "string": "text", "bool": "boolean", "time.Duration": "unit, in `faker.expression` only"}

func describe(function reflect.Type) string {
	if function.IsVariadic() {
		return "(values...)"
	}
	var names []string
	for parameter := range function.Ins() {
		names = append(names, typeNames[parameter.String()])
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// refusal is a panic by which a method rejects an argument's value.
type refusal string

func require(holds bool, format string, arguments ...any) {
	if !holds {
		panic(refusal(fmt.Sprintf(format, arguments...)))
	}
}

// maxCount keeps a slip from filling the memory.
const maxCount = 1 << 20

func count(n int) int {
	require(n >= 0 && n <= maxCount, "%d is not a count from 0 to %d", n, maxCount)
	return n
}
