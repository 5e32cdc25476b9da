package js

import (
	"slices"
	"strconv"
)

// call is one whose function is not known yet.
type call struct {
	at Place
	// receiver is nil, and method is empty, unless a member is called.
	receiver, callee, result *object
	method                   string
	arguments                []*object
}

func argument(i int) string { return "(" + strconv.Itoa(i) + ")" }

// joinCalls follows each call whose function has turned up. If there is none, it
// follows the methods of lists, which may bring more functions to light.
func (o *Objects) joinCalls() (changed bool) {
	for _, follow := range []func(call) bool{o.callFunction, o.callListMethod} {
		before := len(o.calls)
		o.calls = slices.DeleteFunc(o.calls, follow)
		if len(o.calls) < before {
			return true
		}
	}
	return false
}

func (o *Objects) callFunction(c call) bool {
	if !c.callee.find().isFunction {
		return false
	}
	for i, value := range c.arguments {
		join(value, o.member(c.callee, argument(i)).value)
	}
	join(c.result, o.member(c.callee, result).value)
	if this := c.callee.find().members[receiver]; this != nil && c.receiver != nil {
		join(c.receiver, this.value)
	}
	return true
}

func (o *Objects) callListMethod(c call) bool {
	if c.receiver == nil {
		return false
	}
	of := func(x *object, name string) *object { return o.member(x, name).value }
	// visit gives the elements to a callback, and returns what that returns.
	visit := func(parameters ...int) *object {
		if len(c.arguments) == 0 {
			return o.new()
		}
		for _, i := range parameters {
			join(of(c.receiver, element), of(c.arguments[0], argument(i)))
		}
		join(c.receiver, of(c.arguments[0], argument(2)))
		// The callback may be one that we cannot see, as in `list.map(JSON.stringify)`.
		if !c.arguments[0].find().isFunction {
			c.receiver.expose(c.at)
		}
		return of(c.arguments[0], result)
	}
	switch c.method {
	case "push", "unshift":
		for _, value := range c.arguments {
			join(of(c.receiver, element), value)
		}
	case "pop", "shift", "at":
		join(c.result, of(c.receiver, element))
	case "slice", "reverse":
		join(c.result, c.receiver)
	case "forEach", "some", "every", "findIndex":
		visit(0)
	case "find", "findLast":
		visit(0)
		join(c.result, of(c.receiver, element))
	case "filter":
		visit(0)
		join(c.result, c.receiver)
	case "sort":
		visit(0, 1)
		join(c.result, c.receiver)
	case "map":
		join(of(c.result, element), visit(0))
	case "includes", "indexOf", "join":
	default:
		return false
	}
	return true
}

// exposeAll is for a call of code that we cannot see.
func (c call) exposeAll() {
	for _, x := range append(c.arguments, c.receiver, c.result) {
		if x != nil {
			x.expose(c.at)
		}
	}
}
