// Package library says what scripts can use here, so that the checker knows
// without running them. Tests hold it against the interpreter.
package library

import (
	_ "embed"
	"slices"
	"strings"
)

// faker.txt is written by `make generate`.
//
//go:embed faker.txt
var faker string

// Faker lists what `faker` has, as "provider", "provider.method" or a method of its own.
func Faker() []string { return strings.Fields(faker) }

// Missing lists the globals, and their members, that Maestro's engine has and ours lacks.
func Missing() []string {
	return strings.Fields(`Atomics FinalizationRegistry SharedArrayBuffer WeakRef load
		RegExp.$1 RegExp.$2 RegExp.$3 RegExp.lastMatch
		Intl.Collator Intl.DisplayNames Intl.ListFormat Intl.Locale Intl.PluralRules Intl.RelativeTimeFormat Intl.Segmenter
		Intl.getCanonicalLocales Intl.supportedValuesOf Intl.DateTimeFormat.supportedLocalesOf Intl.NumberFormat.supportedLocalesOf`)
}

// Nowhere lists what people expect from browsers and Node.js, and neither engine has.
func Nowhere() []string {
	return strings.Fields(`Buffer TextDecoder TextEncoder URL URLSearchParams XMLHttpRequest atob btoa fetch require
		setInterval setTimeout structuredClone console.table console.trace`)
}

// RefusedOptions lists the options of Intl that are an error here, as "name" or "name: value".
func RefusedOptions() []string {
	return []string{
		"dayPeriod", "era: long", "era: narrow", "timeZoneName: shortGeneric", "timeZoneName: longGeneric",
		"style: unit", "currencyDisplay: name", "notation: scientific", "notation: engineering", "compactDisplay: long",
		"roundingPriority: morePrecision", "roundingPriority: lessPrecision",
	}
}

// Refuses says whether an option of Intl is an error here.
func Refuses(name, value string) bool {
	return slices.Contains(RefusedOptions(), name) || slices.Contains(RefusedOptions(), name+": "+value)
}
