// Package pattern matches selector text as Maestro does: a Java regular
// expression that must cover the whole value, ignoring case, with `.` matching
// line ends. A pattern that Java rejects is literal text.
package pattern

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Deadline limits one match.
const Deadline = time.Second

// Pattern is safe for concurrent use.
type Pattern struct {
	source  string
	literal string // what is sought when there is no regex
	linear  *regexp.Regexp
	regex   *regexp2.Regexp // for what linear cannot express
	limit   error           // why nothing can be matched
}

// Compile never fails: what Java rejects is literal text, and a pattern past a
// limit gives its error when it is matched.
func Compile(source string) *Pattern {
	p := &Pattern{source: source, literal: source}
	if !strings.ContainsAny(source, special) {
		return p
	}
	translated, fault := translate(source)
	switch {
	case fault != nil && fault.Unsupported:
		p.limit = fault
	case fault != nil:
	case translated.plain:
		p.literal = translated.text
	default:
		// Most patterns need no backtracking.
		if linear, err := regexp.Compile(translated.regex); err == nil {
			p.linear = linear
			break
		}
		p.regex, p.limit = regexp2.Compile(translated.regex)
		if p.limit == nil {
			p.regex.MatchTimeout = Deadline
		}
	}
	return p
}

// Literal returns the one text that the pattern stands for, if it has no live syntax.
func (p *Pattern) Literal() (string, bool) {
	return p.literal, p.linear == nil && p.regex == nil && p.limit == nil
}

// Match reports whether the pattern covers value or is equal to it. It fails
// if that cannot be decided by the deadline.
func (p *Pattern) Match(value string) (bool, error) {
	switch {
	case value == p.source:
		return true, nil
	case p.limit != nil:
		return false, fmt.Errorf("the pattern %.80q cannot be used: %w", p.source, p.limit)
	case p.linear != nil:
		return p.matchLinear(value)
	case p.regex == nil:
		return equalFold(p.literal, value), nil
	}
	matched, err := p.regex.MatchString(value)
	if err != nil {
		// The library's message quotes the whole value, which may be a secret.
		return false, fmt.Errorf("the pattern %.80q backtracks too much to be matched within the limit of %v; avoid a repetition inside another, as in `(a+)+`", p.source, Deadline)
	}
	return matched, nil
}

// shortValue is a length that no pattern within the limits takes long over.
const shortValue = 256

// matchLinear keeps to the deadline too, as its time is the value's length times the pattern's.
func (p *Pattern) matchLinear(value string) (bool, error) {
	if len(value) <= shortValue {
		return p.linear.MatchString(value), nil
	}
	r := &hurriedReader{Reader: strings.NewReader(value), deadline: time.Now().Add(Deadline)}
	if matched := p.linear.MatchReader(r); !r.late {
		return matched, nil
	}
	return false, fmt.Errorf("the pattern %.80q cannot be matched against a text of %d bytes within the limit of %v", p.source, len(value), Deadline)
}

// hurriedReader ends its text at a deadline.
type hurriedReader struct {
	*strings.Reader
	deadline time.Time
	count    int
	late     bool
}

func (r *hurriedReader) ReadRune() (rune, int, error) {
	r.count++
	if r.late || r.count%shortValue == 0 && time.Now().After(r.deadline) {
		r.late = true
		return 0, 0, io.EOF
	}
	return r.Reader.ReadRune()
}

// SyntaxError says why Java rejects a pattern.
type SyntaxError struct {
	Offset  int // in bytes
	Message string
	// Unsupported marks a pattern that Java may accept but that is past a limit
	// of ours. Matching it is an error; it is not taken as literal text.
	Unsupported bool
}

func (e *SyntaxError) Error() string { return e.Message }

// Check is nil if source is a valid pattern.
func Check(source string) *SyntaxError {
	if !strings.ContainsAny(source, special) {
		return nil
	}
	_, fault := translate(source)
	return fault
}

const special = `\.[{()*+?^$|`

// Quote returns a pattern that matches text and, case aside, nothing else.
func Quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Readable returns the most readable pattern for text: the text itself, which
// matches by equality, unless as a pattern it would match much else. It never
// holds `${`.
func Readable(text string) string {
	if fault := Check(text); strings.Contains(text, "${") || fault != nil && fault.Unsupported {
		return Quote(text)
	} else if fault == nil && (strings.ContainsAny(text, `\[{*+|`) || strings.Trim(text, ".") == "") {
		return Quote(text)
	}
	return text
}
