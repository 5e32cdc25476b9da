package ide

import (
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Site is a place where something is being typed, and what the grammar expects there.
type Site struct {
	// Span is the whole scalar or key under the cursor, with its quotes. It may be empty.
	Span source.Span
	expectation
	// typed is the part of Span before the cursor.
	typed source.Span
	// afterColon and afterDash say what comes before Span on its line.
	afterColon, afterDash, inBrackets bool
	// hasColon is true if Span is a key already.
	hasColon bool
}

// expectation is a place in the grammar.
type expectation struct {
	// shape is nil where a command's name belongs.
	shape   *flow.Shape
	field   *flow.Field
	command *flow.Command
	// name is where command is named.
	name source.Span
}

// SiteAt is nil in a comment, and where the grammar has no place.
func (ide *IDE) SiteAt(file *source.File, offset int) *Site {
	kind := ide.grammar(file)
	line := file.Line(file.LineAt(offset))
	offset = min(max(offset, line.Start), line.End)
	lead := readLead(file.Span(line.Start, offset))
	if kind != workspace.FlowFile && kind != workspace.ConfigFile || isSeparator(line) {
		return nil
	}

	start, isItem := lead.word, false
	if len(lead.levels) > 0 || len(lead.brackets) > 0 {
		start = line.Start + indentOf(line)
		isItem = file.Text[start] == '-'
	}
	levels, inBody := enclosing(file, start, isItem)
	if i := slices.IndexFunc(levels, level.startsText); i >= 0 {
		levels, lead = levels[:i+1], textLead(file.Span(line.Start, offset))
	} else if lead.finished {
		return nil
	}
	levels = append(levels, lead.levels...)
	place := root(kind, inBody, levels)
	for _, l := range levels {
		if !place.enter(l) {
			return nil
		}
	}

	site := &Site{expectation: place, typed: file.Span(lead.word, offset), afterColon: lead.afterColon, inBrackets: len(lead.brackets) > 0}
	site.afterDash = len(lead.levels) > 0 && lead.levels[len(lead.levels)-1].isItem
	end := offset
	if text := file.Text[:line.End]; lead.word < line.End && text[lead.word] != '#' && (lead.word < offset || !isSpace(text[offset])) {
		end = scalarEnd(text, lead.word, site.inBrackets, !lead.afterColon)
		site.hasColon = strings.HasPrefix(text[end:], ":")
		end = max(offset, len(strings.TrimRight(text[:end], " \t")))
	}
	site.Span = file.Span(lead.word, end)
	return site
}

// enter moves into an item or a key, and is false if the grammar has none.
func (e *expectation) enter(l level) bool {
	switch shape := e.shape; {
	case shape == nil:
		e.command, e.field, e.name = flow.Lookup(l.key()), nil, l.span
		if e.command == nil {
			return false
		}
		e.shape = e.command.Shape
	case l.isItem && shape.Kind == flow.Commands:
		*e = expectation{}
	case l.isItem && shape.Shorthand != nil:
		e.shape, e.field = shape.Shorthand.Shape, shape.Shorthand
		return e.enter(l)
	case l.isItem && shape.Kind == flow.List, !l.isItem && shape.Kind == flow.Map:
		e.shape = shape.Elem
	case !l.isItem && shape.Field(l.key()) != nil:
		e.field = shape.Field(l.key())
		e.shape = e.field.Shape
	default:
		return false
	}
	return true
}

// Value is the shape of the scalar that belongs at the site, and nil if a key or a command does.
func (site *Site) Value() *flow.Shape {
	switch shape := site.shape; {
	case shape == nil || site.hasColon:
		return nil
	case shape.Kind == flow.Object && shape.Shorthand != nil && (site.afterColon || site.afterDash):
		return shape.Shorthand.Shape
	case shape.Kind == flow.Object, shape.Kind == flow.Map, shape.Kind == flow.Commands:
		return nil
	}
	return site.shape
}

// gap is the space that is missing between a colon or a dash and the cursor.
func (site *Site) gap() string {
	if before := site.Span.File.Text[:site.Span.Start]; strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-") {
		return " "
	}
	return ""
}

// indent is the blanks that put a new line under Span, beyond those that start Span's own line.
func (site *Site) indent() string {
	file := site.Span.File
	before := file.Text[file.Line(file.LineAt(site.Span.Start)).Start:site.Span.Start]
	return strings.Repeat(" ", len(strings.TrimLeft(before, " \t"))+len(site.gap()))
}
