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
}

// Names returns the accesses to names that the code does not declare, and the
// names that it declares. Scopes are not told apart.
func (p *Program) Names() (accesses []Access, declared []Segment) {
	c := collector{guarded: map[ast.Node]bool{}, assigned: map[ast.Node]ast.Expression{}}
	inspect(p.tree, c.visit)
	local := map[string]bool{}
	for _, name := range c.declared {
		local[name.Name] = true
	}
	return slices.DeleteFunc(c.accesses, func(a Access) bool { return local[a.Path[0].Name] }), c.declared
}

// TopLevel returns the variables that the code declares outside any block or function.
func (p *Program) TopLevel() []Segment {
	var c collector
	for _, statement := range p.tree.Body {
		var bindings []*ast.Binding
		switch s := statement.(type) {
		case *ast.VariableStatement:
			bindings = s.List
		case *ast.LexicalDeclaration:
			bindings = s.List
		}
		for _, binding := range bindings {
			c.declare(binding.Target)
		}
	}
	return c.declared
}

type collector struct {
	accesses []Access
	declared []Segment
	guarded  map[ast.Node]bool
	assigned map[ast.Node]ast.Expression
}

func (c *collector) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.Identifier, *ast.DotExpression, *ast.BracketExpression:
		segments := path(n.(ast.Expression))
		if segments == nil {
			return true
		}
		value, assigns := c.assigned[n]
		c.accesses = append(c.accesses, Access{segments, assigns, c.guarded[n]})
		c.keys(segments, value)
		return false
	case *ast.BranchStatement:
		return false
	case *ast.LabelledStatement:
		inspect(n.Statement, c.visit)
		return false
	case *ast.AssignExpression:
		c.assigned[n.Left] = n.Right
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
	case *ast.PropertyShort:
		c.accesses = append(c.accesses, Access{Path: []Segment{shorthand(n)}})
	case *ast.Binding:
		c.declare(n.Target)
	case *ast.ForDeclaration:
		c.declare(n.Target)
	case *ast.CatchStatement:
		c.declare(n.Parameter)
	case *ast.ParameterList:
		c.declare(n.Rest)
	case *ast.FunctionLiteral:
		c.declare(n.Name)
	case *ast.ClassLiteral:
		c.declare(n.Name)
	}
	return true
}

// keys records the keys of an object literal that is assigned to a path.
func (c *collector) keys(parent []Segment, value ast.Expression) {
	object, ok := value.(*ast.ObjectLiteral)
	if !ok {
		return
	}
	for _, property := range object.Value {
		var key Segment
		var inner ast.Expression
		switch p := property.(type) {
		case *ast.PropertyShort:
			key = shorthand(p)
		case *ast.PropertyKeyed:
			if name, ok := p.Key.(*ast.StringLiteral); ok && !p.Computed {
				quote := (len(name.Literal) - len(name.Value.String())) / 2
				key, inner = Segment{Name: name.Value.String(), Start: int(name.Idx) - 1 + quote, End: int(name.Idx1()) - 1 - quote}, p.Value
			}
		}
		if key.Name != "" {
			segments := append(slices.Clip(parent), key)
			c.accesses = append(c.accesses, Access{Path: segments, Assigns: true})
			c.keys(segments, inner)
		}
	}
}

// declare takes a name or a destructuring pattern.
func (c *collector) declare(target ast.Node) {
	inspect(target, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Identifier:
			c.declared = append(c.declared, segment(n))
		case *ast.PropertyShort:
			c.declared = append(c.declared, segment(&n.Name))
		}
		return true
	})
}
