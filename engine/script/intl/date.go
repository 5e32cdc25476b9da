package intl

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
)

// DateFormat is an Intl.DateTimeFormat.
type DateFormat struct {
	// Resolved holds the answer to resolvedOptions, in order.
	Resolved []Setting

	table   *table
	zone    *zone
	pattern string
}

// Setting is one resolved option.
type Setting struct {
	Name  string
	Value any
}

// Use says who asks for a DateFormat, which decides the fields that it has by default.
type Use string

const (
	Constructor Use = "DateTimeFormat"
	DateAndTime Use = "toLocaleString"
	DateOnly    Use = "toLocaleDateString"
	TimeOnly    Use = "toLocaleTimeString"
)

var (
	dateOptions = []string{"weekday", "year", "month", "day"}
	timeOptions = []string{"hour", "minute", "second", "fractionalSecondDigits"}
	widths      = []string{"", "numeric", "2-digit"}
)

// NewDateFormat takes a language tag and the options of Intl.DateTimeFormat.
func NewDateFormat(tag string, options Options, use Use) (*DateFormat, error) {
	t, locale, err := load(tag)
	if err != nil {
		return nil, err
	}
	zone, err := findZone(options)
	if err != nil {
		return nil, err
	}
	r := &reader{Options: maps.Clone(options)}
	r.refuse("dayPeriod")
	r.choice("calendar", t.Calendar)
	r.choice("numberingSystem", t.NumberingSystem)
	styled := r.has("dateStyle", "timeStyle")
	if !styled {
		r.addDefaults(use)
	}
	cycle := r.hourCycle(t)
	var date, time string
	hourLetter := hourLetters[slices.Index(hourCycles, cycle)]
	if styled {
		date = r.styleSkeleton(use, hourLetter)
	} else {
		date, time = r.skeletons(hourLetter)
	}
	fraction := strings.Repeat("S", r.choice("fractionalSecondDigits", "", "1", "2", "3"))
	if r.err != nil {
		return nil, r.err
	}
	pattern, err := t.pattern(date, time, hourLetter)
	f := &DateFormat{table: t, zone: zone, pattern: strings.Replace(pattern, "SSS", fraction, 1)}
	f.resolve(locale, cycle, r)
	return f, err
}

func (r *reader) hourCycle(t *table) string {
	r.choice("hourCycle", hourCycles...)
	switch {
	case r.err != nil || !r.has("hour", "timeStyle"):
		return t.HourCycle
	case r.Options["hour12"] == "false":
		return "h23"
	case r.has("hour12") && (t.HourCycle == "h11" || t.HourCycle == "h23"):
		// Browsers now take h12 here, but Maestro's engine writes noon as 0.
		return "h11"
	case r.has("hour12"):
		return "h12"
	}
	return cmp.Or(r.Options["hourCycle"], t.HourCycle)
}

func (r *reader) styleSkeleton(use Use, hourLetter string) string {
	date, time := styles[r.choice("dateStyle", styles...)], styles[r.choice("timeStyle", styles...)]
	switch {
	case r.has(dateOptions...) || r.has(timeOptions...) || r.has("era", "timeZoneName"):
		r.fail(TypeError("`dateStyle` and `timeStyle` cannot be mixed with single fields"))
	case use == DateOnly && time != "":
		r.fail(TypeError("toLocaleDateString takes no `timeStyle`"))
	case use == TimeOnly && date != "":
		r.fail(TypeError("toLocaleTimeString takes no `dateStyle`"))
	case time == "":
		hourLetter = ""
	}
	return date + "/" + time + "/" + hourLetter
}

func (r *reader) addDefaults(use Use) {
	if use != TimeOnly && r.has(dateOptions...) || use != DateOnly && r.has(timeOptions...) {
		return
	}
	if use != TimeOnly {
		maps.Copy(r.Options, Options{"year": "numeric", "month": "numeric", "day": "numeric"})
	}
	if use == TimeOnly || use == DateAndTime {
		maps.Copy(r.Options, Options{"hour": "numeric", "minute": "numeric", "second": "numeric"})
	}
}

func (r *reader) skeletons(hourLetter string) (date, time string) {
	digits := func(name, letter string) string { return strings.Repeat(letter, r.choice(name, widths...)) }
	date = weekdayFields[r.choice("weekday", "", "narrow", "short", "long")] +
		strings.Repeat("GGG", r.choice("era", "", "short")) + digits("year", "y") +
		monthFields[r.choice("month", "", "numeric", "2-digit", "narrow", "short", "long")] + digits("day", "d")
	time = digits("hour", hourLetter) + digits("minute", "m") + digits("second", "s")
	if r.has("fractionalSecondDigits") {
		time += "SSS"
	}
	for _, pair := range [][2]string{{"era", "year"}, {"fractionalSecondDigits", "second"}, {"fractionalSecondDigits", "minute"}} {
		if r.has(pair[0]) && !r.has(pair[1]) {
			r.fail(fmt.Errorf("`%s` without `%s` is not supported here", pair[0], pair[1]))
		}
	}
	return date, time + zoneFields[r.choice("timeZoneName", "", "short", "long", "shortOffset", "longOffset")]
}

// piece matches one field of a pattern, or some of its text.
var piece = lazy.Regexp(`(?:'[^']*')+|G+|y+|M+|L+|d+|E+|e+|c+|a+|B+|h+|H+|k+|K+|m+|s+|S+|z+|O+|(?s:.)`)

func (f *DateFormat) resolve(locale, cycle string, r *reader) {
	f.Resolved = []Setting{{"locale", locale}, {"calendar", f.table.Calendar}, {"numberingSystem", f.table.NumberingSystem}, {"timeZone", f.zone.Canonical}}
	if r.has("hour", "timeStyle") {
		f.Resolved = append(f.Resolved, Setting{"hourCycle", cycle}, Setting{"hour12", cycle < "h2"})
	}
	// A pattern may pad a time's field that was not asked to be.
	for _, field := range piece().FindAllString(f.pattern, -1) {
		if name := partTypes[field[0]]; slices.Contains(timeOptions, name) && r.has(name) {
			r.Options[name] = widths[len(field)]
		}
	}
	for _, name := range strings.Fields("weekday era year month day hour minute second fractionalSecondDigits timeZoneName dateStyle timeStyle") {
		if value, ok := r.Options[name]; ok && name == "fractionalSecondDigits" {
			f.Resolved = append(f.Resolved, Setting{name, int(value[0] - '0')})
		} else if ok {
			f.Resolved = append(f.Resolved, Setting{name, value})
		}
	}
}
