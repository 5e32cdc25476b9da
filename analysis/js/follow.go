package js

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// follower adds one program to Objects. See objects.go for the method.
type follower struct {
	*Objects
	*scopes
	program *Program
	// variables holds the program's own by binding, and the outside ones by name.
	variables map[variable]*object
	// unassigned holds, for each outside name, its first place, or nil once the program assigns it.
	unassigned map[string]*Place
	// function is the innermost one, and method the innermost that is no arrow. Either may be nil.
	function, method *object
}

type variable struct {
	binding *binding
	name    string
}

func newFollower(o *Objects, program *Program) *follower {
	return &follower{Objects: o, scopes: resolve(program.tree), program: program, variables: map[variable]*object{}, unassigned: map[string]*Place{}}
}

func (f *follower) follow() {
	f.value(f.program.tree)
	for name, at := range f.unassigned {
		if at != nil {
			f.variables[variable{name: name}].expose(*at)
		}
	}
}

func (f *follower) place(node ast.Node) Place { return Place{f.program, word("", node)} }

// exposed returns an object of which nothing is known.
func (f *follower) exposed(node ast.Node) *object {
	x := f.new()
	x.expose(f.place(node))
	return x
}

// value reads a node, and returns the object that it may yield.
func (f *follower) value(node ast.Node) *object {
	switch n := node.(type) {
	case nil, *ast.BranchStatement:
	case *ast.Identifier:
		return f.variable(n)
	case *ast.ThisExpression:
		if f.method == nil { // it may be the global object
			f.output.expose(f.place(n))
			return f.exposed(n)
		}
		return f.member(f.method, receiver).value
	case *ast.Optional:
		return f.value(n.Expression)
	case *ast.OptionalChain:
		return f.value(n.Expression)
	case *ast.DotExpression, *ast.BracketExpression:
		_, value := f.access(n.(ast.Expression), false)
		return value
	case *ast.ObjectLiteral:
		return f.object(n.Value, true, f.value)
	case *ast.ArrayLiteral:
		return f.list(n.Value, f.value)
	case *ast.AssignExpression:
		return f.either(f.target(n.Left), f.value(n.Right))
	case *ast.Binding:
		return f.either(f.target(n.Target), f.value(n.Initializer))
	case *ast.ConditionalExpression:
		f.value(n.Test)
		return f.either(f.value(n.Consequent), f.value(n.Alternate))
	case *ast.BinaryExpression:
		return f.binary(n)
	case *ast.SequenceExpression:
		var last *object
		for _, e := range n.Sequence {
			last = f.value(e)
		}
		return last
	case *ast.CallExpression:
		return f.call(n)
	case *ast.FunctionDeclaration:
		join(f.target(n.Function.Name), f.value(n.Function))
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return f.literal(n)
	case *ast.ReturnStatement:
		f.returns(n.Argument)
	case *ast.ExpressionBody:
		f.returns(n.Expression)
	case *ast.ForOfStatement:
		join(f.loopTarget(n.Into), f.member(f.value(n.Source), element).value)
		f.value(n.Body)
	case *ast.ForInStatement:
		f.loopTarget(n.Into)
		f.value(n.Source).compute(f.place(n))
		f.value(n.Body)
	case *ast.CatchStatement:
		f.target(n.Parameter).expose(f.place(n))
		f.value(n.Body)
	case *ast.LabelledStatement:
		f.value(n.Statement)
	case *ast.TemplateLiteral:
		if n.Tag != nil {
			return f.exposeChildren(n)
		}
		children(n, func(child ast.Node) { f.value(child) })
	case *ast.NewExpression, *ast.ClassLiteral, *ast.MethodDefinition, *ast.FieldDefinition, *ast.PrivateDotExpression, *ast.SuperExpression,
		*ast.SpreadElement, *ast.AwaitExpression, *ast.YieldExpression, *ast.ThrowStatement, *ast.WithStatement:
		return f.exposeChildren(n)
	default:
		children(n, func(child ast.Node) { f.value(child) })
	}
	return f.new()
}

// exposeChildren is for the parts of the language through which objects are not followed.
func (f *follower) exposeChildren(node ast.Node) *object {
	children(node, func(child ast.Node) { f.value(child).expose(f.place(node)) })
	return f.exposed(node)
}

func (f *follower) either(a, b *object) *object {
	join(a, b)
	return a
}

func (f *follower) variable(id *ast.Identifier) *object {
	v := variable{f.binding(id), id.Name.String()}
	if v.binding == nil || v.binding.outside {
		switch v.name {
		case "output":
			return f.output
		case "undefined":
			return f.new()
		case "eval", globalObject:
			f.output.expose(f.place(id))
		case "arguments":
			if f.method != nil {
				f.method.expose(f.place(id))
			}
		}
	}
	if f.variables[v] == nil {
		f.variables[v] = f.new()
		if v.binding == nil {
			f.unassigned[v.name] = new(f.place(id))
		}
	}
	return f.variables[v]
}

// target is like value, for what is assigned to or declared.
func (f *follower) target(node ast.Node) *object {
	switch n := node.(type) {
	case *ast.Identifier:
		x := f.variable(n)
		if f.binding(n) == nil {
			f.unassigned[n.Name.String()] = nil
		}
		return x
	case *ast.DotExpression, *ast.BracketExpression:
		_, value := f.access(n.(ast.Expression), true)
		return value
	case *ast.ObjectPattern:
		return f.either(f.object(n.Properties, false, f.target), f.target(n.Rest))
	case *ast.ArrayPattern:
		return f.either(f.list(n.Elements, f.target), f.target(n.Rest))
	}
	return f.value(node)
}

func (f *follower) loopTarget(into ast.ForInto) *object {
	switch n := into.(type) {
	case *ast.ForIntoVar:
		return f.value(n.Binding)
	case *ast.ForDeclaration:
		return f.target(n.Target)
	}
	return f.target(into.(*ast.ForIntoExpression).Expression)
}

// key records a place that spells a key of owner, and returns the key's value.
func (f *follower) key(owner *object, key Segment, writes bool) *object {
	m := f.member(owner, key.Name)
	m.places = append(m.places, Place{f.program, key})
	if writes {
		m.writes = append(m.writes, Place{f.program, key})
	}
	value := m.value
	if _, err := strconv.Atoi(key.Name); err == nil {
		join(value, f.member(owner, element).value)
	}
	return value
}

func (f *follower) computedKey(owner *object, key ast.Expression) *object {
	f.value(key)
	owner.compute(f.place(key))
	return f.member(owner, element).value
}

func (f *follower) access(e ast.Expression, writes bool) (owner, value *object) {
	left, key, isConstant := memberOf(e)
	owner = f.value(left)
	if !isConstant {
		return owner, f.computedKey(owner, e.(*ast.BracketExpression).Member)
	}
	return owner, f.key(owner, key, writes)
}

// object reads a literal, which writes its keys, or a pattern, which reads them.
func (f *follower) object(properties []ast.Property, writes bool, read func(ast.Node) *object) *object {
	x := f.new()
	for _, property := range properties {
		switch p := property.(type) {
		case *ast.SpreadElement:
			join(x, f.value(p.Expression))
		case *ast.PropertyShort:
			join(f.key(x, shorthand(p), writes), f.either(read(&p.Name), f.value(p.Initializer)))
		case *ast.PropertyKeyed:
			value := read(p.Value)
			switch p.Kind {
			case ast.PropertyKindGet:
				join(x, f.member(value, receiver).value)
				value = f.member(value, result).value
			case ast.PropertyKindSet:
				join(x, f.member(value, receiver).value)
				value = f.member(value, argument(0)).value
			}
			if key, ok := constantKey(p.Key); ok {
				join(f.key(x, key, writes), value)
			} else {
				join(f.computedKey(x, p.Key), value)
			}
		}
	}
	return x
}

func (f *follower) list(items []ast.Expression, read func(ast.Node) *object) *object {
	x := f.new()
	for _, item := range items {
		if spread, ok := item.(*ast.SpreadElement); ok {
			join(x, f.value(spread.Expression))
		} else {
			join(read(item), f.member(x, element).value)
		}
	}
	return x
}

func (f *follower) binary(n *ast.BinaryExpression) *object {
	left, right := f.value(n.Left), f.value(n.Right)
	switch n.Operator {
	case token.LOGICAL_OR, token.COALESCE:
		return f.either(left, right)
	case token.LOGICAL_AND: // an object is never the falsy left side
		return right
	case token.IN:
		if key, ok := constantKey(n.Left); ok {
			f.key(right, key, false)
		} else {
			right.compute(f.place(n))
		}
	}
	return f.new()
}

func (f *follower) literal(node ast.Node) *object {
	defer func(function, method *object) { f.function, f.method = function, method }(f.function, f.method)
	x := f.new()
	x.isFunction, f.function = true, x
	var parameters *ast.ParameterList
	var body ast.Node
	var isPlain bool
	switch n := node.(type) {
	case *ast.ArrowFunctionLiteral:
		parameters, body, isPlain = n.ParameterList, n.Body, !n.Async
	case *ast.FunctionLiteral:
		parameters, body, isPlain, f.method = n.ParameterList, n.Body, !n.Async && !n.Generator, x
		if n.Name != nil {
			join(x, f.target(n.Name))
		}
	}
	for i, parameter := range parameters.List {
		join(f.value(parameter), f.member(x, argument(i)).value)
	}
	if !isPlain || parameters.Rest != nil {
		f.target(parameters.Rest).expose(f.place(node))
		x.expose(f.place(node))
	}
	f.value(body)
	return x
}

func (f *follower) returns(e ast.Expression) {
	value := f.value(e)
	if f.function != nil {
		join(value, f.member(f.function, result).value)
	}
}

func (f *follower) call(n *ast.CallExpression) *object {
	switch owner, name := f.builtIn(n); {
	case owner == "console":
		for _, e := range n.ArgumentList {
			f.logged(e)
		}
		return f.new()
	case owner == "Object" && (name == "assign" || name == "freeze" || name == "seal"):
		x := f.new()
		for _, e := range n.ArgumentList {
			join(x, f.value(e))
		}
		return x
	}
	c := call{at: f.place(n), result: f.new()}
	switch callee := n.Callee.(type) {
	case *ast.DotExpression:
		c.receiver, c.callee = f.access(callee, false)
		c.method = callee.Identifier.Name.String()
	case *ast.BracketExpression:
		c.receiver, c.callee = f.access(callee, false)
	default:
		c.callee = f.value(callee)
	}
	for _, e := range n.ArgumentList {
		c.arguments = append(c.arguments, f.value(e))
		// After a spread, nobody knows which argument goes to which parameter.
		if _, ok := e.(*ast.SpreadElement); ok {
			c.callee.expose(c.at)
		}
	}
	f.calls = append(f.calls, c)
	return c.result
}

// builtIn names the callee of a call such as `Object.assign(...)`, and is empty for other calls.
func (f *follower) builtIn(n *ast.CallExpression) (owner, name string) {
	if names := path(n.Callee); len(names) == 2 && f.binding(rootOf(n.Callee)) == nil {
		return names[0].Name, names[1].Name
	}
	return "", ""
}

// logged reads an argument of `console.log`. Keys that are only printed may change.
func (f *follower) logged(e ast.Expression) {
	var parts []ast.Expression
	switch n := e.(type) {
	case *ast.BinaryExpression:
		if n.Operator == token.PLUS {
			parts = []ast.Expression{n.Left, n.Right}
		}
	case *ast.TemplateLiteral:
		if n.Tag == nil {
			parts = n.Expressions
		}
	case *ast.CallExpression:
		if owner, name := f.builtIn(n); owner == "JSON" && name == "stringify" {
			parts = n.ArgumentList
		}
	}
	if parts == nil {
		f.value(e)
	}
	for _, part := range parts {
		f.logged(part)
	}
}
