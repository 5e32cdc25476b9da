// Package app knows the ids and texts in an app's source, and traces selectors
// to them. It reads each language only as far as its strings, and runs nothing.
package app

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/pattern"
)

// Name is a string in the source that a selector may mean.
type Name struct {
	// Value is the string as the app shows it, with a Hole for each part that it computes.
	Value string
	Kind  Kind
	// Start and End are the bytes between the quotes or tags.
	Start, End int
	// Key is what it is given to: an attribute, a property, a function or a resource.
	Key string
}

// Kind is what the source says that a string is for.
type Kind uint8

const (
	Literal     Kind = iota // the source does not say
	ID                      // it follows a marker, such as `testID`
	Text                    // a resource, or the text of an element
	Translation             // a resource in a language other than English or the default
)

// Hole stands for a computed part, as in `row-${id}` or `%d items`.
const Hole = "\x00"

// maxValue is longer than any text that a selector spells out.
const maxValue = 600

// IsTemplate is true if the name has a hole.
func (n Name) IsTemplate() bool { return strings.Contains(n.Value, Hole) }

// Shown is the value with an ellipsis for each hole.
func (n Name) Shown() string { return strings.ReplaceAll(n.Value, Hole, "…") }

// Pattern is a selector's text that matches the name.
func (n Name) Pattern() string {
	if !n.IsTemplate() {
		return pattern.Readable(n.Value)
	}
	return strings.ReplaceAll(pattern.Quote(n.Value), Hole, ".*")
}

// MayBe is true for a name that is not marked as an id, or as a text, but looks like one.
func (n Name) MayBe(isID bool) bool {
	if isID {
		return n.Kind == Literal && readsAsID(n.Value) && !strings.Contains(n.Value, "/")
	}
	return n.Kind == Translation || n.Kind == Literal && readsAsText(n.Value)
}

// reader collects the names of one file.
type reader struct {
	text     string
	language *language
	// resource is the kind of a resource in this file: Text or Translation, or Literal in plain data.
	resource Kind
	names    []Name
	// depth counts the brackets and elements that are open.
	depth int
	// closed holds the elements that the file closes; see closes.
	closed map[string]bool
}

var (
	// The placeholders of printf, and of the libraries for translation.
	placeholder = lazy.Regexp(`%(\d+\$)?[-+0,]?\d*(\.\d+)?(ll?)?[sdfiu@]|%#@\w+@|\{\{[^{}]*\}\}|[%$]?\{[\w. ,]*\}`)
	inlineTag   = lazy.Regexp(`</?[\w:]+(\s[^<>]*)?/?>`)
	holes       = lazy.Regexp(Hole + `+`)
)

// add records a string, unless no selector could mean it.
func (r *reader) add(kind Kind, key, value string, start, end int) {
	if len(value) > maxValue {
		return
	}
	if strings.Contains(value, "{") {
		if forms := pluralForms(value); forms != nil {
			for _, form := range forms {
				r.add(kind, key, form, start, end)
			}
			return
		}
	}
	if strings.ContainsAny(value, "%{") {
		value = strings.ReplaceAll(placeholder().ReplaceAllString(value, Hole), "%%", "%")
	}
	if kind != ID && strings.Contains(value, "</") {
		value = inlineTag().ReplaceAllString(value, "")
	}
	if strings.Contains(value, Hole+Hole) {
		value = holes().ReplaceAllString(value, Hole)
	}
	value = squeeze(value)
	if strings.ContainsFunc(value, unicode.IsLetter) || kind == ID && strings.Trim(value, Hole) != "" {
		r.names = append(r.names, Name{value, kind, start, end, key})
	}
}

var (
	pluralHead = lazy.Regexp(`\{\s*\w+\s*,\s*(plural|select|selectordinal)\s*,`)
	pluralForm = lazy.Regexp(`^\s*(offset:\d+\s*)?=?\w+\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
)

// pluralForms spells out the first choice of an ICU message, as in
// `{n, plural, one {# tea} other {# teas}}`. Later choices become holes.
func pluralForms(message string) (forms []string) {
	head := pluralHead().FindStringIndex(message)
	if head == nil {
		return nil
	}
	rest := message[head[1]:]
	for m := pluralForm().FindStringSubmatch(rest); m != nil; m = pluralForm().FindStringSubmatch(rest) {
		forms, rest = append(forms, m[2]), rest[len(m[0]):]
	}
	_, after, _ := strings.Cut(rest, "}")
	if next := pluralHead().FindStringIndex(after); next != nil {
		after = after[:next[0]] + Hole
	}
	for i, form := range forms {
		forms[i] = message[:head[0]] + strings.ReplaceAll(form, "#", Hole) + after
	}
	return forms
}

// squeeze trims a text, and makes one space of each run of white space.
func squeeze(text string) string {
	for i := range len(text) {
		if c := text[i]; c >= utf8.RuneSelf || c == '\n' || c == '\r' || c == '\t' || c == ' ' && (i == 0 || i == len(text)-1 || text[i-1] == ' ') {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return text
}

// readsAsText is true for a literal that looks written for people, and not like a key or a path.
func readsAsText(value string) bool {
	first, _ := utf8.DecodeRuneInString(value)
	return strings.Contains(value, " ") || first >= utf8.RuneSelf || unicode.IsUpper(first) && !strings.ContainsAny(value, "_/")
}

// readsAsID is true for a literal of several words with no space, such as `sign-in` or `signIn`.
func readsAsID(value string) bool {
	return !strings.Contains(value, " ") &&
		(strings.ContainsAny(value, "-_.:") || strings.ContainsFunc(value[1:], unicode.IsUpper) && strings.ContainsFunc(value, unicode.IsLower))
}
