package flow

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// laterCommands are in Maestro's source, but not in the release we follow.
var laterCommands = []string{"setDarkMode", "toggleDarkMode", "assertDarkMode", "assertLightMode"}

// runOn matches a name and what stands between it and a value in place of `: `.
var runOn = regexp.MustCompile(`^(\w+)([:：=\pZ]+)[^:：=\pZ]`)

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
	if m := runOn.FindStringSubmatch(name.Span.FirstLine().Text()); m != nil && Lookup(m[1]) != nil {
		after := name.Span.Start + len(m[1])
		report.Message = "`" + m[1] + "` needs a plain colon and a plain space before its value"
		edit := d.File.Span(after, after+len(m[2])).Replace(": ")
		if report.Offer("Write `"+m[1]+": `", edit); m[2] == ":" && name.Kind == syntax.String && name == d.step.Node {
			report.Fixes[0].Safe = true
		}
		return
	}
	if slices.Contains(laterCommands, text) {
		report.Message += "; Maestro 2.8.0 does not have it"
		return
	}
	if d.header.Field(text) != nil && text != "url" && text != "name" {
		report.Message += "; it is a key of the header, so it stands above the `---`, without a `- `"
		return
	}
	var known []string
	for _, name := range slices.Sorted(maps.Keys(catalogue)) {
		if command := catalogue[name]; slices.Contains(command.mistaken, strings.ToLower(text)) {
			report.Message += "; use `" + name + "`, as in `" + oneLine(command.Example) + "`"
			return
		} else if !command.ParseOnly {
			known = append(known, name)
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
