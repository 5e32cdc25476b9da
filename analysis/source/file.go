// Package source holds files, byte spans and diagnostics, and the one mapper
// between offsets and lines and columns.
package source

import (
	"sort"
	"strings"
	"sync"
)

const byteOrderMark = "\uFEFF"

// File is a text as it was saved, with its byte order mark and line ends.
type File struct {
	Path string // absolute
	Text string

	index  sync.Once
	lines  []int    // where each line starts
	counts [][2]int // characters and UTF-16 units before each block
}

// blockBytes bounds the cost of a column, however long the line.
const blockBytes = 512

// NewFile returns the file at path that holds text.
func NewFile(path, text string) *File { return &File{Path: path, Text: text} }

// Start is the offset of the first character, after any byte order mark.
func (f *File) Start() int { return len(f.Text) - len(strings.TrimPrefix(f.Text, byteOrderMark)) }

// Span returns the bytes from start up to end.
func (f *File) Span(start, end int) Span { return Span{f, start, end} }

// Newline is the line end that an edit should use.
func (f *File) Newline() string {
	if i := strings.IndexByte(f.Text, '\n'); i > 0 && f.Text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Unit is what a column counts.
type Unit int

const (
	Characters Unit = iota
	UTF16
	Bytes
)

// Position is a line and a column, both counted from zero.
type Position struct{ Line, Column int }

// Position maps an offset to its line and column.
func (f *File) Position(offset int, unit Unit) Position {
	offset = min(max(offset, f.Start()), len(f.Text))
	line := f.LineAt(offset)
	return Position{line, f.count(offset, unit) - f.count(f.lines[line], unit)}
}

// Offset maps a position to its offset. Past the end of a line or of the file
// it gives that end.
func (f *File) Offset(p Position, unit Unit) int {
	if p.Line >= f.LineCount() {
		return len(f.Text)
	}
	line := f.Line(max(p.Line, 0))
	column := 0
	for i := line.Start; i < line.End; i++ {
		if column >= p.Column && width(f.Text[i], Characters) > 0 {
			return i
		}
		column += width(f.Text[i], unit)
	}
	return line.End
}

// LineCount counts the empty line after a final line end too.
func (f *File) LineCount() int {
	f.index.Do(f.build)
	return len(f.lines)
}

// LineAt returns the number of the line that holds offset.
func (f *File) LineAt(offset int) int {
	f.index.Do(f.build)
	return max(sort.SearchInts(f.lines, offset+1)-1, 0)
}

// Line returns a line without its line end.
func (f *File) Line(n int) Span {
	end := len(f.Text)
	if n+1 < f.LineCount() {
		end = f.lines[n+1]
	}
	start := f.lines[n]
	return f.Span(start, start+len(strings.TrimRight(f.Text[start:end], "\r\n")))
}

func (f *File) build() {
	f.lines = []int{f.Start()}
	var sum [2]int
	for i := 0; ; i++ {
		if i%blockBytes == 0 {
			f.counts = append(f.counts, sum)
		}
		if i == len(f.Text) {
			return
		}
		b := f.Text[i]
		sum[Characters] += width(b, Characters)
		sum[UTF16] += width(b, UTF16)
		if b == '\n' || b == '\r' && !strings.HasPrefix(f.Text[i+1:], "\n") {
			f.lines = append(f.lines, i+1)
		}
	}
}

// count returns the units before offset.
func (f *File) count(offset int, unit Unit) int {
	if unit == Bytes {
		return offset
	}
	n := f.counts[offset/blockBytes][unit]
	for i := offset - offset%blockBytes; i < offset; i++ {
		n += width(f.Text[i], unit)
	}
	return n
}

// width charges a character to its first byte.
func width(b byte, unit Unit) int {
	switch {
	case unit == Bytes:
		return 1
	case b&0xC0 == 0x80:
		return 0
	case unit == UTF16 && b >= 0xF0:
		return 2
	}
	return 1
}
