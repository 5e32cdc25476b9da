package intl

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// frames holds what stands around the digits: with no sign, a minus and a plus.
// The parts "number" and "currency" are blank.
type frames [3][]Part

type layout struct {
	Signs          frames
	Group, Decimal string
	// GroupSize is that of all groups but the last, which has three digits.
	GroupSize int
	// GroupsThousand is false where 1000 is written without a separator.
	GroupsThousand bool
}

type currency struct {
	Places  int
	Symbols [3]string // for each of currencyDisplays
	Layouts [6]int    // for each of those, standard and then accounting
}

// compact is how one power of ten is shortened.
type compact struct {
	Shift int // the digits that its word stands for
	Signs frames
}

var (
	currencyDisplays = []string{"symbol", "narrowSymbol", "code"}
	signDisplays     = []string{"auto", "never", "always", "exceptZero", "negative"}
)

// NumberFormat is an Intl.NumberFormat.
type NumberFormat struct {
	// Resolved holds the answer to resolvedOptions, in order.
	Resolved []Setting

	table                 *table
	layout                layout
	style, symbol         string
	grouping, signDisplay string
	compact               bool
	minimumInteger        int
	rounding
}

// NewNumberFormat takes a language tag and the options of Intl.NumberFormat.
func NewNumberFormat(tag string, options Options) (*NumberFormat, error) {
	t, locale, err := load(tag)
	if err != nil {
		return nil, err
	}
	r, f := &reader{Options: options}, &NumberFormat{table: t, layout: t.Layouts[t.Decimal]}
	pick := func(name string, values ...string) string {
		value := values[r.choice(name, values...)]
		f.resolve(name, value)
		return value
	}
	f.resolve("locale", locale)
	pick("numberingSystem", t.NumberingSystem)
	places := [2]int{0, 3}
	f.style = pick("style", "decimal", "percent", "currency")
	switch f.style {
	case "percent":
		f.layout, places = t.Layouts[t.Percent], [2]int{}
	case "currency":
		money := f.readCurrency(r)
		places = [2]int{money.Places, money.Places}
	}
	f.compact = r.Options["notation"] == "compact"
	if f.compact && f.style != "decimal" {
		r.fail(errors.New("the compact notation is supported here for plain numbers only"))
	}
	f.minimumInteger = r.integer("minimumIntegerDigits", 1, 21, 1)
	f.resolve("minimumIntegerDigits", f.minimumInteger)
	f.readDigits(r, places)
	f.readGrouping(r)
	pick("notation", "standard", "compact")
	if f.compact {
		pick("compactDisplay", "short")
	}
	f.signDisplay = pick("signDisplay", signDisplays...)
	f.resolve("roundingIncrement", r.integer("roundingIncrement", 1, 1, 1))
	f.mode = pick("roundingMode", roundingModes...)
	r.choice("roundingPriority", "auto")
	if f.places != nil && f.significant != nil {
		f.resolve("roundingPriority", "morePrecision")
	} else {
		f.resolve("roundingPriority", "auto")
	}
	f.stripIfInteger = pick("trailingZeroDisplay", "auto", "stripIfInteger") != "auto"
	return f, r.err
}

func (f *NumberFormat) resolve(name string, value any) {
	f.Resolved = append(f.Resolved, Setting{name, value})
}

func (f *NumberFormat) readCurrency(r *reader) currency {
	code := strings.ToUpper(r.Options["currency"])
	money, known := f.table.Currencies[code]
	if !r.has("currency") {
		r.fail(TypeError("the style `currency` needs the option `currency`"))
	} else if !known {
		r.fail(fmt.Errorf("the currency %q is not known here", code))
	}
	signs := []string{"standard", "accounting"}
	display, sign := r.choice("currencyDisplay", currencyDisplays...), r.choice("currencySign", signs...)
	f.layout, f.symbol = f.table.Layouts[money.Layouts[2*display+sign]], money.Symbols[display]
	if r.Options["signDisplay"] == "never" {
		f.layout = f.table.Layouts[money.Layouts[2*display]]
	}
	f.Resolved = append(f.Resolved, Setting{"currency", code}, Setting{"currencyDisplay", currencyDisplays[display]}, Setting{"currencySign", signs[sign]})
	return money
}

func (f *NumberFormat) readGrouping(r *reader) {
	usual := "auto"
	if f.compact {
		usual = "min2"
	}
	f.grouping = []string{usual, "auto", "min2", "always", "always", "false"}[r.choice("useGrouping", "", "auto", "min2", "always", "true", "false")]
	if f.grouping == "false" {
		f.resolve("useGrouping", false)
	} else {
		f.resolve("useGrouping", f.grouping)
	}
}

func (r *reader) integer(name string, least, most, fallback int) int {
	text, ok := r.Options[name]
	if !ok {
		return fallback
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !(value >= float64(least) && value <= float64(most)) {
		r.fail(fmt.Errorf("`%s` cannot be %s here; it takes %d to %d", name, text, least, most))
		return fallback
	}
	return int(math.Floor(value))
}

// Parts writes a number that is given in decimal digits, or as NaN or Infinity.
func (f *NumberFormat) Parts(number string) (parts []Part, err error) {
	number, negative := strings.CutPrefix(number, "-")
	digits, signs, zero, err := f.digits(number, negative)
	if err != nil {
		return nil, err
	}
	frame := signs[0]
	switch hidesZero := f.signDisplay == "exceptZero" || f.signDisplay == "negative"; {
	case f.signDisplay == "never" || zero && hidesZero:
	case negative:
		frame = signs[1]
	case f.signDisplay == "always" || f.signDisplay == "exceptZero":
		frame = signs[2]
	}
	for _, part := range frame {
		switch part.Type {
		case "number":
			parts = append(parts, digits...)
		case "currency":
			parts = append(parts, Part{part.Type, f.symbol})
		default:
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// digits writes a number without its sign, and says whether it shows as zero.
func (f *NumberFormat) digits(number string, negative bool) (parts []Part, signs frames, zero bool, err error) {
	signs = f.layout.Signs
	switch {
	case (number == "NaN" || number == "Infinity") && f.style == "currency":
		return nil, signs, false, fmt.Errorf("%s is not an amount of money", number)
	case number == "NaN":
		return []Part{{"nan", f.table.NaN}}, signs, true, nil
	case number == "Infinity":
		return []Part{{"infinity", "∞"}}, signs, false, nil
	}
	d, err := parseDecimal(number)
	if err != nil {
		return nil, signs, false, err
	}
	if f.style == "percent" {
		d.point += 2
	}
	if f.compact {
		d, signs, err = f.shorten(d, negative)
		if err != nil {
			return nil, signs, false, err
		}
	}
	d = f.round(d, negative)
	whole, fraction := f.spell(d)
	parts = f.grouped(strings.Repeat("0", max(f.minimumInteger-len(whole), 0)) + whole)
	if fraction != "" {
		parts = append(parts, Part{"decimal", f.layout.Decimal}, Part{"fraction", f.table.localDigits(fraction)})
	}
	return parts, signs, d.digits == "", nil
}

// shorten divides a number by what its compact word stands for.
func (f *NumberFormat) shorten(d decimal, negative bool) (decimal, frames, error) {
	power := max(d.point-1, 0)
	if d.digits == "" {
		power = 0
	}
	for ; power < len(f.table.Compact) && f.table.Compact[power] != nil; power++ {
		form := f.table.Compact[power]
		short := f.round(decimal{d.digits, d.point - form.Shift}, negative)
		// Rounding may carry 999,999 over to the next word.
		if short.digits == "" || short.point+form.Shift-1 <= power {
			return short, form.Signs, nil
		}
		d = decimal{short.digits, short.point + form.Shift}
	}
	return d, frames{}, errors.New("the compact notation is not supported here for a number of this size in this locale")
}

func (f *NumberFormat) grouped(whole string) []Part {
	shortest := 4
	if f.grouping == "min2" || f.grouping == "auto" && !f.layout.GroupsThousand {
		shortest = 5
	}
	if f.grouping == "false" || len(whole) < shortest {
		return []Part{{"integer", f.table.localDigits(whole)}}
	}
	var parts []Part
	for len(whole) > 3 {
		size := (len(whole)-4)%f.layout.GroupSize + 1
		parts = append(parts, Part{"integer", f.table.localDigits(whole[:size])}, Part{"group", f.layout.Group})
		whole = whole[size:]
	}
	return append(parts, Part{"integer", f.table.localDigits(whole)})
}
