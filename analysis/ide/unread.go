package ide

import (
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

// The parser passes over a broken step, and over all that stands under a misspelt
// key. An edit must not: that text counts again as soon as someone fixes it.

// unreadScalars returns the values that the parser made nothing of.
func unreadScalars(f *flow.Flow) (nodes []*syntax.Node) {
	skip := map[*syntax.Node]bool{}
	for _, slot := range f.Slots {
		skip[slot.Node] = true
	}
	for _, document := range f.Documents {
		for n := range document.Root.All() {
			for _, pair := range n.Pairs {
				skip[pair.Key] = true
			}
			if n.IsScalar() && !skip[n] {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}

var commentStart = regexp.MustCompile(`^\s*#`)

// unreadWords returns the places of a word in the parts of a flow or script that could not be read.
func (ide *IDE) unreadWords(path, word string) []source.Span {
	if ide.ws.Kind(path) == workspace.ScriptFile {
		if script, err := ide.ws.Script(path); err == nil && script.Program == nil {
			return occurrences(script.File, word)
		}
	}
	f := ide.flow(path)
	if f == nil {
		return nil
	}
	return slices.DeleteFunc(occurrences(f.File, word), func(at source.Span) bool {
		line := f.File.Line(f.File.LineAt(at.Start))
		for _, p := range f.Placeholders() {
			if p.Span.Contains(at.Start) {
				return p.Program != nil
			}
		}
		if commentStart.MatchString(line.Text()) {
			return true
		}
		for _, slot := range f.Slots {
			if slot.Node.IsScalar() && slot.Shape.Kind != flow.Anything && slot.Node.Span.Contains(at.Start) {
				return slot.Template == nil || !slices.ContainsFunc(slot.Template.Unclosed, func(open source.Span) bool { return open.End <= at.Start })
			} else if slot.Key != nil && slot.Key.Span.Contains(at.Start) {
				return true
			}
		}
		return !isWrittenAsName(at)
	})
}

var (
	inPlaceholder = regexp.MustCompile(`(?:^|[^\\])\$\{[^}]*$`)
	beforeKey     = regexp.MustCompile(`(?:^|[{,])\s*["']?$`)
	afterKey      = regexp.MustCompile(`^["']?\s*(?::|$)`)
)

// isWrittenAsName is true for a word inside a `${`, or one that looks like an entry of an `env`.
func isWrittenAsName(word source.Span) bool {
	line := word.File.Line(word.File.LineAt(word.Start))
	before, after := line.Head().To(word.Head()).Text(), word.Tail().To(line).Text()
	return inPlaceholder.MatchString(before) || beforeKey.MatchString(before) && afterKey.MatchString(after)
}

func occurrences(file *source.File, word string) (spans []source.Span) {
	for _, m := range regexp.MustCompile(regexp.QuoteMeta(word)).FindAllStringIndex(file.Text, -1) {
		before, _ := utf8.DecodeLastRuneInString(file.Text[:m[0]])
		after, _ := utf8.DecodeRuneInString(file.Text[m[1]:])
		if !isNamePart(before) && !isNamePart(after) {
			spans = append(spans, file.Span(m[0], m[1]))
		}
	}
	return spans
}

func isNamePart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }
