package secret

import (
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

// This file finds the secrets that are spelt out in files, since steps and faulty lines are shown as written.

// AddAuthored learns from a flow: the secrets in its `env` and its code, the
// names that it uses as ids, and the paths of its files.
func (s *Set) AddAuthored(f *flow.Flow) {
	s.KeepPath(source.DisplayPath(f.File.Path))
	for _, slot := range f.Slots {
		if slot.Ref != nil {
			s.KeepPath(slot.Node.Value)
			s.KeepPath(source.DisplayPath(slot.Ref.Path))
		}
		if slot.Template == nil {
			continue
		}
		isEntry := slot.Key != nil && slot.Field != nil && slot.Key.Value != slot.Field.Name
		isSecret := isEntry && s.IsSecretName(slot.Key.Value)
		if isSecret && slot.Template.Outside() != "" {
			s.add(slot.Key.Value, slot.Node.Value, true)
			s.add(slot.Key.Value, strings.Trim(slot.Node.Span.Text(), `"'`), true)
		}
		for _, p := range slot.Template.Placeholders {
			switch {
			case p.Kind == flow.PathLookup && slot.Field != nil && slot.Field.Name == "id":
				s.addID(strings.Join(p.Path, "."))
			case p.Kind == flow.PathLookup:
			case isSecret:
				s.addLiterals(slot.Key.Value, p.Code, true)
			default:
				s.addAssigned(p.Code, s)
			}
		}
	}
}

// KeepPath leaves a file's path whole in any text.
func (s *Set) KeepPath(path string) {
	if filepath.Ext(path) == "" {
		return // it would be a word like any other
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.paths[path] = true
}

func (s *Set) addID(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ids[dotted(path)] = true
	if v := s.outputs[dotted(path)]; v != nil {
		v.isID = true
	}
}

var (
	// assignment is a name and what gives it a value, or compares it with one, in JavaScript, TOML or YAML.
	assignment = lazy.Regexp(`([\w.-]+(?:\[["'][\w -]+)?)["'\]]*\s*(?::|[!=]?==?|\|\|=?|\?\?=?)\s*`)
	// codeToken is a literal in quotes, which may be left open, a word, a comparison or one character.
	codeToken = lazy.Regexp(`(?s)^(?:"((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.|'')*)'?|` + "`([^`]*)`?" + `|(\d[\w.]*)|\w+|[!=]==?\s*\S+|.)`)
)

// addAssigned adds the literals that code gives to the names that rules calls secret.
func (s *Set) addAssigned(code string, rules *Set) {
	const reach = 10_000 // keeps a long line linear
	for _, m := range assignment().FindAllStringSubmatchIndex(code, -1) {
		if name := code[m[2]:m[3]]; rules.IsSecretName(name) {
			s.addLiterals(name, code[m[1]:min(m[1]+reach, len(code))], false)
		}
	}
}

// addLiterals adds those that the expression at the start of code may evaluate
// to. One in brackets, such as the address in a call, is no part of the value.
func (s *Set) addLiterals(name, code string, given bool) {
	for depth := 0; code != "" && depth >= 0; {
		m := codeToken().FindStringSubmatch(code)
		code = code[len(m[0]):]
		switch literal := m[1] + m[2] + m[3] + m[4]; {
		case strings.Contains("([{", m[0]):
			depth++
		case strings.Contains(")]}", m[0]):
			depth--
		case depth > 0:
		case strings.Contains(",;\n&", m[0]):
			return
		case literal != "" && !strings.HasPrefix(literal, "${"):
			s.add(name, fromJSON(literal), given)
			s.add(name, literal, given)
		}
	}
}

// bareEntry is an entry of YAML or TOML whose value has no quotes. It ends with the line, or with its item in `{ }`.
var bareEntry = lazy.Regexp(`(?:^[\s-]*|[{,]\s*)["']?([\w.-]+)["']?\s*[:=]\s*([^\s"'].*?)(?:,\s|\s*}[\s,}]|\s*}?\s*$)`)

// onLine returns the secrets that are spelt out around a place. The line may not parse, so it is searched as plain text.
func (s *Set) onLine(line source.Span) *Set {
	found, text := NewSet(), line.Text()
	found.addAssigned(text, s)
	if filepath.Ext(line.File.Path) == ".js" {
		return found
	}
	for {
		m := bareEntry().FindStringSubmatchIndex(text)
		if m == nil {
			return found
		}
		name, bare := text[m[2]:m[3]], text[m[4]:m[5]]
		if s.IsSecretName(name) && !strings.HasPrefix(bare, "${") {
			found.add(name, bare, true)
		}
		text = text[m[4]:]
	}
}

// near cuts the first line of a span to more than a diagnostic shows of it.
func near(span source.Span) source.Span {
	const reach = 1000
	line := span.File.Line(span.File.LineAt(span.Start))
	start := min(max(span.Start, line.Start), line.End)
	return span.File.Span(max(line.Start, start-reach), min(line.End, start+reach))
}

// quotation is how a message quotes a file.
var quotation = lazy.Regexp("`[^`]+`")

// Diagnostic returns a copy of d that shows no secret, in its messages or in its line. Its position stays.
func (s *Set) Diagnostic(d *source.Diagnostic) *source.Diagnostic {
	masked, line := *d, near(d.Span)
	own := s.onLine(line)
	var hidden []stretch
	for _, span := range d.Hidden {
		hidden = append(hidden, stretch{span.Start - line.Start, span.End - line.Start})
	}
	masked.Hidden = nil
	for _, at := range join(slices.Concat(hidden, s.find(line.Text(), false), own.find(line.Text(), false))) {
		span := line.File.Span(line.Start+at.start, line.Start+at.end)
		masked.Hidden = append(masked.Hidden, span)
		// A message about a secret may quote any part of it, such as what YAML reads it as.
		if span.Start <= d.Span.End && d.Span.Start < span.End && !strings.Contains(span.Text(), "${") {
			masked.Message = withoutPartsOf(span.Text(), masked.Message)
		}
	}
	masked.Message = own.Mask(s.Mask(masked.Message))
	masked.Notes = slices.Clone(d.Notes)
	for i, note := range masked.Notes {
		masked.Notes[i].Message = own.Mask(s.Mask(note.Message))
	}
	return &masked
}

func withoutPartsOf(secret, message string) string {
	return quotation().ReplaceAllStringFunc(message, func(quoted string) string {
		part := strings.TrimSuffix(strings.Trim(quoted, "`"), "…")
		if strings.ContainsFunc(part, isWordPart) && strings.Contains(secret, part) {
			return "`" + Hidden + "`"
		}
		return quoted
	})
}

// lookupOnly matches a value that only hands a variable on.
var lookupOnly = lazy.Regexp(`^\$\{[\w.\s]+\}$`)

// MaskNamed masks the value of a variable as a file spells it.
func (s *Set) MaskNamed(name, authored string) string {
	if authored != "" && s.IsSecretName(name) && !lookupOnly().MatchString(authored) {
		return Hidden
	}
	return s.Mask(authored)
}
