package ide

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
)

// The line being typed is seldom valid YAML, and a blank one is in no tree. So
// the cursor's place is read from the dashes, keys and indentation that lead to it.

// level is one step into the document: a list item, or the value of a key.
type level struct {
	span   source.Span // of the dash, the bracket or the key
	isItem bool
	// isText is true for a key whose value is the block of text under it.
	isText bool
}

func (l level) key() string { return strings.Trim(l.span.Text(), `"'`) }

func (l level) startsText() bool { return l.isText }

// lead is what a line says up to some offset.
type lead struct {
	levels []level
	// word is the offset of the scalar that the line ends in, or else the line's end.
	word int
	// brackets holds, for each open bracket, the levels that lead to its entries.
	brackets []int
	// afterColon is true if word is the value of a key on this line.
	afterColon bool
	// finished is true in a comment, and after a closing quote or bracket.
	finished bool
}

func readLead(line source.Span) lead {
	var l lead
	text := line.File.Text[:line.End]
	for i := line.Start; ; {
		for i < len(text) && isSpace(text[i]) {
			i++
		}
		l.word = i
		if i == len(text) {
			return l
		}
		inBrackets := len(l.brackets) > 0
		switch c := text[i]; {
		case c == '#':
			l.finished = true
			return l
		case c == '-' && endsWord(text, i+1) && !l.afterColon && !inBrackets:
			l.levels = append(l.levels, level{span: line.File.Span(i, i+1), isItem: true})
		case c == '[' || c == '{':
			if c == '[' {
				l.levels = append(l.levels, level{span: line.File.Span(i, i+1), isItem: true})
			}
			l.brackets, l.afterColon = append(l.brackets, len(l.levels)), false
		case inBrackets && c == ',':
			l.levels, l.afterColon, l.finished = l.levels[:l.brackets[len(l.brackets)-1]], false, false
		case inBrackets && (c == ']' || c == '}'):
			l.brackets, l.finished = l.brackets[:len(l.brackets)-1], true
		default:
			if l.afterColon && (c == '|' || c == '>') {
				l.levels[len(l.levels)-1].isText = true
			}
			end := scalarEnd(text, i, inBrackets, !l.afterColon)
			if end == len(text) {
				return l
			}
			l.finished = text[end] != ':' || l.afterColon
			if l.finished {
				i = max(end, i+1)
				continue
			}
			key := line.File.Span(i, i+len(strings.TrimRight(text[i:end], " \t")))
			l.levels, l.afterColon, i = append(l.levels, level{span: key}), true, end
		}
		i++
	}
}

// textLead reads a line of a block of text, in which no character has a meaning.
func textLead(line source.Span) lead {
	return lead{word: line.End - len(strings.TrimLeft(line.Text(), " \t")), afterColon: true}
}

// scalarEnd finds where the scalar at start ends: after its quote, or before a
// comment, the punctuation of brackets or, if it may be a key, a colon.
func scalarEnd(text string, start int, inBrackets, mayBeKey bool) int {
	if quote := text[start]; quote == '"' || quote == '\'' {
		for i := start + 1; i < len(text); i++ {
			switch {
			case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
				i++
			case text[i] == quote:
				return i + 1
			}
		}
		return len(text)
	}
	for i := start; i < len(text); i++ {
		switch c := text[i]; {
		case c == ':' && mayBeKey && endsWord(text, i+1),
			isSpace(c) && strings.HasPrefix(text[i+1:], "#"),
			inBrackets && (c == ',' || c == ']' || c == '}'):
			return i
		}
	}
	return len(text)
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func endsWord(text string, i int) bool { return i == len(text) || isSpace(text[i]) }

func column(file *source.File, offset int) int { return file.Position(offset, source.Bytes).Column }

func isSeparator(line source.Span) bool {
	return strings.HasPrefix(line.Text(), "---") && endsWord(line.Text(), len("---"))
}

// indentOf is the column of a line's content, and -1 if it has none.
func indentOf(line source.Span) int {
	content := strings.TrimLeft(line.Text(), " \t")
	if content == "" || content[0] == '#' {
		return -1
	}
	return len(line.Text()) - len(content)
}

// enclosing returns the levels that the lines above open and that are still
// open at offset, where an item or something else starts. It also says whether
// an earlier document has content.
func enclosing(file *source.File, offset int, isItem bool) (levels []level, inBody bool) {
	indent, separated := column(file, offset), false
	for n := file.LineAt(offset) - 1; n >= 0; n-- {
		line := file.Line(n)
		switch own := indentOf(line); {
		case isSeparator(line):
			separated = true
		case own < 0:
		case separated:
			return levels, true
		case own <= indent:
			// A list may be level with its key.
			outer := slices.DeleteFunc(readLead(line).levels, func(l level) bool {
				at := l.span.Start - line.Start
				return at > indent || at == indent && (l.isItem || !isItem || !opensBlock(line))
			})
			if len(outer) > 0 {
				levels, indent, isItem = append(outer, levels...), own, outer[0].isItem
			}
		}
	}
	return levels, false
}

// opensBlock is true for a line that ends in a key with no value.
func opensBlock(line source.Span) bool {
	l := readLead(line)
	return l.afterColon && len(l.brackets) == 0 && strings.TrimSpace(line.File.Text[l.levels[len(l.levels)-1].span.End:l.word]) == ":" &&
		(l.word == line.End || line.File.Text[l.word] == '#')
}

// neighbours returns the keys, on other lines, of the map that has a key at offset.
func neighbours(file *source.File, offset int) []level {
	var keys []level
	own, indent := file.LineAt(offset), column(file, offset)
	// take is false at the edge of the map.
	take := func(n int) bool {
		line := file.Line(n)
		at := indentOf(line)
		if isSeparator(line) || 0 <= at && at < indent && n > own {
			return false
		}
		if 0 <= at && at <= indent {
			for _, l := range readLead(line).levels {
				if !l.isItem && l.span.Start-line.Start == indent {
					keys = append(keys, l)
				}
			}
		}
		return at < 0 || at >= indent
	}
	if strings.TrimSpace(file.Text[offset-indent:offset]) == "" {
		for n := own - 1; n >= 0 && take(n); n-- {
		}
	}
	for n := own + 1; n < file.LineCount() && take(n); n++ {
	}
	return keys
}
