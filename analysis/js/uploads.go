package js

import "github.com/dop251/goja/ast"

// Uploads returns the quoted paths that the code gives as the `filePath` of a `multipartForm`.
func (p *Program) Uploads() (paths []Segment) {
	inspect(p.tree, func(node ast.Node) bool {
		if property, ok := node.(*ast.PropertyKeyed); ok {
			key, value, _ := keyOf(property)
			if path, isText := value.(*ast.StringLiteral); isText && key.Name == "filePath" {
				segment, _ := constantKey(path)
				paths = append(paths, segment)
			}
		}
		return true
	})
	return paths
}
