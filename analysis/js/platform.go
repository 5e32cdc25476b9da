package js

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// PlatformTest returns the code as a function, if it only compares
// `maestro.platform` with quoted names, joined by && and ||. Otherwise it is nil.
func (p *Program) PlatformTest() func(platform string) bool { return platformTest(p.expression()) }

func platformTest(e ast.Expression) func(string) bool {
	binary, ok := e.(*ast.BinaryExpression)
	if !ok {
		return nil
	}
	if name, equal, ok := platformComparison(binary); ok {
		return func(platform string) bool { return (platform == name.Value.String()) == equal }
	}
	left, right := platformTest(binary.Left), platformTest(binary.Right)
	switch {
	case left == nil || right == nil:
	case binary.Operator == token.LOGICAL_AND:
		return func(platform string) bool { return left(platform) && right(platform) }
	case binary.Operator == token.LOGICAL_OR:
		return func(platform string) bool { return left(platform) || right(platform) }
	}
	return nil
}

// PlatformNames returns the quoted names that the code compares `maestro.platform` with.
func (p *Program) PlatformNames() []Segment {
	var names []Segment
	inspect(p.tree, func(node ast.Node) bool {
		if binary, ok := node.(*ast.BinaryExpression); ok {
			if name, _, ok := platformComparison(binary); ok {
				names = append(names, Segment{Name: name.Value.String(), Start: int(name.Idx), End: int(name.Idx1()) - 2})
			}
		}
		return true
	})
	return names
}

func platformComparison(e *ast.BinaryExpression) (name *ast.StringLiteral, equal, ok bool) {
	equal = e.Operator == token.EQUAL || e.Operator == token.STRICT_EQUAL
	if !equal && e.Operator != token.NOT_EQUAL && e.Operator != token.STRICT_NOT_EQUAL {
		return nil, false, false
	}
	other := e.Left
	name, ok = e.Right.(*ast.StringLiteral)
	if !ok {
		name, ok = e.Left.(*ast.StringLiteral)
		other = e.Right
	}
	isPlatform := slices.EqualFunc(path(other), []string{"maestro", "platform"}, func(s Segment, want string) bool { return s.Name == want })
	return name, equal, ok && isPlatform
}
