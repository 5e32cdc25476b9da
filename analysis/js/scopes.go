package js

import (
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// scope is a block, a function's parameters or body, or the whole program.
type scope struct {
	parent   *scope
	bindings map[string]*binding
	// body is the scope that a `var` here belongs to.
	body *scope
	// inFunction is true if the code here runs only when something calls it.
	inFunction bool
}

// binding is one declared variable.
type binding struct {
	scope *scope
	// ready counts the program's references up to the end of the declaration.
	// It is 0 for a parameter or a function, which has its value from the start.
	ready int
	// outside is true for `var USER = USER || 'x'`. Hoisting keeps it from ever
	// seeing the flow's variable, but that is the variable its author means.
	outside bool
}

func (s *scope) block() *scope { return &scope{parent: s, body: s.body, inFunction: s.inFunction} }

func (s *scope) function() *scope {
	inner := &scope{parent: s, inFunction: true}
	inner.body = inner
	return inner
}

// lookup is nil for a name that the code does not declare.
func (s *scope) lookup(name string) *binding {
	for ; s != nil; s = s.parent {
		if b := s.bindings[name]; b != nil {
			return b
		}
	}
	return nil
}

// scopes says which declaration each name in a program stands for.
type scopes struct {
	// at holds the scope that each declaration and reference stands in.
	at                       map[*ast.Identifier]*scope
	declarations, references []*ast.Identifier
}

func resolve(tree *ast.Program) *scopes {
	r, top := &scopes{at: map[*ast.Identifier]*scope{}}, &scope{}
	top.body = top
	r.walkChildren(tree, top)
	for i, id := range r.references {
		b := r.binding(id)
		if b != nil && i < b.ready && b.scope.body == r.at[id].body && b.scope.parent.lookup(id.Name.String()) == nil {
			b.outside = true
		}
	}
	return r
}

func (r *scopes) binding(id *ast.Identifier) *binding { return r.at[id].lookup(id.Name.String()) }

// isOutside is true for a name that comes from the flow or from the script engine.
func (r *scopes) isOutside(id *ast.Identifier) bool {
	b := r.binding(id)
	return b == nil || b.outside
}

func (r *scopes) walkChildren(node ast.Node, s *scope) {
	children(node, func(child ast.Node) { r.walk(child, s) })
}

func (r *scopes) walk(node ast.Node, s *scope) {
	switch n := node.(type) {
	case nil, *ast.BranchStatement, *ast.MetaProperty:
	case *ast.Identifier:
		r.at[n], r.references = s, append(r.references, n)
	case *ast.PropertyShort:
		r.walk(&n.Name, s)
		r.walk(n.Initializer, s)
	case *ast.LabelledStatement:
		r.walk(n.Statement, s)
	case *ast.BlockStatement, *ast.ForStatement, *ast.ForInStatement, *ast.ForOfStatement:
		r.walkChildren(n, s.block())
	case *ast.SwitchStatement:
		r.walk(n.Discriminant, s)
		inner := s.block()
		for _, clause := range n.Body {
			r.walk(clause, inner)
		}
	case *ast.CatchStatement:
		inner := s.block()
		r.declare(n.Parameter, inner, inner)
		r.walk(n.Body, inner)
	case *ast.Binding: // of a `var`, since the cases below take the others
		r.variable(n, s, s.body)
	case *ast.LexicalDeclaration:
		for _, b := range n.List {
			r.variable(b, s, s)
		}
	case *ast.ForLoopInitializerLexicalDecl:
		r.walk(&n.LexicalDeclaration, s)
	case *ast.ForDeclaration:
		r.declare(n.Target, s, s)
	case *ast.FunctionDeclaration:
		r.declare(n.Function.Name, s, s)
		r.function(n.Function.ParameterList, n.Function.Body, s)
	case *ast.FunctionLiteral:
		r.function(n.ParameterList, n.Body, r.named(n.Name, s))
	case *ast.ArrowFunctionLiteral:
		r.function(n.ParameterList, n.Body, s)
	case *ast.ClassDeclaration:
		r.declare(n.Class.Name, s, s)
		r.class(n.Class, s)
	case *ast.ClassLiteral:
		r.class(n, r.named(n.Name, s))
	case *ast.ClassStaticBlock, *ast.FieldDefinition:
		r.walkChildren(n, s.function())
	default:
		r.walkChildren(n, s)
	}
}

// named returns the scope in which a function or class expression knows its own name.
func (r *scopes) named(name *ast.Identifier, s *scope) *scope {
	if name != nil {
		s = s.block()
		r.declare(name, s, s)
	}
	return s
}

func (r *scopes) function(parameters *ast.ParameterList, body ast.Node, s *scope) {
	s = s.function()
	for _, parameter := range parameters.List {
		r.declare(parameter.Target, s, s)
		r.walk(parameter.Initializer, s)
	}
	r.declare(parameters.Rest, s, s)
	r.walkChildren(body, s.function())
}

func (r *scopes) class(class *ast.ClassLiteral, s *scope) {
	r.walk(class.SuperClass, s)
	for _, element := range class.Body {
		r.walk(element, s)
	}
}

func (r *scopes) variable(b *ast.Binding, s, owner *scope) {
	id, isName := b.Target.(*ast.Identifier)
	isFirst := isName && owner.bindings[id.Name.String()] == nil
	r.declare(b.Target, s, owner)
	r.walk(b.Initializer, s)
	if isFirst {
		owner.bindings[id.Name.String()].ready = len(r.references)
	}
}

// declare gives owner the names of a target or a destructuring pattern that stands in s.
func (r *scopes) declare(target ast.Node, s, owner *scope) {
	switch n := target.(type) {
	case *ast.Identifier:
		r.at[n], r.declarations = s, append(r.declarations, n)
		if owner.bindings == nil {
			owner.bindings = map[string]*binding{}
		}
		if name := n.Name.String(); owner.bindings[name] == nil {
			owner.bindings[name] = &binding{scope: owner}
		}
	case *ast.PropertyShort:
		r.declare(&n.Name, s, owner)
		r.walk(n.Initializer, s)
	case *ast.PropertyKeyed:
		r.walk(n.Key, s)
		r.declare(n.Value, s, owner)
	case *ast.AssignExpression:
		if n.Operator == token.ASSIGN {
			r.declare(n.Left, s, owner)
			r.walk(n.Right, s)
		}
	case *ast.ObjectPattern, *ast.ArrayPattern:
		children(n, func(child ast.Node) { r.declare(child, s, owner) })
	}
}
