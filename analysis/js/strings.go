package js

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Piece is a part of a string that code puts together.
type Piece struct {
	// Segment is the text of a literal, and where it stands between its quotes.
	Segment
	IsLiteral bool
	// Path is set for a variable or a constant path from one. A piece with neither is computed.
	Path []string
}

// Pieces cuts the string that an expression gives at each `+` and `${...}`. Of
// `A || 'x'` it takes the default.
func (p *Program) Pieces() []Piece { return pieces(p.expression()) }

func pieces(e ast.Expression) []Piece {
	switch n := e.(type) {
	case *ast.StringLiteral:
		return []Piece{{Segment: Segment{Name: n.Value.String(), Start: int(n.Idx), End: int(n.Idx1()) - 2}, IsLiteral: true}}
	case *ast.BinaryExpression:
		if n.Operator == token.PLUS {
			return append(pieces(n.Left), pieces(n.Right)...)
		} else if n.Operator == token.LOGICAL_OR || n.Operator == token.COALESCE {
			return pieces(n.Right)
		}
	case *ast.TemplateLiteral:
		if n.Tag != nil {
			break
		}
		var all []Piece
		for i, element := range n.Elements {
			start := int(element.Idx) - 1
			all = append(all, Piece{Segment: Segment{Name: element.Parsed.String(), Start: start, End: start + len(element.Literal)}, IsLiteral: true})
			if i < len(n.Expressions) {
				all = append(all, pieces(n.Expressions[i])...)
			}
		}
		return all
	}
	return []Piece{{Path: namesOf(path(e))}}
}

func namesOf(segments []Segment) (names []string) {
	for _, segment := range segments {
		names = append(names, segment.Name)
	}
	return names
}

// Values holds what some code gives to each variable and constant path, joined by dots.
type Values map[string][]ast.Expression

// Values reads the code's assignments and declarations. Scopes are not told apart.
func (p *Program) Values() Values {
	values := Values{}
	give := func(target ast.Node, value ast.Expression) {
		if e, ok := target.(ast.Expression); ok && value != nil && path(e) != nil {
			name := strings.Join(namesOf(path(e)), ".")
			values[name] = append(values[name], value)
		}
	}
	inspect(p.tree, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.AssignExpression:
			if n.Operator == token.ASSIGN {
				give(n.Left, n.Right)
			} else {
				give(n.Left, n)
			}
		case *ast.Binding:
			give(n.Target, n.Initializer)
		}
		return true
	})
	return values
}

// Of returns each string that the code may leave at a path, such as
// `output.login.button`, through object and array literals and its own variables.
func (v Values) Of(names []string) [][]Piece {
	steps := 100 // variables may name each other in a circle
	return v.of(names, &steps)
}

func (v Values) of(names []string, steps *int) (found [][]Piece) {
	for i := range names {
		for _, value := range v[strings.Join(names[:i+1], ".")] {
			*steps--
			if *steps > 0 {
				found = append(found, v.within(value, names[i+1:], steps)...)
			}
		}
	}
	return found
}

func (v Values) within(e ast.Expression, names []string, steps *int) (found [][]Piece) {
	if alias := namesOf(path(e)); alias != nil {
		found = v.of(slices.Concat(alias, names), steps)
		if found == nil {
			found = [][]Piece{{{Path: slices.Concat(alias, names)}}}
		}
		return found
	} else if len(names) == 0 {
		return [][]Piece{pieces(e)}
	}
	switch n := e.(type) {
	case *ast.ObjectLiteral:
		for _, property := range n.Value {
			if key, value, ok := keyOf(property); ok && key.Name == names[0] {
				found = v.within(value, names[1:], steps)
			}
		}
	case *ast.ArrayLiteral:
		if i, err := strconv.Atoi(names[0]); err == nil && i >= 0 && i < len(n.Value) {
			return v.within(n.Value[i], names[1:], steps)
		}
	}
	return found
}
