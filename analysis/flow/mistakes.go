package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// This file explains what an object was given by mistake.

// unknown reports a key that is no field; previous is the last one that was. It is true if the
// error it gave may explain a missing key too.
func (o *objectReader) unknown(d *decoder, n *syntax.Node, pair, previous syntax.Pair) bool {
	if o.slipped(d, n, pair, previous) {
		if !o.shape.Open {
			d.slipped = d.step
		}
		return !o.shape.Open
	}
	key := source.Short(pair.Key.Value)
	var report *source.Diagnostic
	if o.shape.Open {
		report = d.warnf(IgnoredKey, pair.Key.Span, "Maestro ignores the unknown key `%s` in %s", key, o.place(d))
	} else {
		report = d.errorf(UnknownKey, pair.Key.Span, "unknown key `%s` in %s", key, o.place(d))
	}
	if d.isFlooded() {
		return false
	}
	allowed := o.shape.fieldNames()
	absent := slices.DeleteFunc(slices.Clone(allowed), func(name string) bool { return len(n.Pairs) > 100 || has(n, name) })
	meant, ok := meantKey(key, absent)
	if advice := o.shape.advice[key]; advice != "" {
		report.Message += "; " + advice
		return false
	} else if ok {
		report.Suggest(pair.Key.Span, meant)
		return !o.shape.Open
	} else if inner := o.shape.holderOf(key); inner != nil && !o.shape.Open {
		report.Message += "; it is a key of `" + inner.Name + "`, so put it under that"
		return true
	} else if Lookup(key) != nil && d.step != nil {
		report.Message += "; it is a command, so it starts a list item of its own"
	} else {
		report.Message += "; it takes " + names(allowed, "and")
	}
	if len(n.Pairs) > 1 && pair.Value.Kind != syntax.List {
		report.Offer("Remove `"+key+"`", removal(n, pair))
	}
	return false
}

// meantKey finds the candidate that an unknown key is another tool's name or a slip for.
func meantKey(key string, candidates []string) (string, bool) {
	if meant := mistakenKeys[strings.ToLower(key)]; slices.Contains(candidates, meant) {
		return meant, true
	}
	return spelling.Guess(key, candidates)
}

// mistakenKeys maps the names that other tools use to Maestro's.
var mistakenKeys = map[string]string{
	"testid": "id", "accessibilityid": "id", "resourceid": "id", "resource-id": "id", "identifier": "id",
	"contentdescription": "text", "accessibilitylabel": "text", "accessibilitytext": "text", "placeholder": "text", "value": "text",
	"steps": "commands", "do": "commands", "path": "file", "flow": "file",
	"url": "link", "name": "path", "filename": "path", "expression": "condition", "lng": "longitude", "lon": "longitude",
	"if": "when", "count": "times", "retries": "maxRetries", "until": "while", "description": "label",
	"bundleid": "appId", "package": "appId", "variables": "env", "vars": "env",
	"onflowend": "onFlowComplete", "onflowfinish": "onFlowComplete", "onflowstop": "onFlowComplete", "teardown": "onFlowComplete", "setup": "onFlowStart",
}

func (s *Shape) holderOf(key string) *Field {
	for _, f := range s.Fields {
		if f.Ignored == "" && f.Shape.Field(key) != nil {
			return f
		}
	}
	return nil
}

// slipped reports a key that is indented one level too little or too much.
func (o *objectReader) slipped(d *decoder, n *syntax.Node, pair, previous syntax.Pair) bool {
	key, block := source.Short(pair.Key.Value), n.Style == syntax.Plain && startsLine(pair.Key.Span)
	if previous.Key != nil && previous.Value.Kind == syntax.Null {
		if f := o.shape.Field(previous.Key.Value); f != nil && (f.Shape.Field(key) != nil || f.Shape.Kind == Map) {
			report := d.errorf(MisplacedKey, pair.Key.Span, "`%s` must be indented under `%s`", key, f.Name)
			if o.shape.Open {
				report.Severity, report.Code = source.Warning, IgnoredKey
			}
			if block {
				report.Offer("Indent under `"+f.Name+"`", syntax.Indent(pair.Span(), 2)...)
			}
			return true
		}
	}
	if o.shape.Open || d.step == nil || d.slot.Field == nil || d.slot.Key == nil || d.step.Command.Shape.Field(key) == nil {
		return false
	}
	name := d.step.Command.Name
	report := d.errorf(MisplacedKey, pair.Key.Span, "`%s` is a key of `%s`, not of `%s`; indent it less", key, name, d.subject)
	own, _ := d.step.Node.Pair(name)
	if block && pair == n.Pairs[len(n.Pairs)-1] && len(n.Pairs) > 1 && d.step.Command.Shape.Field(d.subject) == d.slot.Field {
		report.Offer("Move it to `"+name+"`", syntax.Indent(pair.Span(), column(own.Value.Span)-column(pair.Key.Span))...)
	}
	return true
}

// startsLine is true if only spaces stand before s on its line.
func startsLine(s source.Span) bool {
	return strings.TrimLeft(s.File.Text[s.Start-column(s):s.Start], " ") == ""
}

func column(s source.Span) int { return s.File.Position(s.Start, source.Bytes).Column }

func (o *objectReader) place(d *decoder) string {
	if d.subject == "" {
		return "the " + o.shape.Name
	}
	return "`" + d.subject + "`"
}

// notAMap reports a value that is neither a map nor the object's shorthand.
func (o *objectReader) notAMap(d *decoder, n *syntax.Node) {
	keys := slices.DeleteFunc(o.shape.fieldNames(), func(name string) bool { return name == "label" || name == "optional" })
	first := ""
	if len(n.Items) > 0 && len(n.Items[0].Pairs) > 0 {
		first = n.Items[0].Pairs[0].Key.Value
	}
	switch shorthand := o.shape.Shorthand; {
	case o.shape.Field(first) != nil:
		d.errorf(WrongType, n.Span, "the keys of `%s` are not a list; remove the `- ` before each", d.subject)
	case o.shape.Field("commands") != nil && len(n.Items) > 0 && isCommand(n.Items[0]):
		d.errorf(WrongType, n.Span, "`%s` takes its commands under a `commands:` key", d.subject)
	case shorthand != nil && n.Style == syntax.Brackets:
		d.errorf(WrongType, n.Span, "`[` starts a list in YAML, and `%s` takes none; quote the text", d.subject).
			Offer("Quote the value", n.Span.Replace(syntax.Quote(n.Span.Text())))
	case shorthand != nil:
		d.wrongType(n, "its `"+shorthand.Name+"`, or a map")
	case len(keys) == 0:
		d.errorf(WrongType, n.Span, "`%s` takes no value; write its name alone", d.subject)
	case o.shape.Field("true") != nil && strings.Contains(n.Value, "${"):
		d.errorf(WrongType, n.Span, "`%s` takes a map; put the value under it as `true: %s`", d.subject, source.Short(n.Value))
	case n.IsScalar() && d.slot.Field == nil && d.step != nil:
		d.errorf(WrongType, n.Span, "`%s` takes keys, not a value alone, as in `%s`", d.subject, oneLine(d.step.Command.Example))
	default:
		d.wrongType(n, "a map of keys such as "+names(keys[:min(len(keys), 3)], "or"))
	}
}
