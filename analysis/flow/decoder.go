package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// codec pairs the description of a value with the code that reads it, so that
// the two cannot drift apart.
type codec[T any] struct {
	shape *Shape
	read  func(d *decoder, n *syntax.Node) T
}

// as gives a copy of c a role.
func (c codec[T]) as(role Role) codec[T] {
	shape := *c.shape
	shape.Role = role
	return codec[T]{&shape, c.read}
}

// decoder reads one file. It reports every fault and carries on.
type decoder struct {
	*Parsed
	// header is held here because the commands, being part of it, cannot refer to it.
	header *Shape
	step   *Step
	field  *Field
	slot   *Slot
	// subject names the value being read, for messages.
	subject string
	// slipped is the last step that had a key at the wrong level, which explains a missing one.
	slipped *Step
	// depths counts nested blocks and selectors.
	depths map[Kind]int
	// explained holds the starts of the syntax errors that the grammar has explained better.
	explained map[int]bool
	// isTrial is true if the reading only tests a fix.
	isTrial bool
}

func newDecoder(parsed *Parsed) *decoder {
	return &decoder{Parsed: parsed, header: HeaderShape(), depths: map[Kind]int{}, explained: map[int]bool{}}
}

// decode records n as a slot and reads it. key is nil for a list item.
func decode[T any](d *decoder, c codec[T], key, n *syntax.Node) (value T) {
	outer, subject := d.slot, d.subject
	d.record(c.shape, key, n)
	if key != nil {
		d.subject = source.Short(key.Value)
	}
	if n.Kind != syntax.Broken {
		value = c.read(d, n)
	}
	d.slot, d.subject = outer, subject
	return value
}

func (d *decoder) record(shape *Shape, key, n *syntax.Node) {
	d.slot = &Slot{Node: n, Key: key, Shape: shape, Field: d.field, Step: d.step}
	d.Slots = append(d.Slots, d.slot)
}

// nest runs read one level deeper in blocks or in selectors, unless that passes the limit.
func (d *decoder) nest(kind Kind, n *syntax.Node, read func()) {
	if d.depths[kind] > syntax.MaxNesting {
		d.errorf(source.LimitExceeded, n.Span, "this is nested deeper than the limit of %d levels", syntax.MaxNesting)
		return
	}
	d.depths[kind]++
	read()
	d.depths[kind]--
}

// isFlooded is true once a file has so many faults that a search for what each meant would only cost time.
func (d *decoder) isFlooded() bool { return len(d.Diagnostics) > source.MaxDiagnostics }

func (d *decoder) errorf(code source.Code, span source.Span, format string, args ...any) *source.Diagnostic {
	return d.Diagnostics.Add(source.Error, code, span.FirstLine(), format, args...)
}

func (d *decoder) warnf(code source.Code, span source.Span, format string, args ...any) *source.Diagnostic {
	return d.Diagnostics.Add(source.Warning, code, span.FirstLine(), format, args...)
}

// wrongType reports that the value being read is not what is wanted.
func (d *decoder) wrongType(n *syntax.Node, wanted string) *source.Diagnostic {
	span, got := n.Span, "`"+source.Short(n.Value)+"`"
	switch {
	case n.Kind == syntax.Map:
		got = "a map"
	case n.Kind == syntax.List:
		got = "a list"
	case n.Kind == syntax.Null:
		span, got = d.head(), "an empty value"
	case n.Style != syntax.Plain && d.slot.Shape.Kind == Boolean && !strings.Contains(n.Value, "${"):
		got = "the text " + got
	case strings.Contains(n.Value, "${"):
		got += ": `${...}` is not evaluated here"
	}
	return d.errorf(WrongType, span, "`%s` takes %s, not %s", d.subject, wanted, got)
}

// head is the key of the value being read, or else the value.
func (d *decoder) head() source.Span {
	if d.slot.Key != nil {
		return d.slot.Key.Span
	}
	return d.slot.Node.Span
}

// pairs returns a map's entries, and warns of each key that repeats.
// canonical folds a key's aliases.
func (d *decoder) pairs(n *syntax.Node, canonical func(string) string) []syntax.Pair {
	seen := make(map[string]syntax.Pair, len(n.Pairs))
	pairs := make([]syntax.Pair, 0, len(n.Pairs))
	for _, pair := range n.Pairs {
		switch pair.Key.Kind {
		case syntax.Broken:
			continue
		case syntax.Map, syntax.List:
			report := d.errorf(WrongType, pair.Key.Span, "a key must be plain text")
			if strings.HasPrefix(n.Span.Text(), "{{") {
				report.Message = "`{` starts a map in YAML; a variable is written `${NAME}`"
			}
			continue
		}
		name := canonical(pair.Key.Value)
		if earlier, ok := seen[name]; ok {
			d.warnf(DuplicateKey, pair.Key.Span, "`%s` is given twice, and Maestro keeps only the last; remove one", source.Short(name)).
				Note(earlier.Key.Span, "this one is ignored").
				Offer("Remove the earlier `"+source.Short(name)+"`", removal(n, earlier))
		}
		seen[name] = pair
		pairs = append(pairs, pair)
	}
	return pairs
}

// removal is the edit that deletes one entry of a map.
func removal(n *syntax.Node, pair syntax.Pair) source.Edit {
	span, file := pair.Span(), n.Span.File
	first, last := file.LineAt(span.Start), file.LineAt(span.End)
	i, _ := slices.BinarySearchFunc(n.Pairs, span.Start, func(p syntax.Pair, start int) int { return p.Key.Span.Start - start })
	switch {
	case len(n.Pairs) == 1:
		return n.Span.Replace("{}")
	case n.Style == syntax.Plain && startsLine(span):
		span = file.Line(first).To(file.Line(last))
		if last+1 < file.LineCount() {
			span.End = file.Line(last + 1).Start
		}
	case i+1 < len(n.Pairs):
		span.End = n.Pairs[i+1].Key.Span.Start
	default:
		span.Start = n.Pairs[i-1].Value.Span.End
	}
	return span.Replace("")
}

// names joins words for a message.
func names(words []string, conjunction string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "`" + word + "`"
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " " + conjunction + " " + quoted[last]
	}
	return strings.Join(quoted, "")
}
