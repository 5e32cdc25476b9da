package script

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/dop251/goja"

	"maestro-tools/analysis/lazy"
)

const (
	maxSnapshotValues = 100_000
	maxSnapshotDepth  = 64
)

// Value is a copy of one part of `output`.
type Value struct {
	Name string // its key or index
	Path string // as a lookup writes it: `output.users[0].name`
	// Type is "object", "array", "function", "string", "number", "boolean", "null" or "undefined".
	Type    string
	Text    string // the value, or a summary of an object, array or function
	Members []Value
}

// Leaves yields the strings, numbers and booleans in v.
func (v Value) Leaves() iter.Seq[Value] {
	return func(yield func(Value) bool) { v.leaves(yield) }
}

func (v Value) leaves(yield func(Value) bool) bool {
	if v.Type == "string" || v.Type == "number" || v.Type == "boolean" {
		return yield(v)
	}
	return !slices.ContainsFunc(v.Members, func(member Value) bool { return !member.leaves(yield) })
}

// Output copies `output`, breadth first, so that one huge member cannot crowd
// out the others. Cycles, and whatever is past the limits, are left as summaries.
func (c *Context) Output() Value {
	empty := Value{Name: "output", Path: "output", Type: "object", Text: "{}"}
	if c.machine == nil {
		return empty
	}
	snapshot, err := guarded(context.Background(), c, readTimeout, func(m *machine) (Value, error) {
		root := empty
		queue := []*visit{{into: &root, value: m.vm.Get("output")}}
		for i := 0; i < len(queue); i++ {
			queue = append(queue, m.copy(queue[i], maxSnapshotValues-len(queue))...)
		}
		return root, nil
	})
	if err != nil {
		return empty
	}
	return snapshot
}

// visit is a value that is waiting to be copied.
type visit struct {
	into   *Value
	value  goja.Value
	parent *visit
}

var identifier = lazy.Regexp(`^[\pL_$][\pL\d_$]*$`)

// copy fills in one value and returns its members, at most room of them.
func (m *machine) copy(v *visit, room int) (members []*visit) {
	object, isObject := v.value.(*goja.Object)
	if _, isFunction := goja.AssertFunction(v.value); isFunction {
		v.into.Type, v.into.Text = "function", "function"
		return nil
	} else if !isObject || !isData(object) {
		m.vm.Try(func() { v.into.Type, v.into.Text = typeOf(v.value), v.value.String() })
		return nil
	}
	isArray := object.ClassName() == "Array"
	v.into.Type, v.into.Text = "object", "{…}"
	if isArray {
		v.into.Type, v.into.Text = "array", "Array("+object.Get("length").String()+")"
	}
	for up, depth := v.parent, 1; up != nil; up, depth = up.parent, depth+1 {
		if up.value == v.value {
			v.into.Text = "(the same as " + up.into.Path + ")"
			return nil
		} else if depth == maxSnapshotDepth {
			return nil
		}
	}
	if room == 0 {
		return nil
	}
	keys := object.Keys()
	keys = keys[:min(len(keys), (room+1)/2)]
	v.into.Members = make([]Value, len(keys))
	for i, key := range keys {
		step := "[" + strconv.Quote(key) + "]"
		if identifier().MatchString(key) {
			step = "." + key
		} else if isArray {
			step = "[" + key + "]"
		}
		v.into.Members[i] = Value{Name: key, Path: v.into.Path + step}
		member := &visit{&v.into.Members[i], goja.Undefined(), v}
		// A getter that throws, or that removes a later key, leaves `undefined`.
		m.vm.Try(func() {
			if value := object.Get(key); value != nil {
				member.value = value
			}
		})
		members = append(members, member)
	}
	return members
}

func typeOf(value goja.Value) string {
	switch {
	case goja.IsUndefined(value):
		return "undefined"
	case goja.IsNull(value):
		return "null"
	case goja.IsString(value):
		return "string"
	case goja.IsNumber(value) || goja.IsBigInt(value):
		return "number"
	}
	if _, isObject := value.(*goja.Object); isObject {
		return "object"
	}
	return "boolean"
}
