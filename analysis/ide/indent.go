package ide

import (
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// lineStart matches a line that has got no further than its dash or its key.
var lineStart = regexp.MustCompile(`^[ \t]*(-|- +)?(?:(\w+):)?$`)

// Indent returns the edits that put the line being typed at its depth. It is asked
// after a line break, a dash or a colon, and changes nothing but what starts a line.
func (ide *IDE) Indent(file *source.File, offset int) []source.Edit {
	line := file.Line(file.LineAt(offset))
	// In a file just begun, a key at the wrong depth would make it seem some other YAML.
	kind := ide.grammar(source.NewFile(file.Path, file.Apply([]source.Edit{line.Replace("")})))
	if kind != workspace.FlowFile && kind != workspace.ConfigFile {
		return nil
	}
	all, indent := depths(kind, line), margin(line).End-line.Start
	to := func(column int) []source.Edit {
		if edit, moves := moveTo(line, column); moves {
			return []source.Edit{edit}
		}
		return nil
	}
	m := lineStart.FindStringSubmatch(line.Text())
	switch content := strings.TrimSpace(line.Text()); {
	case content == "":
		if column, ok := afterBreak(all, line); ok {
			return append(clearBlankAbove(line), to(column)...)
		}
	case content == "---" && len(all) > 0:
		return to(0)
	case m == nil || offset < line.End:
	case m[1] != "":
		if d, ok := nearest(all, indent, func(d depth) bool { return d.takesItem(m[2]) }); ok {
			return to(d.column)
		}
	default:
		if d, ok := forKey(all, indent, m[2]); ok {
			return to(d.column)
		} else if d, ok := nearest(all, indent, depth.takesSteps); ok && flow.Lookup(m[2]) != nil {
			return []source.Edit{margin(line).Replace(strings.Repeat(" ", d.column) + "- ")}
		}
	}
	return nil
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

// clearBlankAbove takes back the blanks that Indent gave a line which then stayed empty.
func clearBlankAbove(line source.Span) []source.Edit {
	if above := line.File.Line(line.File.LineAt(line.Start) - 1); above.Start < above.End && above == margin(above) {
		return []source.Edit{above.Replace("")}
	}
	return nil
}
