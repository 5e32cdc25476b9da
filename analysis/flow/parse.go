package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Parse reads a flow. It never fails: faults are in the flow's Diagnostics. It
// opens no other file, so it does not know whether a named one exists.
func Parse(file *source.File) *Flow {
	f := &Flow{}
	// The third document is read only to see whether it holds anything.
	d := open(&f.Parsed, file, 3)
	if d == nil {
		return f
	}
	header, body := d.sections()
	if header != nil {
		f.Header = decode(d, headerCodec, nil, header)
	}
	if body != nil {
		f.Steps = decode(d, commands, nil, body)
	}
	if len(f.Documents) > 2 && f.Documents[2].Root.Kind != syntax.Null {
		third := f.Documents[2]
		d.warnf(ExtraDocument, third.Span, "Maestro never reads past a second `---`, so nothing below it runs; remove this line").
			Offer("Remove the `---`", third.Span.FirstLine().Replace(""))
	}
	d.finish(2)
	return f
}

// ParseSteps reads a list of commands with no header, such as a person types in a console.
func ParseSteps(file *source.File) *Flow {
	f := &Flow{}
	if d := open(&f.Parsed, file, 1); d != nil && len(f.Documents) > 0 {
		root := f.Documents[0].Root
		if root.Kind != syntax.List {
			root = &syntax.Node{Kind: syntax.List, Span: root.Span, Items: []*syntax.Node{root}}
		}
		f.Steps = decode(d, commands, nil, root)
		d.finish(len(f.Documents))
	}
	return f
}

// open is nil if the file cannot be read at all.
func open(parsed *Parsed, file *source.File, documents int) *decoder {
	var fault *source.Diagnostic
	parsed.File = file
	parsed.Documents, fault = syntax.Parse(file, documents)
	if fault != nil {
		parsed.Diagnostics = source.Diagnostics{fault}
		return nil
	}
	return newDecoder(parsed)
}

// finish adds the syntax errors of the documents that Maestro reads, except those
// that the grammar has explained better.
func (d *decoder) finish(documents int) {
	for _, found := range d.Diagnostics {
		if found.Code == MisplacedKey {
			d.explained[found.Span.Start] = true
		}
	}
	for _, doc := range d.Documents[:min(documents, len(d.Documents))] {
		for _, found := range doc.Diagnostics {
			if !d.explained[found.Span.Start] {
				d.Diagnostics = append(d.Diagnostics, found)
			}
		}
	}
	d.Diagnostics.Sort()
}

// sections finds the header and the list of commands. Either may be nil.
func (d *decoder) sections() (header, body *syntax.Node) {
	const noHeader = "a flow starts with a header that gives `appId` or `url`, and then a `---` line"
	start := d.File.Line(0)
	if len(d.Documents) == 0 {
		d.errorf(MissingHeader, start, "the file is empty; %s", noHeader)
		return nil, nil
	}
	first := d.Documents[0]
	header = first.Root
	switch header.Kind {
	case syntax.Map, syntax.Broken:
	case syntax.List:
		report := d.errorf(MissingHeader, header.Span, "%s", noHeader)
		if first.Marker.File == nil {
			report.Offer("Add a header", start.Head().Replace(strings.ReplaceAll("appId: com.example.app\n---\n", "\n", d.File.Newline())))
		}
		if len(d.Documents) == 1 {
			return nil, header
		}
		header = nil
	default:
		if m := runOn().FindStringSubmatch(header.Span.Text()); m != nil && headerCodec.shape.Field(m[1]) != nil {
			after := header.Span.Start + len(m[1])
			d.errorf(MissingHeader, header.Span, "`%s` needs a colon and a space before its value", m[1]).
				Offer("Write `"+m[1]+": `", d.File.Span(after, after+len(m[2])).Replace(": "))
		} else if len(first.Diagnostics) == 0 {
			d.errorf(MissingHeader, first.Span.Head().To(header.Span), "%s", noHeader)
		}
		header = nil
	}

	if len(d.Documents) == 1 {
		if header != nil && len(first.Diagnostics) == 0 {
			d.noCommands(header)
		}
		return header, nil
	}
	second := d.Documents[1]
	if second.Marker.File == nil {
		d.missingSeparator(second.Root.Span, len(first.Diagnostics) == 0)
	}
	body = second.Root
	switch body.Kind {
	case syntax.List, syntax.Broken:
		return header, body
	case syntax.Null:
		d.errorf(MissingCommands, second.Marker, "no commands follow the `---`; add one, such as `- launchApp`")
	default:
		if len(d.Documents) > 2 && body.Kind == syntax.Map {
			d.errorf(MissingCommands, second.Marker, "the commands must follow this `---`; join the two parts of the header")
		} else if len(second.Diagnostics) == 0 {
			d.errorf(MissingCommands, body.Span, "the commands must be a list: start each with `- `")
		}
	}
	return header, nil
}

// noCommands reports a file of one document. Commands that follow an empty key
// or a list in the header are valid YAML, and end up inside it.
func (d *decoder) noCommands(header *syntax.Node) {
	if len(header.Pairs) > 0 {
		last := header.Pairs[len(header.Pairs)-1]
		i := slices.IndexFunc(last.Value.Items, isCommand)
		if field := headerCodec.shape.Field(last.Key.Value); i >= 0 && (field == nil || field.Shape.Kind != Commands) {
			d.missingSeparator(last.Value.Items[i].Span, false)
			return
		}
	}
	d.errorf(MissingCommands, d.File.Line(d.File.LineAt(header.Span.End)), "the flow has no commands; add a `---` line after the header, and the commands below it")
}

func (d *decoder) missingSeparator(firstStep source.Span, fixable bool) {
	line := d.File.Line(d.File.LineAt(firstStep.Start))
	if report := d.errorf(MissingSeparator, line, "missing `---` between the header and the commands"); fixable {
		report.Fix("Add `---`", line.Head().Replace("---"+d.File.Newline()))
	}
}

// isCommand is true for a list item that names a command.
func isCommand(item *syntax.Node) bool {
	if len(item.Pairs) > 0 {
		item = item.Pairs[0].Key
	}
	return Lookup(item.Value) != nil
}
