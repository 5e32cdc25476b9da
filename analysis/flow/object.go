package flow

import "maestro-tools/analysis/syntax"

// field reads one key into an A.
type field[A any] fieldReader

func opt[A, T any](name string, value codec[T], at func(*A) *T, doc string) field[A] {
	return field[A]{
		Field:  &Field{Name: name, Doc: doc, Shape: value.shape},
		decode: func(d *decoder, into any, key, n *syntax.Node) { *at(into.(*A)) = decode(d, value, key, n) },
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
	objectReader
	checks []func(d *decoder, value *A, n *syntax.Node)
}

func newObject[A any](fields ...field[A]) *object[A] {
	return (&object[A]{objectReader: objectReader{shape: &Shape{Kind: Object}}}).add(fields...)
}

func (o *object[A]) add(fields ...field[A]) *object[A] {
	for _, f := range fields {
		o.fields, o.shape.Fields = append(o.fields, fieldReader(f)), append(o.shape.Fields, f.Field)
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
	if o.fill(d, &value, n) {
		for _, check := range o.checks {
			check(d, &value, n)
		}
	}
	return value
}
