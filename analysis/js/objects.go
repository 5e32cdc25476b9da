package js

import (
	"cmp"
	"maps"
	"slices"
)

// To rename a key we must know each place that spells it, and an object travels
// far from its literal: through variables, parameters, lists and `output` into
// other scripts. Objects follows them by unification (Steensgaard's analysis):
// two expressions that may ever hold the same object count as one object, whatever
// the order of the statements. That may join objects that a run keeps apart, which
// is harmless, since a key that is renamed in both still works. It never parts an
// object from a place that reads it. Where an object meets code that we cannot
// see, such as JSON.parse or http.post, it is exposed, and its keys cannot change.

// Objects is what some programs that share one `output` do with objects.
type Objects struct {
	output *object
	all    []*object
	calls  []call
}

// Place is a name in one of the programs.
type Place struct {
	Program *Program
	Segment
}

// Key is all that is known of one key of an object.
type Key struct {
	Places []Place
	// Writes holds those of Places that give the key a value.
	Writes []Place
	// Siblings holds the object's keys, each with one of its places.
	Siblings map[string]Place
	// Exposed, if not nil, is where keys are computed, or come from or go to unseen code.
	Exposed *Place
}

type object struct {
	// joined leads to the object that stands for this one. Only that one's fields count.
	joined  *object
	members map[string]*member
	// isFunction is true if a function that we can see may be the object.
	isFunction bool
	// exposed covers the members too. computed is about the object's own keys only.
	exposed, computed *Place
}

type member struct {
	value          *object
	places, writes []Place
}

// These members stand for what is no key. The arguments of a function are "(0)", "(1)" and so on.
const (
	element  = "(element)"
	result   = "(result)"
	receiver = "(this)"
)

// FollowObjects reads programs as parts of one run.
func FollowObjects(programs []*Program) *Objects {
	o := &Objects{}
	o.output = o.new()
	for _, program := range programs {
		newFollower(o, program).follow()
	}
	o.settle()
	return o
}

// Key returns the key that is spelt at an offset of a program, or nil.
func (o *Objects) Key(program *Program, offset int) *Key {
	for _, owner := range o.all {
		for _, m := range owner.members {
			if !slices.ContainsFunc(m.places, func(p Place) bool { return p.Program == program && p.Start == offset }) {
				continue
			}
			key := &Key{Places: m.places, Writes: m.writes, Siblings: map[string]Place{}, Exposed: cmp.Or(owner.exposed, owner.computed)}
			for name, sibling := range owner.members {
				if len(sibling.places) > 0 {
					key.Siblings[name] = sibling.places[0]
				}
			}
			return key
		}
	}
	return nil
}

func (o *Objects) new() *object {
	o.all = append(o.all, &object{})
	return o.all[len(o.all)-1]
}

func (x *object) find() *object {
	root := x
	for root.joined != nil {
		root = root.joined
	}
	for x != root {
		x, x.joined = x.joined, root
	}
	return root
}

func (o *Objects) member(x *object, name string) *member {
	x = x.find()
	if x.members == nil {
		x.members = map[string]*member{}
	}
	if x.members[name] == nil {
		x.members[name] = &member{value: o.new()}
	}
	return x.members[name]
}

// join makes two objects one, and so their members of the same name. It is false if they were one already.
func join(a, b *object) (changed bool) {
	for pairs := [][2]*object{{a, b}}; len(pairs) > 0; pairs = pairs[1:] {
		a, b := pairs[0][0].find(), pairs[0][1].find()
		if a == b {
			continue
		}
		if len(a.members) < len(b.members) {
			a, b = b, a
		}
		changed, b.joined = true, a
		a.isFunction, a.exposed, a.computed = a.isFunction || b.isFunction, cmp.Or(a.exposed, b.exposed), cmp.Or(a.computed, b.computed)
		for _, name := range slices.Sorted(maps.Keys(b.members)) {
			theirs, ours := b.members[name], a.members[name]
			if ours == nil {
				a.members[name] = theirs
				continue
			}
			ours.places, ours.writes = concat(ours.places, theirs.places), concat(ours.writes, theirs.writes)
			pairs = append(pairs, [2]*object{ours.value, theirs.value})
		}
		b.members = nil
	}
	return changed
}

// concat copies the shorter list, so that many joins stay cheap.
func concat(a, b []Place) []Place {
	if len(a) < len(b) {
		a, b = b, a
	}
	return append(a, b...)
}

func (x *object) expose(at Place) {
	x = x.find()
	x.exposed = cmp.Or(x.exposed, &at)
}

// compute marks an object whose keys are chosen, or listed, while the code runs.
func (x *object) compute(at Place) {
	x = x.find()
	x.computed = cmp.Or(x.computed, &at)
}

// settle draws the conclusions that need every program to have been read.
func (o *Objects) settle() {
	for o.joinComputed() || o.joinCalls() {
	}
	for _, c := range o.calls {
		c.exposeAll()
	}
	exposed := slices.DeleteFunc(slices.Clone(o.all), func(x *object) bool { return x.joined != nil || x.exposed == nil })
	for ; len(exposed) > 0; exposed = exposed[1:] {
		for _, m := range exposed[0].members {
			if value := m.value.find(); value.exposed == nil {
				value.exposed, exposed = exposed[0].exposed, append(exposed, value)
			}
		}
	}
}

// joinComputed lets `a[key]` be any member of a.
func (o *Objects) joinComputed() (changed bool) {
	for _, x := range o.all {
		if x.computed == nil || x.members[element] == nil {
			continue
		}
		elements := x.members[element].value
		for _, m := range slices.Collect(maps.Values(x.members)) {
			if len(m.writes) > 0 {
				changed = join(elements, m.value) || changed
			}
		}
	}
	return changed
}
