package secret

import (
	"encoding/json"
	"html"
	"iter"
	"net/url"
	"strings"

	"maestro-tools/analysis/lazy"
)

// reading is a text with some levels of escapes undone. Each encoder escapes
// other characters, so reading a text back finds more than escaping a secret would.
type reading struct {
	text string
	// origins holds the offset in the first text of each byte, and of the end. It is nil for that text itself.
	origins []int32
}

func (r reading) origin(offset int) int {
	if r.origins == nil {
		return offset
	}
	return int(r.origins[offset])
}

// maxLevels bounds the cost of a text that is made to need ever more.
const maxLevels = 16

// readings yields a text, and then that text with one more level of escapes undone, while there is one.
func readings(text string) iter.Seq[reading] {
	return func(yield func(reading) bool) {
		r := reading{text: text}
		for range maxLevels {
			if !yield(r) || !strings.ContainsAny(r.text, `%+\&`) {
				return
			}
			next := r.unescape()
			if next.text == r.text {
				return
			}
			r = next
		}
	}
}

// escapes are those of addresses, JSON, YAML and HTML. A pair of surrogates is one.
var escapes = lazy.Regexp(`(?i)%[0-9a-f]{2}|\\u(d[89ab][0-9a-f]{2}\\u)?[0-9a-f]{4}|\\x[0-9a-f]{2}|\\.|&#?\w{1,8};`)

// unescape undoes one level, and reads every plus as a space.
func (r reading) unescape() reading {
	plain, origins := make([]byte, 0, len(r.text)), make([]int32, 0, len(r.text)+1)
	done := 0
	copyTo := func(end int) {
		for ; done < end; done++ {
			plain, origins = append(plain, r.text[done]), append(origins, int32(r.origin(done)))
		}
	}
	for _, at := range escapes().FindAllStringIndex(r.text, -1) {
		copyTo(at[0])
		for _, c := range []byte(meaning(r.text[at[0]:at[1]])) {
			plain, origins = append(plain, c), append(origins, int32(r.origin(done)))
		}
		done = at[1]
	}
	copyTo(len(r.text))
	return reading{strings.ReplaceAll(string(plain), "+", " "), append(origins, int32(r.origin(done)))}
}

func meaning(escape string) string {
	var text string
	switch {
	case escape[0] == '%':
		text, _ = url.PathUnescape(escape)
	case escape[0] == '&':
		text = html.UnescapeString(escape)
	case len(escape) == len(`\x41`) && escape[1] == 'x':
		text = meaning("%" + escape[2:])
	case json.Unmarshal([]byte(`"`+escape+`"`), &text) != nil:
		text = escape[1:]
	}
	return text
}
