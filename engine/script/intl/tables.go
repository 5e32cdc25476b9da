// Package intl writes dates and numbers as Intl does in Maestro's engine, and
// refuses what it cannot write in the same way.
//
// The patterns and words come from that engine's own ICU, and so from Unicode's
// CLDR: `make conformance-locales` writes them to tables.zip. A locale's table
// is unpacked when a script first asks for it.
package intl

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/language"

	"maestro-tools/analysis/js/library"
)

//go:embed tables.zip
var archive string

// table is what ICU knows of one locale.
type table struct {
	Digits          [10]string
	NumberingSystem string

	Patterns   []string            // for each of Skeletons
	Names      map[string][]string // by field, such as "MMM"
	HourCycle  string
	Calendar   string
	YearOffset int
	Offsets    map[int][2]string // short and long, by minutes east
	ZoneNames  [][4]string       // short and long for standard time, then for daylight time

	Layouts          []layout
	Decimal, Percent int // in Layouts
	Currencies       map[string]currency
	Compact          []*compact // by power of ten
	NaN              string
}

// Part is one piece of a formatted value.
type Part struct{ Type, Value string }

func unpack(name string, into any) {
	files, err := zip.NewReader(strings.NewReader(archive), int64(len(archive)))
	if err != nil {
		panic(err) // the archive is part of the program
	}
	file, err := files.Open(name + ".json")
	if err == nil {
		err = json.NewDecoder(file).Decode(into)
	}
	if err != nil {
		panic(err)
	}
}

var tables sync.Map // of *table, by name

// load returns the table for a language tag, and the tag's usual spelling.
func load(tag string) (*table, string, error) {
	name, err := library.Locale(tag)
	if err != nil {
		return nil, "", err
	}
	found, ok := tables.Load(name)
	if !ok {
		found = new(table)
		unpack(name, found)
		tables.Store(name, found)
	}
	return found.(*table), language.Make(tag).String(), nil
}

// localDigits rewrites ASCII digits in the locale's own.
func (t *table) localDigits(digits string) string {
	var b strings.Builder
	for _, c := range digits {
		b.WriteString(t.Digits[c-'0'])
	}
	return b.String()
}

// Options holds a formatter's options as text, without those that are undefined.
type Options map[string]string

// TypeError is an error that JavaScript calls so. Any other is a RangeError.
type TypeError string

func (e TypeError) Error() string { return string(e) }

// reader takes options, and keeps the first error.
type reader struct {
	Options
	err error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// choice returns the index of an option's value, and 0 if it is not set.
func (r *reader) choice(name string, values ...string) int {
	value, ok := r.Options[name]
	at := slices.Index(values, value)
	if ok && (at < 0 || value == "") {
		r.fail(fmt.Errorf("`%s` cannot be %q here; it takes %s", name, value, strings.TrimPrefix(strings.Join(values, ", "), ", ")))
	}
	return max(at, 0)
}

// refuse fails on options that would change the text and that we do not honour.
func (r *reader) refuse(names ...string) {
	for _, name := range names {
		if _, ok := r.Options[name]; ok {
			r.fail(fmt.Errorf("the option `%s` is not supported here", name))
		}
	}
}

func (r *reader) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := r.Options[name]; return ok })
}
