// Package secret knows which values are secrets, and takes them out of text.
//
// A secret is masked in two ways. It is sought in any text, also where it is
// escaped. And it is masked in place, where it stands after its name. Some
// values are too likely to mean something else, so they get only the second:
// see value.isSought.
package secret

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"maestro-tools/analysis/source"
)

// Hidden stands in for a secret.
const Hidden = source.Mask

// Set is the secrets of a run or a check. It only grows, and is safe for concurrent use.
type Set struct {
	mu       sync.RWMutex
	declared []string // as dotted gives them
	values   map[string]*value
	// ids holds the variables and paths that flows use as a selector's `id`.
	ids map[string]bool
	// outputs holds the latest secret at each path under `output`.
	outputs map[string]*value
	// paths holds the paths of files, which masking leaves whole.
	paths map[string]bool
	// public holds values that were typed into ordinary fields. One may still become a secret.
	public map[string]bool
	// version counts the changes that may mask more.
	version int
}

// value is what is known of one secret.
type value struct {
	// spellings are the forms that it takes in text. A short value has none.
	spellings []string
	// encodings are its forms within Base64.
	encodings []string
	// names are the last parts of the names that it was seen under.
	names []string
	// given is false if only scripts have made it.
	given           bool
	isID, isOwnName bool
}

// isSought is false for a page object's selector, such as `{password: "password"}`.
func (v *value) isSought() bool { return !v.isOwnName && (v.given || !v.isID) }

// NewSet knows the built-in names only.
func NewSet() *Set {
	return &Set{values: map[string]*value{}, ids: map[string]bool{}, outputs: map[string]*value{}, paths: map[string]bool{}, public: map[string]bool{}}
}

// Declare makes the values of more names secrets.
func (s *Set) Declare(names ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		if !slices.Contains(s.declared, dotted(name)) {
			s.declared = append(s.declared, dotted(name))
			s.version++
		}
	}
}

var builtIn = []string{"password", "secret", "token", "api_key", "apikey"}

// IsSecretName judges a variable's name, or a path such as `output.user.password`.
// A declared name covers its members too. A built-in one does not, since
// `output.resetPassword` is as likely to hold a page's selectors.
func (s *Set) IsSecretName(path string) bool {
	// In a header's name, such as X-Api-Key, a hyphen stands for the underscore.
	end := strings.ReplaceAll(strings.ToLower(strings.TrimRight(path, `"']`)), "-", "_")
	return slices.ContainsFunc(builtIn, func(name string) bool { return strings.HasSuffix(end, name) }) || s.isDeclared(path)
}

func (s *Set) isDeclared(path string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.declared, func(name string) bool { return strings.Contains(dotted(path), name) })
}

func parts(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"'`, r) })
}

// Path spells a path with dots alone: `output.list[0]` is output.list.0.
func Path(path string) string { return strings.Join(parts(path), ".") }

// dotted puts a dot on both sides of each part of a path.
func dotted(path string) string { return "." + Path(path) + "." }

func lastPart(path string) string {
	all := parts(path)
	if len(all) == 0 {
		return ""
	}
	return all[len(all)-1]
}

// typed is the name that a value without one stands after: that of the step which types it.
const typed = "inputText"

// Add makes a value a secret, such as one that is typed into a password field.
func (s *Set) Add(text string) { s.add(typed, text, true) }

// AddPublic notes a value that was typed into an ordinary field.
func (s *Set) AddPublic(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.public[text] = true
}

// IsJudged is true of a value that is known to be a secret, or to be public.
func (s *Set) IsJudged(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.values[text] != nil || s.public[text]
}

// Version changes whenever a text that was masked before may need masking again.
func (s *Set) Version() int {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.version
}

// AddNamed adds the value of a variable, or of a path under `output`, if its name makes it a secret.
func (s *Set) AddNamed(name, text string) {
	// This word is what a secret that nobody set evaluates to.
	if text != "undefined" && s.IsSecretName(name) {
		s.add(name, text, !isOutput(name))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.values[text]; v != nil && s.ids[dotted(name)] {
		v.isID = true
	}
}

func isOutput(path string) bool {
	return strings.HasPrefix(path, "output.") || strings.HasPrefix(path, "output[")
}

func (s *Set) add(path, text string, given bool) {
	if strings.TrimSpace(text) == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	v, name := s.values[text], lastPart(path)
	if v == nil {
		v = &value{spellings: spellings(text), encodings: encodings(text)}
		s.values[text] = v
	}
	if !slices.Contains(v.names, name) {
		v.names = append(v.names, name)
		s.version++
	}
	v.given = v.given || given
	v.isOwnName = v.isOwnName || strings.EqualFold(words(text), words(name))
	if isOutput(path) {
		s.outputs[dotted(path)] = v
	}
}

// words drops what separates words, so that `new-password` equals the name `newPassword`.
func words(text string) string { return separators.Replace(text) }

var separators = strings.NewReplacer("-", "", "_", "", " ", "")

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// isShort is true for a text that occurs everywhere, such as one digit of a PIN.
func isShort(text string) bool { return utf8.RuneCountInString(strings.TrimSpace(text)) <= 2 }

var plainQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// shortestLine is the least length of one line of a longer secret, such as a key file, that is sought alone.
const shortestLine = 12

func spellings(text string) []string {
	if isShort(text) {
		return nil
	}
	quoted, _ := json.Marshal(text)
	all := []string{
		strings.Join(strings.Fields(text), " "), string(quoted[1 : len(quoted)-1]), plainQuoting.Replace(text),
		strings.ReplaceAll(text, "'", "''"), html.EscapeString(text), regexp.QuoteMeta(text), strings.ReplaceAll(text, "+", " "),
		strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")),
	}
	// Reading a text back also undoes what only looks like an escape in the secret.
	for r := range readings(text) {
		all = append(all, r.text)
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestLine {
			all = append(all, line)
		}
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), isShort)
}
