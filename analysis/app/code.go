package app

import (
	"cmp"
	"strconv"
	"strings"
)

// One scanner reads every language of the C family. It knows comments, strings
// and brackets, and which word a string is given to. Each function takes the
// offset at which to start, and returns the one after what it read.

func readCode(r *reader) { r.code(0, 0, target{}) }

// target is what the strings of an expression are given to.
type target struct {
	key  string
	kind Kind
	// whole is true in a table of ids, such as `object TestTags { ... }`, whose entries have their own keys.
	whole bool
}

// maxDepth keeps the stack small. Deeper brackets are read as if they were not there.
const maxDepth = 200

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// at is 0 past the end.
func (r *reader) at(i int) byte {
	if i < len(r.text) {
		return r.text[i]
	}
	return 0
}

// past returns the offset after the next end, or that of the file's end.
func (r *reader) past(i int, end string) int {
	i = min(i, len(r.text))
	if n := strings.Index(r.text[i:], end); n >= 0 {
		return i + n + len(end)
	}
	return len(r.text)
}

func (r *reader) pastSpace(i int) int {
	for isSpace(r.at(i)) {
		i++
	}
	return i
}

func (r *reader) given(key string, outer target) target {
	if outer.whole {
		return target{key, ID, true}
	}
	return target{key: key, kind: r.language.stack.marks(key)}
}

// code reads up to a closing bracket, or to the end if closer is 0.
func (r *reader) code(i int, closer byte, outer target) int {
	r.depth++
	defer func() { r.depth-- }()
	to := outer
	// word is the last token if that was a word or a string, and last is the last token's last byte.
	word, last := "", byte('(')
	choices := 0 // each `?` that has not had its `:`
	for i < len(r.text) {
		c := r.text[i]
		switch {
		case c == '\n':
			if !strings.ContainsRune("=:?(+|&", rune(last)) && !strings.ContainsRune("?:+|&", rune(r.at(r.pastIndent(i+1)))) {
				to, choices = outer, 0
			}
			i++
			continue
		case isSpace(c):
			i++
			continue
		case c == '/' && r.at(i+1) == '/':
			i = max(r.past(i, "\n")-1, i+2)
			continue
		case c == '/' && r.at(i+1) == '*':
			i = r.past(i+2, "*/")
			continue
		case isWordByte(c):
			start := i
			for i++; isWordByte(r.at(i)); i++ {
			}
			if (word == "object" || word == "enum" || word == "class" || word == "struct") && r.given(r.text[start:i], outer).kind == ID {
				to = target{r.text[start:i], ID, true}
			}
			word, last = r.text[start:i], 'a'
			continue
		case strings.IndexByte(r.language.quotes, c) >= 0:
			word, i = r.literal(i, to, word, last)
			last = c
			continue
		}
		startsValue := word == "return" || word == "" && strings.IndexByte("(,=:?&|{[;>", last) >= 0
		i++
		switch c {
		case ')', ']', '}':
			if closer != 0 {
				return i
			}
		case '(', '[', '{':
			if r.depth < maxDepth {
				i, c = r.code(i, c, r.inside(c, word, to, outer)), ')'
			}
		case ',', ';':
			to, choices = outer, 0
		case '?':
			if isSpace(r.at(i)) && last != '?' && isSpace(r.text[max(i-2, 0)]) {
				choices++
			}
		case ':', '=':
			if c == ':' && choices > 0 {
				choices--
			} else if c == '=' && (r.at(i) == '=' || strings.IndexByte("=!~", last) >= 0) {
				c = '~' // a comparison
			} else if word != "" && r.at(i) != '>' && (to.kind != ID || to == outer) {
				to = r.given(word, outer)
			}
		case '/':
			if r.language.regexps && startsValue {
				i = r.pastRegexp(i)
			}
		case '<':
			if r.language.elements && startsValue && r.depth < maxDepth {
				i, c = r.element(i), ')'
			}
		}
		word, last = "", c
	}
	return len(r.text)
}

func (r *reader) pastIndent(i int) int {
	for r.at(i) == ' ' || r.at(i) == '\t' {
		i++
	}
	return i
}

// inside returns the target of what a bracket holds, after a word or none.
func (r *reader) inside(bracket byte, word string, to, outer target) target {
	switch {
	case bracket == '(' && word != "" && word != "freeze":
		return r.given(word, outer)
	case bracket == '(':
		return to
	case to.whole || to.kind == ID && strings.HasSuffix(strings.ToLower(to.key), "s"):
		return target{to.key, ID, true}
	}
	return target{}
}

func (r *reader) pastRegexp(start int) int {
	inClass := false
	for i := start; i < min(len(r.text), start+maxValue) && r.text[i] != '\n'; i++ {
		switch c := r.text[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return i + 1
		}
	}
	return start
}

// literal reads and records a string, with those that are joined to it.
func (r *reader) literal(open int, to target, wordBefore string, last byte) (value string, next int) {
	value, start, end, next := r.quoted(open)
	for {
		after := r.pastSpace(next)
		if r.at(after) == '+' {
			after = r.pastSpace(after + 1)
		} else if !r.language.bareHoles || strings.Count(r.language.holeQuotes, "'") == 0 {
			break // only Dart joins strings that stand side by side
		}
		if strings.IndexByte(r.language.quotes, r.at(after)) < 0 || len(value) > maxValue {
			break
		}
		var more string
		more, _, end, next = r.quoted(after)
		value += more
	}
	after := r.pastSpace(next)
	if wordBefore == "from" || wordBefore == "import" || to.key == "require" {
		return value, next
	} else if last == '~' || strings.HasPrefix(r.text[after:], "==") || strings.HasPrefix(r.text[after:], "!=") {
		to = target{}
	} else if r.resource != Literal && r.at(after) != ':' {
		to.kind = r.resource
	}
	joined := value
	if last == '+' {
		joined = Hole + joined
	}
	if r.at(after) == '+' {
		joined += Hole
	}
	r.add(to.kind, to.key, joined, start, end)
	if joined != value && to.kind != ID {
		r.add(Literal, to.key, value, start, end)
	}
	return value, next
}

// quoted reads one string. One that does not end on its line ends there.
func (r *reader) quoted(open int) (value string, start, end, next int) {
	quote := r.text[open : open+1]
	if r.at(open+1) == quote[0] && r.at(open+2) == quote[0] && !r.language.regexps {
		quote = r.text[open : open+3]
	}
	hasHoles := strings.Contains(r.language.holeQuotes, quote[:1]) && r.depth < maxDepth
	var built strings.Builder
	start = open + len(quote)
	i, done := start, start
	put := func(text string, next int) {
		built.WriteString(r.text[done:i])
		built.WriteString(text)
		i, done = next, next
	}
	for i < len(r.text) {
		c := r.text[i]
		if c == quote[0] && strings.HasPrefix(r.text[i:], quote) || c == '\n' && len(quote) == 1 && quote != "`" {
			break
		}
		switch {
		case c != '\\' && c != '$':
			i++
		case hasHoles && strings.HasPrefix(r.text[i:], r.language.hole):
			put(Hole, r.code(i+len(r.language.hole), '}', target{}))
		case c == '\\':
			text, size := unescape(r.text[i:])
			put(text, i+size)
		case hasHoles && r.language.bareHoles && r.at(i+1) != '$' && r.at(i+1) > '9' && isWordByte(r.at(i+1)):
			next := i + 1
			for isWordByte(r.at(next)) && r.at(next) != '$' && r.at(next) < 0x80 {
				next++
			}
			put(Hole, next)
		default:
			i++
		}
	}
	value = r.text[done:i]
	if done > start {
		value = built.String() + value
	}
	return value, start, i, min(i+len(quote), len(r.text))
}

// unescape reads the escape at the start of text.
func unescape(text string) (value string, size int) {
	if len(text) < 2 {
		return "", len(text)
	}
	switch text[1] {
	case 'n', 'r', 't':
		return " ", 2
	case 'u', 'U':
		digits := text[2:min(len(text), 6)]
		size = len(digits) + 2
		if end := strings.IndexByte(text[:min(len(text), 10)], '}'); end > 2 && text[2] == '{' {
			digits, size = text[3:end], end+1
		}
		if code, err := strconv.ParseUint(digits, 16, 31); err == nil {
			// Half of a surrogate pair is some emoji.
			return cmp.Or(strings.Trim(string(rune(code)), "\uFFFD"), Hole), size
		}
	}
	return text[1:2], 2
}
