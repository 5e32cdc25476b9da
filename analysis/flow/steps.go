package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// commands finds the catalogue when it runs, so that block commands can be part of it.
var commands = codec[[]*Step]{&Shape{Kind: Commands}, func(d *decoder, n *syntax.Node) (steps []*Step) {
	if n.Kind != syntax.List {
		d.wrongType(n, "a list of commands, each on a line that starts with `- `")
		return nil
	}
	d.nest(Commands, n, func() {
		parent, field := d.step, d.field
		items := d.withStrayOptions(n.Items)
		steps = make([]*Step, len(items))
		for i, item := range items {
			steps[i] = &Step{Span: item.Span, Name: item.Span.Head(), Node: item, Parent: parent}
			d.step, d.field = steps[i], nil
			d.readStep(item)
		}
		d.step, d.field = parent, field
		if parent != nil {
			parent.Children = steps
		}
	})
	return steps
}}

func (d *decoder) readStep(n *syntax.Node) {
	switch {
	case n.Kind == syntax.Broken:
	case n.Kind == syntax.String:
		d.readBare(n)
	case n.Kind == syntax.Map && len(n.Pairs) > 0:
		d.readKeyed(n)
	case n.Kind == syntax.Null:
		d.errorf(UnknownCommand, d.File.Line(d.File.LineAt(n.Span.Start)), "this list item is empty; write a command, or remove it")
	default:
		d.errorf(UnknownCommand, n.Span, "`%s` is not a command; write one such as `- tapOn: Sign in`", source.Short(n.Span.Text()))
	}
}

// start makes the step one of command, with no arguments yet.
func (d *decoder) start(command *Command, name *syntax.Node) {
	d.step.Command, d.step.Name, d.step.Optional = command, name.Span, command.AI
	d.step.Args = command.decode(d, name, nil)
}

func (d *decoder) readBare(n *syntax.Node) {
	name := n.Value
	if name == "hide keyboard" {
		name = "hideKeyboard"
	}
	command := Lookup(name)
	if command == nil {
		d.unknownCommand(n)
		return
	}
	if d.start(command, n); !command.Bare {
		d.needsValue(command, n)
	}
}

func (d *decoder) needsValue(command *Command, name *syntax.Node) {
	report := d.errorf(MissingArgument, name.Span, "`%s` needs a value, as in `%s`", command.Name, oneLine(command.Example))
	if m := emptyValue().FindStringSubmatch(name.Span.Tail().To(d.File.Line(d.File.LineAt(name.Span.End))).Text()); m != nil {
		start := name.Span.End + len(m[1])
		value := syntax.WithoutComment(d.File.Span(start, start+len(m[2])))
		report.Message = "YAML does not read `" + source.Short(value.Text()) + "` as text, so `" + command.Name + "` has no value; quote it"
		report.Offer("Quote the value", value.Replace(syntax.Quote(value.Text())))
	}
}

// emptyValue matches a comment, an anchor or a null that stands where a value should.
var emptyValue = lazy.Regexp(`^(: +)([#&][^\s#].*?|null|Null|NULL|~)\s*$`)

// oneLine shortens an example to the command and its first key.
func oneLine(example string) string {
	lines := strings.Split(strings.TrimPrefix(example, "- "), "\n")
	if len(lines) == 1 {
		return lines[0]
	}
	inner := strings.TrimSpace(lines[1])
	if item, ok := strings.CutPrefix(inner, "- "); ok {
		return lines[0] + " [" + item + "]"
	} else if strings.HasSuffix(inner, ":") {
		inner += " …"
	} else if len(lines) > 2 {
		inner += ", …"
	}
	return lines[0] + " {" + inner + "}"
}

func (d *decoder) readKeyed(n *syntax.Node) {
	at := max(slices.IndexFunc(n.Pairs, func(p syntax.Pair) bool { return Lookup(p.Key.Value) != nil }), 0)
	pair := n.Pairs[at]
	command := Lookup(pair.Key.Value)
	if command == nil {
		if pair.Key.Kind != syntax.Broken {
			d.unknownCommand(pair.Key)
		}
		return
	}
	d.start(command, pair.Key)
	if len(n.Pairs) > 1 {
		d.slipped = d.step
	}
	for i := range n.Pairs {
		// Keys that slipped out together are fixed together.
		if i != at && d.misplaced(command, n, at, i) {
			break
		}
	}
	if pair.Value.Kind != syntax.Null {
		// `action` has made the step another command's by now.
		if args := command.decode(d, pair.Key, pair.Value); d.step.Command == command {
			d.step.Args = args
		}
		return
	}
	d.record(command.Shape, pair.Key, pair.Value)
	switch {
	case len(n.Pairs) > 1 || n.Damaged:
	case command.Bare:
		d.errorf(MissingArgument, pair.Key.Span, "`%s:` has nothing after its colon; remove the colon, or add keys under it", command.Name).
			Fix("Remove the colon", pair.Span().Replace(command.Name))
	default:
		d.needsValue(command, pair.Key)
	}
}

// misplaced reports the i-th key of a step whose command is at another index.
// It is true if the report covers the keys after it too.
func (d *decoder) misplaced(command *Command, n *syntax.Node, at, i int) bool {
	own, key := n.Pairs[at], n.Pairs[i].Key
	name, rest := source.Short(key.Value), key.Span.To(n.Span)
	mendable := at == 0 && i == 1 && n.Style == syntax.Plain && startsLine(key.Span)
	indent := column(own.Key.Span)
	shift := indent - column(key.Span)

	if Lookup(name) != nil && command.Shape.Field(name) == nil {
		report := d.errorf(MisplacedKey, key.Span, "`%s` is a second command in one list item; start it with `- `", name)
		if mendable && len(n.Pairs) == 2 && shift == 0 && indent >= len("- ") {
			report.Fix("Start a new item", d.File.Span(key.Span.Start-len("- "), key.Span.Start).Replace("- "))
		}
		return false
	}
	if shape := command.Shape; shape.Kind == Object && shape.Field(name) == nil && shape.holderOf(name) == nil {
		// Indenting it would only lead to the next error.
		report := d.errorf(UnknownKey, key.Span, "unknown key `%s` beside `%s`", name, command.Name)
		if advice := shape.advice[name]; advice != "" {
			report.Message += "; " + advice
		} else if meant, ok := meantKey(name, shape.fieldNames()); ok {
			report.Message += "; did you mean `" + meant + "`, indented under it?"
		} else {
			report.Message += ", which takes " + names(shape.fieldNames(), "and") + ", indented under it"
		}
		return false
	}
	report := d.errorf(MisplacedKey, key.Span, "`%s` must be indented under `%s`", name, command.Name)
	var edits []source.Edit
	switch shorthand := command.Shape.Shorthand; {
	case own.Value.IsScalar() && shorthand != nil:
		report.Message += ", with the value moved to `" + shorthand.Name + ":`"
		line := ":" + d.File.Newline() + strings.Repeat(" ", indent+2) + shorthand.Name + ": "
		edits = []source.Edit{own.Key.Span.Tail().To(own.Value.Span.Head()).Replace(line)}
		mendable = mendable && own.Value.Span.FirstLine() == own.Value.Span
		shift += 2
	case own.Value.Kind == syntax.Map && own.Value.Style == syntax.Plain:
		shift += column(own.Value.Span) - indent
	default:
		mendable = mendable && own.Value.Kind == syntax.Null
		if own.Value.Span == own.Key.Span.Tail() { // a bare name
			edits = []source.Edit{own.Value.Span.Replace(":")}
		}
		shift += 2
	}
	if mendable && !slices.ContainsFunc(n.Pairs[1:], func(p syntax.Pair) bool { return command.Shape.Field(p.Key.Value) == nil }) {
		report.Fix("Indent under `"+command.Name+"`", append(edits, syntax.Indent(rest, shift)...)...)
		// A key that lost its depth may as well belong to the block that ends above it.
		if inner := own.Value.Pairs; column(key.Span) != indent && len(inner) > 0 && !inner[len(inner)-1].Value.IsScalar() {
			report.Fixes[0].Safe = false
		}
		return true
	}
	return false
}
