package secret

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
)

// This file finds the secrets that name themselves in data: the members of a
// JSON object, the password and parameters of an address, and a log's `name=value`.

// member is a value in a text, with its name.
type member struct {
	stretch
	name, value string
}

var (
	jsonKey = lazy.Regexp(`"([^"\\]{1,100})"\s*:\s*`)
	// jsonScalar allows for a string that is cut short.
	jsonScalar = lazy.Regexp(`^(?:"((?:[^"\\\n]|\\.)*)|(-?\d[\d.]*))`)
	// A parameter's name is matched apart from its value, which may be another address.
	parameterName = lazy.Regexp("(?:^|[?&#`])([\\w.-]{1,100})=")
	// In a log, a name may follow anything. In code, that would take `token=reply.body` for a value.
	loggedName     = lazy.Regexp(`([\w.-]{1,100})=`)
	parameterValue = lazy.Regexp(`^([^\s&#"'<>\\` + "`" + `]*[^\s&#"'<>\\` + "`" + `,.;:)}\]])`)
	userInfo       = lazy.Regexp(`://[^\s/:@]*:([^\s/"]+)@`)
)

// noValues are what a log says of a secret without giving it.
var noValues = []string{"", Hidden, "null", "nil", "undefined", "true", "false"}

func (s *Set) members(r reading, isLog bool) (found []member) {
	text := r.text
	add := func(name string, start, end int, decode func(string) string) {
		// `${PASSWORD}` gives nothing away.
		if written := text[start:end]; !slices.Contains(noValues, written) && !strings.HasPrefix(written, "${") {
			found = append(found, member{stretch{start, end}, name, decode(written)})
		}
	}
	addScalar := func(name string, start int) {
		if m := jsonScalar().FindStringSubmatchIndex(text[start:]); m != nil {
			add(name, start+max(m[2], m[4]), start+m[1], fromJSON)
		}
	}
	if strings.Contains(text, `"`) {
		covered := 0
		for _, m := range jsonKey().FindAllStringSubmatchIndex(text, -1) {
			switch name := text[m[2]:m[3]]; {
			case m[0] < covered:
			case s.isDeclared(name), s.IsSecretName(name) && strings.HasPrefix(text[m[1]:], `["`):
				covered = jsonLeaves(text, m[1], func(start int) { addScalar(name, start) })
			case s.IsSecretName(name):
				addScalar(name, m[1])
			}
		}
	}
	if strings.Contains(text, "=") {
		covered, names := 0, parameterName
		if isLog {
			names = loggedName
		}
		for _, m := range names().FindAllStringSubmatchIndex(text, -1) {
			if name := text[m[2]:m[3]]; m[0] >= covered && s.IsSecretName(name) {
				covered = m[1] + len(parameterValue().FindString(text[m[1]:]))
				add(name, m[1], covered, fromQuery)
				if isLog && covered == m[1] {
					addScalar(name, m[1])
				}
			}
		}
	}
	if strings.Contains(text, "@") {
		for _, m := range userInfo().FindAllStringSubmatchIndex(text, -1) {
			add("password", m[2], m[3], fromQuery)
		}
	}
	return found
}

// jsonLeaves calls leaf with the start of each scalar in the JSON value at an offset, and returns where that ends.
func jsonLeaves(text string, offset int, leaf func(start int)) (end int) {
	decoder := json.NewDecoder(strings.NewReader(text[offset:]))
	decoder.UseNumber()
	end = offset
	for depth := 0; ; {
		start := len(text) - len(strings.TrimLeft(text[end:], ",: \t\r\n"))
		token, err := decoder.Token()
		if err != nil {
			leaf(start)
			return end
		}
		end = offset + int(decoder.InputOffset())
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
		case json.Delim('}'), json.Delim(']'):
			depth--
		default:
			if isKey := strings.HasPrefix(strings.TrimSpace(text[end:]), ":"); !isKey {
				leaf(start)
			}
		}
		if depth == 0 {
			return end
		}
	}
}

func fromJSON(written string) string {
	text := written
	_ = json.Unmarshal([]byte(`"`+written+`"`), &text) // what is no JSON stays as it is
	return text
}

func fromQuery(written string) string {
	if text, err := url.QueryUnescape(written); err == nil {
		return text
	}
	return written
}

// AddLogged adds the secrets that are named in what a script prints, so that they are masked elsewhere too.
func (s *Set) AddLogged(text string) {
	var seen []stretch
	for r := range readings(text) {
		for _, m := range s.members(r, true) {
			// A later reading ends a value early, at a quote that was escaped in it.
			at := stretch{r.origin(m.start), r.origin(m.end)}
			if r.origins == nil || !overlapsAny(seen, at) {
				s.add(m.name, m.value, false)
				seen = append(seen, at)
			}
		}
	}
}

func overlapsAny(all []stretch, at stretch) bool {
	for _, other := range all {
		if other.start < at.end && at.start < other.end {
			return true
		}
	}
	return false
}

// pathToken is a word in an address's path that is long enough to be a key.
var pathToken = lazy.Regexp(`[\w-]{24,}`)

// AddCredentials adds what a device cloud takes as credentials in the path of
// its address and in the capabilities. The WebDriver client hides the rest of the address.
func (s *Set) AddCredentials(address string, capabilities map[string]any) {
	if parsed, err := url.Parse(address); err == nil {
		for _, token := range pathToken().FindAllString(parsed.Path, -1) {
			s.Add(token)
		}
	}
	for name, capability := range capabilities {
		switch capability := capability.(type) {
		case map[string]any:
			s.AddCredentials("", capability)
		case string:
			if s.IsSecretName(name) || strings.HasSuffix(strings.ToLower(words(name)), "accesskey") {
				s.add(name, capability, true)
			}
		}
	}
}
