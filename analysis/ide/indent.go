package ide

import (
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// lineStart matches the dash and the key that a line may start with.
var lineStart = regexp.MustCompile(`^[ \t]*(-$|- +)?(?:(\w+):(?: |$))?`)

// Indent returns the edits that put the line being typed at its depth. It is asked
// after a line break, a dash or a colon, and changes nothing but what starts a line.
func (ide *IDE) Indent(file *source.File, offset int) []source.Edit {
	n := file.LineAt(offset)
	line := file.Line(n)
	// In a file just begun, a key at the wrong depth would make it seem some other YAML.
	kind := ide.grammar(source.NewFile(file.Path, file.Apply([]source.Edit{line.Replace("")})))
	isAtStart := offset == line.End && (lineStart.FindString(line.Text()) == line.Text() || strings.TrimSpace(line.Text()) == "---")
	if kind != workspace.FlowFile && kind != workspace.ConfigFile || !isAtStart && strings.TrimSpace(line.Text()) != "" {
		return nil
	}
	edits := mendAbove(kind, line)
	// Blanks hold no line break, so the line keeps its number.
	fixed := source.NewFile(file.Path, file.Apply(edits)).Line(n)
	if start, ok := startOfLine(kind, fixed); ok && start != margin(line).Text() {
		edits = append(edits, margin(line).Replace(start))
	}
	return edits
}

// mendAbove finishes the line above. If that stayed empty, it loses its blanks. And an
// editor drops our answer when the next key comes first, so it may still be misplaced.
func mendAbove(kind workspace.Kind, line source.Span) []source.Edit {
	n := line.File.LineAt(line.Start)
	if n == 0 {
		return nil
	}
	above := line.File.Line(n - 1)
	if above == margin(above) {
		if above.Start == above.End || isInText(above) {
			return nil
		}
		return []source.Edit{above.Replace("")}
	}
	start, ok := startOfLine(kind, above)
	isItem, indent := strings.HasPrefix(strings.TrimSpace(above.Text()), "-"), indentOf(above)
	// A list may be level with its key, and lines further down may belong to this one.
	if !ok || len(start) == indent || isItem && len(start) > indent || indentBelow(line) > min(indent, len(start)) {
		return nil
	}
	return []source.Edit{margin(above).Replace(start)}
}

// startOfLine returns the blanks that a line should start with, and a dash if a command lacks it.
func startOfLine(kind workspace.Kind, line source.Span) (string, bool) {
	all, indent := depths(kind, line), margin(line).End-line.Start
	m := lineStart.FindStringSubmatch(line.Text())
	var at depth
	var ok bool
	switch content := strings.TrimSpace(line.Text()); {
	case content == "":
		at.column, ok = afterBreak(all, line)
	case content == "---":
		ok = len(all) > 0
	case m[1] != "":
		at, ok = nearest(all, indent, func(d depth) bool { return d.takesItem(m[2]) })
	case m[2] != "":
		at, ok = forKey(all, indent, m[2])
		if !ok && flow.Lookup(m[2]) != nil && !isKeyAt(all, indent, m[2]) {
			at, ok = nearest(all, indent, depth.takesSteps)
			return strings.Repeat(" ", at.column) + "- ", ok
		}
	}
	return strings.Repeat(" ", at.column), ok
}

// isKeyAt is true if the map at a column knows a key, be it given twice or ignored there.
func isKeyAt(all []depth, column int, key string) bool {
	return slices.ContainsFunc(all, func(d depth) bool { return d.column == column && d.shape.Field(key) != nil })
}

// afterBreak is the column for an empty line. Each empty line above it leaves one block of steps.
func afterBreak(all []depth, line source.Span) (int, bool) {
	file := line.File
	n := file.LineAt(line.Start)
	if n == 0 || isComment(file.Line(n-1)) {
		return 0, false
	}
	if levels := readLead(file.Line(n - 1)).levels; len(levels) > 0 && levels[len(levels)-1].isText && !isInText(file.Line(n-1)) {
		return column(file, levels[len(levels)-1].span.Start) + indentStep, true
	}
	if len(all) == 0 {
		return 0, false
	}
	at := all[0].column
	for n--; !all[0].isNew && n > 0 && strings.TrimSpace(file.Line(n).Text()) == ""; n-- {
		outer := all[len(all)-1].column
		if i := slices.IndexFunc(all, func(d depth) bool { return d.takesSteps() && d.column < at }); i >= 0 {
			outer = all[i].column
		}
		// In the middle of a block there is no way out of it.
		if outer >= indentBelow(line) {
			at = outer
		}
	}
	return at, true
}

func isInText(line source.Span) bool {
	levels, _ := enclosing(line.File, margin(line).End, false)
	return slices.ContainsFunc(levels, level.startsText)
}
