package js

import (
	"reflect"

	"github.com/dop251/goja/ast"
)

// maxDepth limits a tree's height. goja's parser reads `a + b + ...` in a loop,
// but whatever walks the result would overflow its stack.
const maxDepth = 5000

// inspect walks a tree in source order, which goja offers no way to do. It is
// false if it left out nodes below maxDepth.
func inspect(root ast.Node, visit func(ast.Node) bool) (whole bool) {
	whole = true
	var walk func(v reflect.Value, depth int)
	walk = func(v reflect.Value, depth int) {
		switch v.Kind() {
		case reflect.Interface:
			walk(v.Elem(), depth)
		case reflect.Pointer:
			if node, ok := v.Interface().(ast.Node); depth > maxDepth {
				whole = false
			} else if !v.IsNil() && ok && visit(node) {
				walk(v.Elem(), depth+1)
			}
		case reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i), depth)
			}
		case reflect.Struct:
			// DeclarationList repeats nodes that the body holds.
			for i := range v.NumField() {
				if field := v.Field(i); field.CanInterface() && field.Type() != declarationList {
					walk(field, depth)
				}
			}
		}
	}
	walk(reflect.ValueOf(root), 0)
	return whole
}

var declarationList = reflect.TypeFor[[]*ast.VariableDeclaration]()

// children visits the nodes directly under one, in source order.
func children(parent ast.Node, visit func(ast.Node)) {
	inspect(parent, func(node ast.Node) bool {
		if node != parent {
			visit(node)
		}
		return node == parent
	})
}

// RegExps lists the regular expressions that are written in a tree.
func RegExps(tree *ast.Program) (literals []*ast.RegExpLiteral) {
	inspect(tree, func(node ast.Node) bool {
		if literal, ok := node.(*ast.RegExpLiteral); ok {
			literals = append(literals, literal)
		}
		return true
	})
	return literals
}
