// Package secret knows which values are secrets, and takes them out of text.
package secret

import (
	"encoding/json"
	"html"
	"regexp"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
)

// Hidden stands in for a secret.
const Hidden = "***"

// Set is the secrets of a run. It only grows, and is safe for concurrent use.
type Set struct {
	mu    sync.RWMutex
	names []string
	// spellings holds each secret in the forms that it takes in text.
	spellings map[string]bool
	flows     map[*flow.Flow]bool
}

// NewSet knows the built-in names only.
func NewSet() *Set { return &Set{spellings: map[string]bool{}, flows: map[*flow.Flow]bool{}} }

// Declare makes the values of more names secrets.
func (s *Set) Declare(names ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		if !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
		}
	}
}

var builtIn = []string{"password", "secret", "token", "api_key", "apikey"}

// IsSecretName judges a variable's name, or a path such as `output.user.password`.
// A declared name covers its members too. A built-in one does not, since
// `output.resetPassword` is as likely to hold a page's selectors.
func (s *Set) IsSecretName(path string) bool {
	end := strings.ToLower(strings.TrimRight(path, `"']`))
	if slices.ContainsFunc(builtIn, func(name string) bool { return strings.HasSuffix(end, name) }) {
		return true
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.ContainsFunc(s.names, func(name string) bool { return strings.Contains(dotted(path), dotted(name)) })
}

// dotted puts a dot on both sides of each part of a path.
func dotted(path string) string {
	return "." + strings.Join(strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(`.[]"'`, r) }), ".") + "."
}

// AddNamed adds a value if its name makes it a secret.
func (s *Set) AddNamed(name, value string) {
	// This word is what a secret that nobody set evaluates to.
	if value != "undefined" && s.IsSecretName(name) {
		s.Add(value)
	}
}

var plainQuoting = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// Add makes a value a secret.
func (s *Set) Add(value string) {
	if strings.TrimSpace(value) == "" {
		return
	}
	quoted, _ := json.Marshal(value)
	unescaped, _ := unescape(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range []string{
		value, strings.Join(strings.Fields(value), " "), string(quoted[1 : len(quoted)-1]), plainQuoting.Replace(value),
		strings.ReplaceAll(value, "'", "''"), html.EscapeString(value), regexp.QuoteMeta(value),
		strings.ReplaceAll(value, "+", " "), unescaped, // as unescape reads it
	} {
		if strings.TrimSpace(spelling) != "" {
			s.spellings[spelling] = true
		}
	}
}

// AddAuthored adds the secrets that a flow spells out in an `env`, since steps are shown as written.
func (s *Set) AddAuthored(f *flow.Flow) {
	s.mu.Lock()
	known := s.flows[f]
	s.flows[f] = true
	s.mu.Unlock()
	if known {
		return
	}
	for _, slot := range f.Slots {
		t := slot.Template
		if t == nil || slot.Key == nil || slot.Field == nil || slot.Key.Value == slot.Field.Name || !s.IsSecretName(slot.Key.Value) {
			continue
		}
		// `${PASSWORD}` gives nothing away, but `${PASSWORD || "abc"}` does.
		if t.Outside() != "" || slices.ContainsFunc(t.Placeholders, func(p *flow.Placeholder) bool { return p.Kind != flow.PathLookup }) {
			s.Add(slot.Node.Value)
			s.Add(strings.Trim(slot.Node.Span.Text(), `"'`))
		}
	}
}
