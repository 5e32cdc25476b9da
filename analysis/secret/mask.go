package secret

import (
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
)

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
	s.find(text, cover)
	// Each encoder escapes other characters, so the text is read back instead.
	if strings.ContainsAny(text, `%+\`) {
		plain, origins := unescape(text)
		s.find(plain, func(start, end int) { cover(origins[start], origins[end]) })
	}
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

func (s *Set) find(text string, found func(start, end int)) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for spelling := range s.spellings {
		for start := range occurrences(text, spelling) {
			found(start, start+len(spelling))
		}
		// A message may cut a long value short.
		for end := range occurrences(text, "…") {
			for length := min(len(spelling), end); length >= shortestPart; length-- {
				if strings.HasSuffix(text[:end], spelling[:length]) {
					found(end-length, end)
					break
				}
			}
		}
	}
}

// escapes are those of addresses, JSON and YAML. A pair of surrogates is one.
var escapes = regexp.MustCompile(`(?i)%[0-9a-f]{2}|\\u(d[89ab][0-9a-f]{2}\\u)?[0-9a-f]{4}|\\.`)

// unescape undoes escapes and reads every plus as a space. It gives the offset
// in text of each byte, and of the end.
func unescape(text string) (string, []int) {
	var plain []byte
	var origins []int
	done := 0
	copyTo := func(end int) {
		for ; done < end; done++ {
			plain, origins = append(plain, text[done]), append(origins, done)
		}
	}
	for _, at := range escapes.FindAllStringIndex(text, -1) {
		copyTo(at[0])
		for _, c := range []byte(meaning(text[at[0]:at[1]])) {
			plain, origins = append(plain, c), append(origins, done)
		}
		done = at[1]
	}
	copyTo(len(text))
	return strings.ReplaceAll(string(plain), "+", " "), append(origins, len(text))
}

func meaning(escape string) (text string) {
	if escape[0] == '%' {
		text, _ = url.PathUnescape(escape)
	} else if json.Unmarshal([]byte(`"`+escape+`"`), &text) != nil {
		text = escape[1:]
	}
	return text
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
