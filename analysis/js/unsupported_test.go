package js

import (
	"strings"
	"testing"
)

func TestUnsupported(t *testing.T) {
	for code, want := range map[string]string{
		"new Intl.RelativeTimeFormat('en'); new WeakRef(a)":                                     "Intl.RelativeTimeFormat|WeakRef",
		"setTimeout(f); console.table(a); new URL(a); http.get(URL)":                            "setTimeout|console.table|URL",
		"if (typeof require === 'function') require('a'); function btoa() {}; btoa(1)":          "",
		"async function* f() {}; /a/dg; new Date(2031, 02, 1); 0.5":                             "async function* f(|/a/dg|02",
		"d.toLocaleDateString('sw', {era: 'long', month: 'long'}); d.toLocaleString('default')": "'sw'|era: 'long'",
		"new Intl.NumberFormat('pt', {'style': 'unit'}); n.toLocaleString('en_US')":             "'style': 'unit'|'en_US'",
		"faker.pokemon().name(); faker.name().fristName(); faker.name().firstName().trim()":     "pokemon|fristName",
		"faker.numerify('#').trim(); other.pokemon()":                                           "",
		"const faker = {}; faker.pokemon()":                                                     "",
	} {
		var got []string
		for _, found := range parse(t, code).Unsupported() {
			got = append(got, code[found.Start:found.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q, want %s", code, got, want)
		}
	}
}
