package ide

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/variables"
)

// Renamable returns the name that Rename would change, or says why there is none.
func (ide *IDE) Renamable(file *source.File, offset int) (source.Span, error) {
	m, err := ide.renamable(file, offset)
	if err != nil {
		return source.Span{}, err
	}
	return m.Span, nil
}

func (ide *IDE) renamable(file *source.File, offset int) (*variables.Mention, error) {
	switch m := ide.variables.At(file.Path, offset); {
	case m == nil:
		return nil, errors.New("only a variable can be renamed here; to rename a flow, rename its file")
	case variables.Builtins[m.Name] != "" || strings.HasPrefix(m.Name, "maestro."):
		return nil, fmt.Errorf("`%s` is Maestro's own", m.Name)
	case strings.Trim(m.Span.Text(), "0123456789") == "":
		return nil, fmt.Errorf("`%s` is a place in a list, not a name", m.Span.Text())
	case m.Kind == variables.Local:
		return nil, fmt.Errorf("`%s` belongs to this one `${...}`; edit it there", m.Name)
	case slices.ContainsFunc(ide.variables.Definitions(m), func(d *variables.Mention) bool { return d.Span.Start == d.Span.End }):
		return nil, fmt.Errorf("`%s` is a step's default name; give the step a name of its own first", m.Name)
	default:
		return m, nil
	}
}

// Rename returns the edits that give a variable, or the last name in a path
// under `output`, a new name in every flow, script and settings file.
func (ide *IDE) Rename(file *source.File, offset int, name string) ([]source.Edit, error) {
	m, err := ide.renamable(file, offset)
	if err != nil {
		return nil, err
	}
	full := m.Name[:strings.LastIndex(m.Name, ".")+1] + name
	program, _ := js.Parse(name)
	switch {
	case program == nil || !slices.Equal(program.Path(), []string{name}) || syntax.Scalar(name) != name || strings.Contains(name, "$"):
		return nil, fmt.Errorf("`%s` cannot be a name; use letters, digits and `_`, and no word that YAML or JavaScript reserves", source.Short(name))
	case slices.Contains(variables.Reserved, full) || variables.Builtins[full] != "":
		return nil, fmt.Errorf("`%s` is Maestro's own", full)
	case full == m.Name:
		return nil, nil
	}

	var edits []source.Edit
	var paths []string
	for _, other := range ide.variables.References(m) {
		edits, paths = append(edits, renameOne(other, name)), append(paths, other.Span.File.Path)
	}
	for _, path := range slices.Compact(paths) {
		for _, span := range ide.inBrokenSteps(path, m.Name) {
			edits = append(edits, span.Replace(name))
		}
		for _, other := range slices.Concat(ide.variables.In(path), ide.variables.Visible(path, nil), ide.variables.Outputs(path)) {
			if other.Name == full {
				return nil, fmt.Errorf("`%s` is in use already, at %s", full, place(other.Span, file))
			}
		}
	}
	return edits, nil
}

// inBrokenSteps finds the last part of each `${name` on a line whose error hid it from the parser.
func (ide *IDE) inBrokenSteps(path, name string) (spans []source.Span) {
	f := ide.flow(path)
	if f == nil {
		return nil
	}
	last := strings.LastIndex(name, ".") + 1
	lookup := regexp.MustCompile(`[^\\]\$\{\s*` + regexp.QuoteMeta(name[:last]) + `(` + regexp.QuoteMeta(name[last:]) + `)(?:[^\pL\d_]|$)`)
	for _, m := range lookup.FindAllStringSubmatchIndex(f.File.Text, -1) {
		line := f.File.Line(f.File.LineAt(m[2]))
		if ide.variables.At(path, m[2]) == nil && slices.ContainsFunc(f.Diagnostics, func(d *source.Diagnostic) bool {
			return d.Severity == source.Error && line.Contains(d.Span.Start)
		}) {
			spans = append(spans, f.File.Span(m[2], m[3]))
		}
	}
	return spans
}

// renameOne keeps the other half of JavaScript's `{name}`, which is both a key and a variable.
func renameOne(m *variables.Mention, name string) source.Edit {
	switch {
	case !m.Shorthand:
	case m.IsOutput():
		name += ": " + m.Span.Text()
	default:
		name = m.Span.Text() + ": " + name
	}
	return m.Span.Replace(name)
}
