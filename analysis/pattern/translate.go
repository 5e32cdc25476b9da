package pattern

import (
	"fmt"
	"math"
	"strings"
)

const (
	maxDepth = 64
	// maxTranslation bounds the work for one pattern: a class such as `\p{L}` is 4 KB spelt out.
	maxTranslation = 1 << 20
)

// translation is a Java pattern in regexp2's syntax. Case, classes and anchors
// are all spelt out, so that none of the dialects' differences is left.
type translation struct {
	regex string
	plain bool   // the pattern is only literal characters,
	text  string // namely these
}

type translator struct {
	reader
	depth, size int
	groups      int
	names       map[string]int
	referenced  int // the highest group that a back-reference names
	live        bool
	text        strings.Builder
}

// piece is a translated part, with what Java asks of it in a look-behind.
type piece struct {
	regex     string
	varies    bool // it can match in several ways
	unbounded bool
}

func translate(source string) (result translation, fault *SyntaxError) {
	defer func() {
		if problem := recover(); problem != nil {
			var ok bool
			fault, ok = problem.(*SyntaxError)
			if !ok {
				panic(problem)
			}
		}
	}()
	t := translator{reader: newReader(source), names: map[string]int{}}
	regex := `\A(?:` + t.alternatives().regex + `)\z`
	if t.peek() != end {
		t.fail(t.at, "`)` closes no group")
	}
	if missing := t.referenced - t.groups; missing > 0 {
		// Java lets a reference name a group that does not exist; it never matches.
		regex += `(?:(?!)` + strings.Repeat(`()`, missing) + `)?`
	}
	return translation{regex, !t.live, t.text.String()}, nil
}

func (t *translator) alternatives() piece {
	var b strings.Builder
	var whole piece
	for t.peek() != end && t.peek() != ')' {
		if t.accept('|') {
			t.live, whole.varies = true, true
			b.WriteByte('|')
			continue
		}
		p := t.item()
		b.WriteString(p.regex)
		whole.varies, whole.unbounded = whole.varies || p.varies, whole.unbounded || p.unbounded
	}
	whole.regex = b.String()
	return whole
}

func (t *translator) item() piece {
	start := t.at
	if t.accept('(') {
		t.live = true
		if p, ok := t.group(start); ok {
			return t.repeated(p, true)
		}
		return piece{}
	}
	p := t.atom()
	t.size += len(p.regex)
	if t.live && t.size > maxTranslation {
		t.refuse(start, "it is too long")
	}
	return t.repeated(p, false)
}

func (t *translator) atom() piece {
	start := t.at
	if t.peek() == '{' {
		return piece{} // Java repeats the empty text
	}
	c := t.next()
	switch c {
	case '*', '+', '?':
		t.fail(start, "`%c` has nothing before it to repeat", c)
	case '[':
		return t.syntax(t.class(start).String())
	case '.':
		if t.has(dotAll) {
			return t.syntax(`(?s:.)`)
		}
		return t.syntax(t.lineEnds().not().String())
	case '^':
		return t.syntax(t.lineStart())
	case '$':
		return t.syntax(t.lineEnd(t.has(multiline)))
	case '\\':
		if p, ok := t.assertion(start); ok {
			return p
		}
		var class set
		c, class = t.escape(start)
		if c == end {
			return t.syntax(class.String())
		}
	}
	t.text.WriteRune(c)
	return piece{regex: t.char(c).String()}
}

func (t *translator) syntax(regex string) piece {
	t.live = true
	return piece{regex: regex}
}

// repeated reads the quantifier after p, if there is one.
func (t *translator) repeated(p piece, isGroup bool) piece {
	c := t.peek()
	start, least, most := t.at, 0, math.MaxInt32
	if !strings.ContainsRune("?*+{", c) || c == end {
		return p
	}
	t.at++
	switch c {
	case '?':
		most = 1
	case '+':
		least = 1
	case '{':
		least, most = t.counts(start)
	}
	t.live = true
	p.regex = fmt.Sprintf("(?:%s){%d,%d}", p.regex, least, most)
	if most == math.MaxInt32 {
		p.regex = strings.TrimSuffix(p.regex, fmt.Sprint(most, "}")) + "}"
	}
	if t.accept('+') {
		p.regex = "(?>" + p.regex + ")"
	} else {
		if t.accept('?') {
			p.regex += "?"
		}
		p.unbounded = p.unbounded || isGroup && p.varies && (least != 0 || most != 1)
	}
	p.varies = p.varies || least != most
	return p
}

func (t *translator) counts(start int) (least, most int) {
	if !isDigit(t.raw(0)) {
		t.fail(start, "`{` must start a count such as `{2}` or `{1,3}`")
	}
	number := func() (n int) {
		for isDigit(t.peek()) {
			n = n*10 + int(t.next()-'0')
			if n > math.MaxInt32 {
				t.fail(start, "the count is too large")
			}
		}
		return n
	}
	least = number()
	most = least
	if t.accept(',') {
		most = math.MaxInt32
		if t.peek() != '}' {
			most = number()
		}
	}
	if !t.accept('}') {
		t.fail(start, "`{` is never closed")
	} else if most < least {
		t.fail(start, "the count's maximum is below its minimum")
	}
	return least, most
}

func (t *translator) descend(start int) (ascend func()) {
	t.depth++
	if t.depth > maxDepth {
		t.refuse(start, "it nests deeper than the limit of %d", maxDepth)
	}
	return func() { t.depth-- }
}

// group returns false for one that only sets flags.
func (t *translator) group(start int) (piece, bool) {
	defer t.descend(start)()
	outer, open := t.flags, "("
	if !t.accept('?') {
		t.groups++
	} else {
		open = t.groupKind(start)
	}
	if open == "" {
		return piece{}, false
	}
	p := t.alternatives()
	if !t.accept(')') {
		t.fail(start, "`(` is never closed")
	}
	if p.unbounded && strings.HasPrefix(open, "(?<") {
		t.fail(start, "a look-behind must have an obvious maximum length")
	}
	t.flags = outer
	if strings.ContainsAny(open, "=!") {
		p = piece{regex: p.regex}
	}
	p.regex = open + p.regex + ")"
	return p, true
}

func (t *translator) groupKind(start int) string {
	switch c := t.raw(0); c {
	case ':', '=', '!', '>':
		t.at++
		return "(?" + string(c)
	case '<':
		t.at++
		if c := t.peek(); c == '=' || c == '!' {
			return "(?<" + string(t.next())
		}
		name := t.groupName(start)
		if t.names[name] != 0 {
			t.fail(start, "two groups are named `%s`", name)
		}
		t.groups++
		t.names[name] = t.groups
		return "("
	}
	for on := true; ; {
		c := t.next()
		switch bit := strings.IndexRune(flagLetters, c); {
		case c == ')':
			return ""
		case c == ':':
			return "(?:"
		case c == '-' && on:
			on = false
		case bit < 0:
			t.fail(start, "`(?` starts no kind of group that Java knows")
		default:
			f := flags(1) << bit
			if f == unicodeClasses {
				f |= unicodeCase
			}
			t.flags &^= f
			if on {
				t.flags |= f
			}
		}
	}
}

func (t *translator) groupName(start int) string {
	var name []rune
	for c := t.peek(); isLetter(c) || isDigit(c) && name != nil; c = t.peek() {
		name = append(name, t.next())
	}
	if name == nil || !t.accept('>') {
		t.fail(start, "a group's name is a letter, then letters and digits, between `<` and `>`")
	}
	return string(name)
}
