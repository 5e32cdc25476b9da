package source

import (
	"fmt"
	"os"
	"path/filepath"
)

// Span is a range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the bytes as written.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Contains includes the end, where a cursor stands after typing.
func (s Span) Contains(offset int) bool { return s.File != nil && s.Start <= offset && offset <= s.End }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.File, s.Start, last.End} }

// Head is the empty span at the start of s.
func (s Span) Head() Span { return Span{s.File, s.Start, s.Start} }

// Tail is the empty span at the end of s.
func (s Span) Tail() Span { return Span{s.File, s.End, s.End} }

// FirstLine cuts s at the end of the line it starts on.
func (s Span) FirstLine() Span {
	end := s.File.Line(s.File.LineAt(s.Start)).End
	return Span{s.File, s.Start, max(min(s.End, end), s.Start)}
}

// LineColumn is where s starts as a person counts: characters, from 1.
func (s Span) LineColumn() (line, column int) {
	p := s.File.Position(s.Start, Characters)
	return p.Line + 1, p.Column + 1
}

// String is "path:line:column".
func (s Span) String() string {
	line, column := s.LineColumn()
	return fmt.Sprintf("%s:%d:%d", DisplayPath(s.File.Path), line, column)
}

// DisplayPath is path relative to the working directory, with slashes.
func DisplayPath(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(dir, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}
