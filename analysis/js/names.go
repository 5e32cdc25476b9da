package js

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Access is a mention of an outside name, with the constant path after it.
type Access struct {
	Path []Segment
	// Assigns is true for the target of an assignment. Each key of an assigned
	// object literal is an Access too.
	Assigns bool
	// Guarded reads allow for a missing value: `A || 'x'`, `typeof A`, `A ? b : c`.
	Guarded bool

	scope *scope
}

// InFunction is true if the access happens when something calls it, which may be in a later step.
func (a Access) InFunction() bool { return a.scope != nil && a.scope.inFunction }

// Hides is true if, where the access stands, the name is one of the code's own variables.
func (a Access) Hides(name string) bool { return a.scope.lookup(name) != nil }

// Names returns the accesses to outside names, and the code's own declarations.
func (p *Program) Names() (accesses []Access, declared []Segment) {
	if segments := path(p.expression()); segments != nil && segments[0].Name != globalObject {
		return []Access{{Path: segments}}, nil
	}
	c := collector{scopes: resolve(p.tree), guarded: map[ast.Node]bool{}, assigned: map[ast.Node]ast.Expression{}, unpacked: map[ast.Node]*ast.ObjectPattern{}}
	inspect(p.tree, c.visit)
	for _, id := range c.declarations {
		if !c.isOutside(id) {
			declared = append(declared, segment(id))
		}
	}
	return c.accesses, declared
}

// TopLevel returns the variables that the code declares outside any block or function.
func (p *Program) TopLevel() (names []Segment) {
	r := resolve(p.tree)
	for _, id := range r.declarations {
		if r.at[id].parent == nil && !r.isOutside(id) {
			names = append(names, segment(id))
		}
	}
	return names
}

// globalObject has the flow's variables as its members.
const globalObject = "globalThis"

// ComputesNames returns a place where the code may read a variable without
// spelling out its name, as `eval` and `globalThis[name]` do.
func (p *Program) ComputesNames() (at Segment, found bool) {
	accesses, _ := p.Names()
	for _, access := range accesses {
		if root := access.Path[0]; root.Name == globalObject || root.Name == "eval" || root.Name == "Function" {
			return root, true
		}
	}
	inspect(p.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.ThisExpression:
			at, found = word("this", n), true
		case *ast.FunctionLiteral, *ast.ClassLiteral: // these have a `this` of their own
			return false
		}
		return !found
	})
	return at, found
}

type collector struct {
	*scopes
	accesses []Access
	guarded  map[ast.Node]bool
	// assigned holds the value of each assignment's target, and unpacked the pattern that takes a value apart.
	assigned map[ast.Node]ast.Expression
	unpacked map[ast.Node]*ast.ObjectPattern
}

func (c *collector) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		segments := path(n.(ast.Expression))
		if segments != nil {
			c.access(n.(ast.Expression), segments)
		}
		return segments == nil
	case *ast.AssignExpression:
		// `A += 1` reads the variable too.
		if _, isName := n.Left.(*ast.Identifier); n.Operator == token.ASSIGN || !isName {
			c.assign(n.Left, n.Right)
		}
		c.guarded[n.Left] = n.Operator == token.LOGICAL_OR || n.Operator == token.COALESCE
	case *ast.Binding:
		c.assign(n.Target, n.Initializer)
	case *ast.ForIntoExpression:
		c.assign(n.Expression, nil)
	case *ast.BinaryExpression:
		if n.Comparison || n.Operator == token.LOGICAL_OR || n.Operator == token.LOGICAL_AND || n.Operator == token.COALESCE {
			c.guarded[n.Left] = true
			c.guarded[n.Right] = n.Comparison || c.guarded[n]
		}
	case *ast.UnaryExpression:
		c.guarded[n.Operand] = n.Operator == token.TYPEOF || n.Operator == token.NOT
	case *ast.ConditionalExpression:
		c.guarded[n.Test] = true
	case *ast.IfStatement:
		c.guarded[n.Test] = true
	case *ast.OptionalChain:
		c.guarded[n.Expression] = true
	case *ast.PropertyShort:
		if c.isOutside(&n.Name) {
			c.accesses = append(c.accesses, Access{Path: []Segment{shorthand(n)}, scope: c.at[&n.Name]})
		}
	}
	return true
}

func (c *collector) assign(target, value ast.Expression) {
	c.assigned[target] = value
	switch pattern := target.(type) {
	case *ast.ObjectPattern:
		if value != nil {
			c.unpacked[value] = pattern
		}
		for _, property := range pattern.Properties {
			if keyed, ok := property.(*ast.PropertyKeyed); ok {
				c.assign(keyed.Value, nil)
			}
		}
		c.assign(pattern.Rest, nil)
	case *ast.ArrayPattern:
		for _, item := range pattern.Elements {
			c.assign(item, nil)
		}
		c.assign(pattern.Rest, nil)
	}
}

func (c *collector) access(e ast.Expression, segments []Segment) {
	id := rootOf(e)
	// A label is an identifier too, and stands in no scope.
	if c.at[id] == nil || !c.isOutside(id) {
		return
	}
	access := Access{Path: segments, Guarded: c.guarded[e], scope: c.at[id]}
	if segments[0].Name == globalObject && len(segments) > 1 {
		access.Path = segments[1:]
	}
	value, assigns := c.assigned[e]
	access.Assigns = assigns
	if pattern := c.unpacked[e]; pattern != nil {
		c.unpack(access, pattern)
		return
	}
	c.accesses = append(c.accesses, access)
	c.keys(access, value)
}

func (a Access) member(key Segment) Access {
	a.Path = append(slices.Clip(a.Path), key)
	return a
}

// keys records the keys of an object literal that is assigned to a path.
func (c *collector) keys(parent Access, value ast.Expression) {
	object, ok := value.(*ast.ObjectLiteral)
	if !ok {
		return
	}
	for _, property := range object.Value {
		if key, inner, ok := keyOf(property); ok {
			c.accesses = append(c.accesses, parent.member(key))
			c.keys(parent.member(key), inner)
		}
	}
}

// unpack records the members that a pattern reads from a path.
func (c *collector) unpack(parent Access, pattern *ast.ObjectPattern) {
	readsAny := pattern.Rest != nil || len(pattern.Properties) == 0
	for _, property := range pattern.Properties {
		key, target, ok := keyOf(property)
		if !ok {
			readsAny = true
			continue
		}
		access := parent.member(key)
		switch n := target.(type) {
		case *ast.ObjectPattern:
			c.unpack(access, n)
			continue
		case *ast.AssignExpression:
			access.Guarded = true
		}
		if short, ok := property.(*ast.PropertyShort); ok && short.Initializer != nil {
			access.Guarded = true
		}
		c.accesses = append(c.accesses, access)
	}
	if readsAny {
		c.accesses = append(c.accesses, parent)
	}
}
