package flow

import "maestro-tools/analysis/syntax"

// objectReader and fieldReader do the work of object and field. They have no
// type parameter, because Go would compile them again for each command's arguments.
type objectReader struct {
	shape            *Shape
	fields           []fieldReader
	shorthandScalars scalars
}

type fieldReader struct {
	*Field
	decode      func(d *decoder, into any, key, n *syntax.Node)
	scalars     scalars
	rejectsNull bool
}

// fill is false if n is too broken for its keys to be judged together.
func (o *objectReader) fill(d *decoder, value any, n *syntax.Node) (whole bool) {
	switch shorthand := o.shape.Shorthand; {
	case n.Kind == syntax.Map:
		return o.readMap(d, value, n)
	case shorthand != nil && (n.IsScalar() || shorthand.Shape.Kind == List):
		d.checkShorthand(o.shape, n)
		o.fields[0].read(d, value, d.slot.Key, n, o.shorthandScalars)
		return true
	}
	o.notAMap(d, n)
	return false
}

func (f fieldReader) read(d *decoder, into any, key, n *syntax.Node, s scalars) {
	outer := d.field
	d.field = f.Field
	if n.Kind == syntax.Null && !f.rejectsNull {
		d.record(f.Shape, key, n)
	} else {
		s.check(d, key, n)
		f.decode(d, into, key, n)
	}
	d.field = outer
}

func (o *objectReader) readMap(d *decoder, value any, n *syntax.Node) (whole bool) {
	whole = !n.Damaged
	slot := d.slot
	given := make([]*syntax.Node, len(o.fields))
	var previous syntax.Pair
	for _, pair := range d.pairs(n, o.canonical) {
		i := o.shape.index(pair.Key.Value)
		if i < 0 {
			whole = !o.unknown(d, n, pair, previous) && whole
			continue
		}
		f := o.fields[i]
		previous = pair
		if f.Ignored != "" {
			d.warnf(IgnoredKey, pair.Key.Span, "`%s` has no effect here: %s", f.Name, f.Ignored).
				Offer("Remove `"+f.Name+"`", removal(n, pair))
		}
		given[i] = pair.Value
		f.read(d, value, pair.Key, pair.Value, f.scalars)
		d.slot = slot
	}
	whole = whole && (d.step == nil || d.slipped != d.step)
	for i, f := range o.fields {
		switch {
		case !whole || !f.Required:
		case given[i] == nil:
			d.errorf(MissingKey, d.head(), "`%s` needs `%s`", d.subject, f.Name)
		case given[i].Kind == syntax.Null:
			d.errorf(MissingKey, d.head(), "`%s` needs `%s`, which is empty; give it a value, or indent what belongs under it", d.subject, f.Name)
		}
	}
	return whole
}

func (o *objectReader) canonical(key string) string {
	if f := o.shape.Field(key); f != nil {
		return f.Name
	}
	return key
}

// has is true if the map gives the key a value, even a wrong one.
func has(n *syntax.Node, key string) bool {
	pair, ok := n.Pair(key)
	return ok && pair.Value.Kind != syntax.Null
}
