// Package js reads JavaScript without running it: its syntax errors, the outside
// names that it reads and assigns, and the objects that it leaves in `output`.
package js

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/dop251/goja/token"
)

// Program is parsed code.
type Program struct {
	tree *ast.Program
}

// SyntaxError is the first fault in some code.
type SyntaxError struct {
	Offset  int
	Message string
}

// Parse reads a script, or the content of a `${...}`.
func Parse(code string) (program *Program, fault *SyntaxError) {
	defer func() {
		if recover() != nil {
			program, fault = nil, &SyntaxError{Message: "the code cannot be parsed"}
		}
	}()
	tree, err := parser.ParseFile(nil, "", code, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	var faults parser.ErrorList
	if errors.As(err, &faults) {
		first := faults[0]
		return nil, &SyntaxError{min(max(first.Offset, 0), len(code)), strings.Replace(first.Message, "token ILLEGAL", "character, or a quote that is never closed", 1)}
	} else if err != nil {
		return nil, &SyntaxError{Message: err.Error()}
	}
	if len(code) > maxDepth && !inspect(tree, func(ast.Node) bool { return true }) {
		return nil, &SyntaxError{Message: fmt.Sprintf("it nests deeper than the limit of %d levels", maxDepth)}
	}
	return &Program{tree}, nil
}

// IsExpression is false for statements, which have no value to assign.
func (p *Program) IsExpression() bool { return p.expression() != nil }

// IsAssignment is true if the whole program is one `=`.
func (p *Program) IsAssignment() bool {
	assignment, ok := p.expression().(*ast.AssignExpression)
	return ok && assignment.Operator == token.ASSIGN
}

// expression is nil unless the whole program is one expression.
func (p *Program) expression() ast.Expression {
	if len(p.tree.Body) == 1 {
		if statement, ok := p.tree.Body[0].(*ast.ExpressionStatement); ok {
			return statement.Expression
		}
	}
	return nil
}

// Path returns the names in code that is only a variable or a constant path
// from one, such as `output.list[0]`, and nil for any other code.
func (p *Program) Path() []string {
	var names []string
	for _, segment := range path(p.expression()) {
		names = append(names, segment.Name)
	}
	return names
}

// Segment is one name in a path, with its byte offsets in the code.
type Segment struct {
	Name       string
	Start, End int
	// Shorthand is true in `{name}`, where it is both a key and a variable.
	Shorthand bool
}

func segment(id *ast.Identifier) Segment { return word(id.Name.String(), id) }

// word is the text that a node starts with.
func word(text string, node ast.Node) Segment {
	start := int(node.Idx0()) - 1
	return Segment{Name: text, Start: start, End: start + len(text)}
}

func shorthand(property *ast.PropertyShort) Segment {
	s := segment(&property.Name)
	s.Shorthand = true
	return s
}

// maxSegments keeps the search for paths in a long chain of calls and members linear.
const maxSegments = 64

func path(e ast.Expression) []Segment { return pathWithin(e, maxSegments) }

func pathWithin(e ast.Expression, room int) []Segment {
	if id, ok := e.(*ast.Identifier); ok {
		return []Segment{segment(id)}
	}
	if left, last, ok := memberOf(e); ok && room > 1 {
		if segments := pathWithin(left, room-1); segments != nil {
			return append(segments, last)
		}
	}
	return nil
}

// rootOf returns the variable that a path starts from.
func rootOf(path ast.Expression) *ast.Identifier {
	for {
		if id, ok := path.(*ast.Identifier); ok {
			return id
		}
		path, _, _ = memberOf(path)
	}
}

// memberOf takes `a.b`, `a?.b` or `a['b']` apart. It is false unless the key is a constant.
func memberOf(e ast.Expression) (left ast.Expression, key Segment, ok bool) {
	switch e := e.(type) {
	case *ast.DotExpression:
		left, key, ok = e.Left, segment(&e.Identifier), true
	case *ast.BracketExpression:
		left = e.Left
		key, ok = constantKey(e.Member)
	}
	if optional, isOptional := left.(*ast.Optional); isOptional {
		left = optional.Expression
	}
	return left, key, ok
}

// keyOf takes an entry of an object literal or pattern apart. It is false unless the key is a constant.
func keyOf(property ast.Property) (key Segment, value ast.Expression, ok bool) {
	switch p := property.(type) {
	case *ast.PropertyShort:
		return shorthand(p), &p.Name, true
	case *ast.PropertyKeyed:
		key, ok = constantKey(p.Key)
		return key, p.Value, ok
	}
	return Segment{}, nil, false
}

// constantKey leaves out the quotes, which a key in an object literal may lack.
func constantKey(e ast.Expression) (Segment, bool) {
	switch e := e.(type) {
	case *ast.StringLiteral:
		key := word(e.Literal, e)
		key.Name = e.Value.String()
		if strings.HasPrefix(e.Literal, `"`) || strings.HasPrefix(e.Literal, "'") {
			key.Start, key.End = key.Start+1, key.End-1
		}
		return key, true
	case *ast.NumberLiteral:
		return word(e.Literal, e), true
	}
	return Segment{}, false
}
