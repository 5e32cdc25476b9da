package flow

import (
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// runOn matches a name and what stands between it and a value in place of `: `.
var runOn = lazy.Regexp(`^(\w+)([:：=\pZ]+)[^:：=\pZ]`)

func (d *decoder) unknownCommand(name *syntax.Node) {
	d.step.Name = name.Span
	text := name.Value
	report := d.errorf(UnknownCommand, name.Span, "unknown command `%s`", source.Short(text))

	if d.isFlooded() {
		return
	}
	if item, ok := swallowedItem(name); ok && name.Style == syntax.Plain {
		report.Span, report.Message = item, "this command is indented more than the one above; line them up"
		report.Offer("Line it up", syntax.Indent(item, column(name.Span)-len("- ")-column(item))...)
		return
	}
	if m := runOn().FindStringSubmatch(name.Span.FirstLine().Text()); m != nil && Lookup(m[1]) != nil {
		after := name.Span.Start + len(m[1])
		report.Message = "`" + m[1] + "` needs a plain colon and a plain space before its value"
		edit := d.File.Span(after, after+len(m[2])).Replace(": ")
		report.Offer("Write `"+m[1]+": `", edit)
		if m[2] == ":" && name.Kind == syntax.String && name == d.step.Node {
			report.Fixes[0].Safe = true
		}
		return
	}
	if d.header.Field(text) != nil && text != "url" && text != "name" {
		report.Message += "; it is a key of the header, so it stands above the `---`, without a `- `"
		return
	}
	var known []string
	for _, other := range slices.Sorted(maps.Keys(catalogue)) {
		if command := catalogue[other]; slices.Contains(command.mistaken, strings.ToLower(text)) {
			report.Message += "; use `" + other + "`, as in `" + oneLine(command.Example) + "`"
			if !slices.Contains(otherMeaning, strings.ToLower(text)) && d.fits(command, name) {
				report.Offer("Change to `"+other+"`", name.Span.Replace(other))
			}
			return
		} else if !command.ParseOnly {
			known = append(known, other)
		}
	}
	if meant, ok := spelling.Guess(text, known); ok && (strings.ContainsAny(text, `("'`) || name.Span != name.Span.FirstLine()) {
		report.Message += "; write it as in `" + oneLine(catalogue[meant].Example) + "`"
	} else if ok {
		report.Suggest(name.Span, meant)
	} else if parent := d.step.Parent; parent != nil && parent.Command.Shape.Field(text) != nil {
		report.Message += "; as a key of `" + parent.Command.Name + "` it takes no `- `, and stands level with `commands`"
	}
}

// otherMeaning holds the mistaken names whose value would mean something else to the right command.
var otherMeaning = []string{"assertequal", "assertequals", "assertfalse", "if", "when"}

// fits is true if the step, whose name is unknown, would be sound as one of command.
func (d *decoder) fits(command *Command, name *syntax.Node) bool {
	pair, hasValue := d.step.Node.Pair(name.Value)
	if !hasValue || pair.Value.Kind == syntax.Null {
		return !hasValue && command.Bare
	}
	if d.isTrial {
		return false // a trial within a trial would double the cost at each level
	}
	trial := &decoder{Parsed: &Parsed{File: d.File}, header: d.header, step: &Step{Node: d.step.Node}, depths: map[Kind]int{}, explained: map[int]bool{}, isTrial: true}
	trial.start(command, name)
	command.decode(trial, name, pair.Value)
	return trial.Diagnostics.FirstError() == nil
}
