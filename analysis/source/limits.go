package source

import (
	"strings"
	"unicode/utf8"
)

// MaxFileBytes limits a flow, a script or a settings file.
const MaxFileBytes = 4 << 20

// MaxDiagnostics limits what is reported of one file. Past it, nobody looks for fixes either.
const MaxDiagnostics = 1000

// The codes for input that is refused unread.
const (
	LimitExceeded Code = "limit-exceeded"
	NotText       Code = "not-utf8"
)

// Unreadable is nil unless the file is too large or is not text.
func (f *File) Unreadable() *Diagnostic {
	var list Diagnostics
	if len(f.Text) > MaxFileBytes {
		return list.Add(Error, LimitExceeded, f.Span(0, 0), "the file is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	for i, r := range f.Text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(f.Text[i:], string(utf8.RuneError)) {
			return list.Add(Error, NotText, f.Span(i, i), "the file is not UTF-8 text; save it as UTF-8")
		}
	}
	return nil
}
