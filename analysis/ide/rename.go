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
	"maestro-tools/analysis/workspace"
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
	case variables.IsGlobal(m.Name) || slices.Contains(inherited, m.Span.Text()):
		return nil, fmt.Errorf("`%s` is also a name of JavaScript's or Maestro's, so its uses cannot be told apart", m.Span.Text())
	case strings.Trim(m.Span.Text(), "0123456789") == "":
		return nil, fmt.Errorf("`%s` is a place in a list, not a name", m.Span.Text())
	case m.IsDeclared():
		return nil, fmt.Errorf("`%s` belongs to this one `${...}`; edit it there", m.Name)
	case slices.ContainsFunc(ide.variables.Definitions(m), func(d *variables.Mention) bool { return d.Span.Start == d.Span.End }):
		return nil, fmt.Errorf("`%s` is a step's default name; give the step a name of its own first", m.Name)
	default:
		return m, nil
	}
}

// Change is some edits, with what is left for the user to do.
type Change struct {
	Edits []source.Edit
	Notes []string
}

// Rename gives a variable, or the last name in a path under `output`, a new name
// in every flow, script and settings file. It refuses unless it can see every use.
func (ide *IDE) Rename(file *source.File, offset int, name string) (Change, error) {
	m, err := ide.renamable(file, offset)
	if err != nil {
		return Change{}, err
	}
	parents, old := "", m.Name
	if m.IsOutput() {
		last := strings.LastIndex(m.Name, ".") + 1
		parents, old = m.Name[:last], m.Name[last:]
	}
	if name == old {
		return Change{}, nil
	} else if err := checkName(parents, name); err != nil {
		return Change{}, err
	}

	symbol := ide.variables.Symbol(m)
	switch rival, isTaken := symbol.Rivals[name]; {
	case isTaken:
		return Change{}, fmt.Errorf("`%s` is in use already, at %s", parents+name, place(rival, file))
	case symbol.Computed.File != nil && m.IsOutput():
		return Change{}, fmt.Errorf("`%s` cannot be renamed safely: at %s its object meets computed keys, or code or data from elsewhere", m.Name, place(symbol.Computed, file))
	case symbol.Computed.File != nil:
		return Change{}, fmt.Errorf("`%s` cannot be renamed safely: the code at %s can read a variable without spelling out its name", m.Name, place(symbol.Computed, file))
	case m.IsOutput() && !symbol.IsAssigned():
		return Change{}, fmt.Errorf("`%s` cannot be renamed: no script here sets it", m.Name)
	case m.IsOutput() && (old == "length" || name == "length"):
		return Change{}, errors.New("every text and list has a `length` too, so its uses cannot be told apart")
	}

	var change Change
	for _, other := range symbol.Mentions {
		if other.Hides(name) {
			return Change{}, fmt.Errorf("the code at %s has a `%s` of its own, which would hide the variable", place(other.Span, file), name)
		}
		change.Edits = append(change.Edits, renameOne(other, name))
	}
	for _, path := range symbol.Files {
		for _, span := range ide.unreadWords(path, old) {
			if !startsPlaceholder(span, parents) || !m.IsOutput() && !isMentionedIn(symbol, path) {
				return Change{}, fmt.Errorf("`%s` may be used at %s, which cannot be read as it stands; fix that first", m.Name, place(span, file))
			}
			change.Edits = append(change.Edits, span.Replace(name))
		}
	}
	masks, err := ide.keepMasked(symbol, parents, old, name)
	if err != nil {
		return Change{}, err
	}
	change.Edits = append(change.Edits, masks...)
	if symbol.FromOutside && strings.HasPrefix(old, shellPrefix) && !strings.HasPrefix(name, shellPrefix) {
		change.Notes = []string{fmt.Sprintf("The shell gives `%s`, but only names that start with `%s`. Give `%s` with `-e`.", old, shellPrefix, name)}
	} else if symbol.FromOutside {
		change.Notes = []string{fmt.Sprintf("`%s` can come from outside the flows. Rename it to `%s` where `-e` or the shell gives it, too.", old, name)}
	}
	return change, nil
}

const shellPrefix = "MAESTRO_"

var (
	// strictWords are reserved in strict mode, in which Maestro runs all code.
	strictWords = strings.Fields("await enum implements interface let package private protected public static yield")
	// inherited holds the names that every object has, the global one too, or that JavaScript calls by itself.
	inherited = strings.Fields(`__proto__ constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toJSON toLocaleString toString valueOf`)
)

func checkName(parents, name string) error {
	program, _ := js.Parse(name)
	switch {
	case program == nil || !slices.Equal(program.Path(), []string{name}) || syntax.Scalar(name) != name || strings.Contains(name, "$") || slices.Contains(strictWords, name):
		return fmt.Errorf("`%s` cannot be a name; use letters, digits and `_`, and no word that YAML or JavaScript reserves", source.Short(name))
	case slices.Contains(variables.Reserved, parents+name) || variables.Builtins[parents+name] != "":
		return fmt.Errorf("`%s` is Maestro's own", name)
	case variables.IsGlobal(parents+name) || slices.Contains(inherited, name):
		return fmt.Errorf("`%s` is JavaScript's own", name)
	}
	return nil
}

// startsPlaceholder is true for the last name of a path that follows a `${`. That much is clear even in a broken step.
func startsPlaceholder(name source.Span, parents string) bool {
	before, ok := strings.CutSuffix(name.File.Text[:name.Start], parents)
	return ok && workspace.IsYAML(name.File.Path) && strings.HasSuffix(strings.TrimRight(before, " "), "${")
}

func isMentionedIn(symbol *variables.Symbol, path string) bool {
	return slices.ContainsFunc(symbol.Mentions, func(m *variables.Mention) bool { return m.Span.File.Path == path })
}

var bareTOMLKey = regexp.MustCompile(`^\w+$`)

// renameOne keeps the other half of JavaScript's `{name}`, which is both a key and a variable.
func renameOne(m *variables.Mention, name string) source.Edit {
	switch {
	case m.Kind == variables.Setting && !bareTOMLKey.MatchString(name) && strings.IndexAny(m.Span.File.Text[m.Span.End:], `"'`) != 0:
		name = `"` + name + `"`
	case !m.Shorthand:
	case m.IsOutput():
		name += ": " + m.Span.Text()
	default:
		name = m.Span.Text() + ": " + name
	}
	return m.Span.Replace(name)
}
