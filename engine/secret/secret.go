// Package secret knows which values are secrets, and takes them out of text.
package secret

import (
	"encoding/json"
	"html"
	"net/url"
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

var (
	builtIn  = regexp.MustCompile(`(?i)(password|secret|token|api_?key)$`)
	lastPart = regexp.MustCompile(`([^.\["']*)["']?\]?$`)
)

// IsSecretName judges a variable's name, or a path such as `output.user.password`.
func (s *Set) IsSecretName(path string) bool {
	last := lastPart.FindStringSubmatch(path)[1]
	s.mu.RLock()
	defer s.mu.RUnlock()
	return builtIn.MatchString(last) || slices.Contains(s.names, path) || slices.Contains(s.names, last)
}

// AddNamed adds a value if its name makes it a secret.
func (s *Set) AddNamed(name, value string) {
	// This word is what a secret that nobody set evaluates to.
	if value != "undefined" && s.IsSecretName(name) {
		s.Add(value)
	}
}

// uriComponent turns Go's escaping into that of JavaScript's encodeURIComponent.
var uriComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")

// Add makes a value a secret.
func (s *Set) Add(value string) {
	if strings.TrimSpace(value) == "" {
		return
	}
	quoted, _ := json.Marshal(value)
	plainlyQuoted := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(value)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, spelling := range []string{
		value, strings.Join(strings.Fields(value), " "), string(quoted[1 : len(quoted)-1]), plainlyQuoted,
		strings.ReplaceAll(value, "'", "''"), url.QueryEscape(value), url.PathEscape(value),
		uriComponent.Replace(url.QueryEscape(value)), html.EscapeString(value), regexp.QuoteMeta(value),
	} {
		s.spellings[spelling] = true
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

// Mask replaces each run of text that secrets cover, overlapping ones too.
func (s *Set) Mask(text string) string {
	var covered []bool
	cover := func(start, end int) {
		if covered == nil {
			covered = make([]bool, len(text))
		}
		for i := start; i < end; i++ {
			covered[i] = true
		}
	}
	s.mu.RLock()
	for spelling := range s.spellings {
		for start := range occurrences(text, spelling) {
			cover(start, start+len(spelling))
		}
		// A message may cut a long value short.
		for end := range occurrences(text, "…") {
			for length := min(len(spelling), end); length >= shortestPart; length-- {
				if strings.HasSuffix(text[:end], spelling[:length]) {
					cover(end-length, end)
					break
				}
			}
		}
	}
	s.mu.RUnlock()
	if covered == nil {
		return text
	}
	var masked strings.Builder
	for i := range len(text) {
		if !covered[i] {
			masked.WriteByte(text[i])
		} else if i == 0 || !covered[i-1] {
			masked.WriteString(Hidden)
		}
	}
	return masked.String()
}

// shortestPart is the least of a secret's start that counts as giving it away.
const shortestPart = 4

func occurrences(text, part string) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for from := 0; ; from += len(part) {
			next := strings.Index(text[from:], part)
			if from += next; next < 0 || !yield(from) {
				return
			}
		}
	}
}

// MaskName is Mask for a file's name.
func (s *Set) MaskName(name string) string { return strings.ReplaceAll(s.Mask(name), Hidden, "___") }
