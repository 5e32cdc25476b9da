package js

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"

	"maestro-tools/analysis/js/library"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/spelling"
)

// Unsupported is a piece of code that parses, and fails when it runs.
type Unsupported struct {
	Start, End int
	Message    string
}

// Unsupported finds what the interpreter lacks, as far as the text shows.
func (p *Program) Unsupported() []Unsupported {
	accesses, declared := p.Names()
	f := finder{own: map[string]bool{}}
	for _, s := range declared {
		f.own[s.Name] = true
	}
	f.globals(accesses)
	inspect(p.tree, f.visit)
	return f.found
}

type finder struct {
	own   map[string]bool // the names that the code declares, sets or tests for
	found []Unsupported
}

func (f *finder) report(node ast.Node, format string, arguments ...any) {
	f.found = append(f.found, Unsupported{int(node.Idx0()) - 1, int(node.Idx1()) - 1, fmt.Sprintf(format, arguments...)})
}

// globals leaves out a name that the code tests for or sets, as bundled libraries do.
func (f *finder) globals(accesses []Access) {
	missing, nowhere := library.Missing(), library.Nowhere()
	lacking := func(a Access) (name string, end int) {
		for _, s := range a.Path[:min(len(a.Path), 3)] {
			name = strings.TrimPrefix(name+"."+s.Name, ".")
			if slices.Contains(missing, name) || slices.Contains(nowhere, name) {
				return name, s.End
			}
		}
		return "", 0
	}
	for _, a := range accesses {
		name, _ := lacking(a)
		f.own[name] = f.own[name] || a.Guarded || a.Assigns
	}
	for _, a := range accesses {
		name, end := lacking(a)
		// Without `new`, a `URL` is a variable.
		if name == "" || f.own[name] || name == "URL" {
			continue
		}
		message := "`" + name + "` is in Maestro's engine, but not in that of `maestro-run`"
		if slices.Contains(nowhere, name) {
			message = "scripts have no `" + name + "`, here or in Maestro"
		}
		f.found = append(f.found, Unsupported{a.Path[0].Start, end, message})
	}
}

var legacyOctal = lazy.Regexp(`^0\d`)

func (f *finder) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FunctionLiteral:
		if n.Async && n.Generator {
			f.found = append(f.found, Unsupported{int(n.Idx0()) - 1, int(n.ParameterList.Opening), "`maestro-run` has no async generators"})
		}
	case *ast.RegExpLiteral:
		if i := strings.IndexAny(n.Flags, "dv"); i >= 0 {
			f.report(n, "`maestro-run` has no flag `%c` for regular expressions", n.Flags[i])
		}
	case *ast.NumberLiteral:
		if legacyOctal().MatchString(n.Literal) {
			f.report(n, "scripts run in strict mode, where a number cannot start with 0")
		}
	case *ast.WithStatement:
		f.report(n.Object, "scripts run in strict mode, which has no `with`")
	case *ast.NewExpression:
		if callee := path(n.Callee); len(callee) == 1 && callee[0].Name == "URL" && !f.own["URL"] {
			f.report(n.Callee, "scripts have no `URL`, here or in Maestro")
		}
		f.formatter(n.Callee, n.ArgumentList)
	case *ast.CallExpression:
		f.formatter(n.Callee, n.ArgumentList)
		f.faker(n.Callee)
	}
	return true
}

var formatters = strings.Fields("DateTimeFormat NumberFormat toLocaleString toLocaleDateString toLocaleTimeString")

// formatter checks a locale and options that are written in the call.
func (f *finder) formatter(callee ast.Expression, arguments []ast.Expression) {
	member, ok := callee.(*ast.DotExpression)
	if !ok || len(arguments) == 0 || !slices.Contains(formatters, member.Identifier.Name.String()) {
		return
	}
	if tag, ok := arguments[0].(*ast.StringLiteral); ok && tag.Value != "default" {
		if _, err := library.Locale(tag.Value.String()); err != nil {
			f.report(tag, "%v", err)
		}
	}
	options, ok := arguments[len(arguments)-1].(*ast.ObjectLiteral)
	if !ok {
		return
	}
	for _, property := range options.Value {
		if p, ok := property.(*ast.PropertyKeyed); ok && library.Refuses(text(p.Key), text(p.Value)) {
			f.report(p, "`maestro-run` does not support this `%s`", text(p.Key))
		}
	}
}

// text is empty unless e is a quoted string, or a key.
func text(e ast.Expression) string {
	if literal, ok := e.(*ast.StringLiteral); ok {
		return literal.Value.String()
	}
	return ""
}

// faker checks `faker.provider` and `faker.provider().method`.
func (f *finder) faker(callee ast.Expression) {
	member, ok := callee.(*ast.DotExpression)
	if !ok || f.own["faker"] {
		return
	}
	owner := path(member.Left)
	if call, ok := member.Left.(*ast.CallExpression); ok {
		owner = path(call.Callee)
		if len(owner) != 2 {
			return
		}
	} else if len(owner) != 1 {
		return
	}
	if owner[0].Name != "faker" {
		return
	}
	prefix, shown, name := "", "faker", member.Identifier.Name.String()
	if len(owner) == 2 {
		prefix, shown = owner[1].Name+".", "faker."+owner[1].Name+"()"
	}
	var known []string
	for _, entry := range library.Faker() {
		if rest, ok := strings.CutPrefix(entry, prefix); ok && !strings.Contains(rest, ".") {
			known = append(known, rest)
		}
	}
	// None are known of what is no provider, or is reported already.
	if known == nil || slices.Contains(known, name) {
		return
	}
	advice := ""
	if meant, ok := spelling.Guess(name, known); ok {
		advice = "; did you mean `" + meant + "`?"
	}
	f.report(&member.Identifier, "`%s` has no `%s` in `maestro-run`%s", shown, name, advice)
}
