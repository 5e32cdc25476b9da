package flow

import "maestro-tools/analysis/syntax"

// field reads one key into an A.
type field[A any] struct {
	*Field
	decode      func(d *decoder, into *A, key, n *syntax.Node)
	scalars     scalars
	rejectsNull bool
}

func opt[A, T any](name string, value codec[T], at func(*A) *T, doc string) field[A] {
	return field[A]{
		Field:  &Field{Name: name, Doc: doc, Shape: value.shape},
		decode: func(d *decoder, into *A, key, n *syntax.Node) { *at(into) = decode(d, value, key, n) },
	}
}

func req[A, T any](name string, value codec[T], at func(*A) *T, doc string) field[A] {
	f := opt(name, value, at, doc)
	f.Required = true
	return f
}

// unused is a field that must parse but that no run here reads.
func unused[A, T any](name string, value codec[T], doc string) field[A] {
	return opt(name, value, func(*A) *T { return new(T) }, doc)
}

func (f field[A]) or(fallback string) field[A] { f.Default = fallback; return f }
func (f field[A]) alias(name string) field[A]  { f.Alias = name; return f }
func (f field[A]) ignored(why string) field[A] { f.Ignored = why; return f }
func (f field[A]) reads(s scalars) field[A]    { f.scalars = s; return f }
func (f field[A]) notNull() field[A]           { f.rejectsNull = true; return f }

// object reads a map of known keys into an A.
type object[A any] struct {
	shape            *Shape
	fields           []field[A]
	shorthandScalars scalars
	checks           []func(d *decoder, value *A, n *syntax.Node)
}

func newObject[A any](fields ...field[A]) *object[A] {
	return (&object[A]{shape: &Shape{Kind: Object}}).add(fields...)
}

func (o *object[A]) add(fields ...field[A]) *object[A] {
	for _, f := range fields {
		o.fields, o.shape.Fields = append(o.fields, f), append(o.shape.Fields, f.Field)
	}
	return o
}

// short lets a value that is not a map fill the first field.
func (o *object[A]) short(s scalars) *object[A] {
	o.shape.Shorthand, o.shorthandScalars = o.shape.Fields[0], s
	return o
}

// open makes an unknown key a warning: Maestro ignores it here.
func (o *object[A]) open() *object[A] { o.shape.Open = true; return o }

func (o *object[A]) advise(advice map[string]string) *object[A] { o.shape.advice = advice; return o }

// check adds a rule about several fields. It sees maps and shorthands, but no
// map that lost entries to a syntax error.
func (o *object[A]) check(rule func(d *decoder, value *A, n *syntax.Node)) *object[A] {
	o.checks = append(o.checks, rule)
	return o
}

func (o *object[A]) codec() codec[A] { return codec[A]{o.shape, o.read} }

// pointer is a codec whose value is nil when the key is absent.
func (o *object[A]) pointer() codec[*A] {
	return codec[*A]{o.shape, func(d *decoder, n *syntax.Node) (value *A) {
		d.nest(Object, n, func() { value = new(o.read(d, n)) })
		return value
	}}
}

func (o *object[A]) read(d *decoder, n *syntax.Node) (value A) {
	switch shorthand := o.shape.Shorthand; {
	case n.Kind == syntax.Map:
		if !o.readMap(d, &value, n) {
			return value
		}
	case shorthand != nil && (n.IsScalar() || shorthand.Shape.Kind == List):
		d.checkShorthand(o.shape, n)
		o.fields[0].read(d, &value, d.slot.Key, n, o.shorthandScalars)
	default:
		o.notAMap(d, n)
		return value
	}
	for _, check := range o.checks {
		check(d, &value, n)
	}
	return value
}

func (f field[A]) read(d *decoder, into *A, key, n *syntax.Node, s scalars) {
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

// readMap is false if the map is too broken for its keys to be judged together.
func (o *object[A]) readMap(d *decoder, value *A, n *syntax.Node) (whole bool) {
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

func (o *object[A]) canonical(key string) string {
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
