package intl

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// sortsAsEnglish lists the languages that leave Unicode's default order as it is.
var sortsAsEnglish = strings.Fields("de en fr id it nl pt")

// Compare is localeCompare.
func Compare(tag string, options Options, a, b string) (int, error) {
	base, _, _ := strings.Cut(strings.ToLower(tag), "-")
	if !slices.Contains(sortsAsEnglish, base) || strings.EqualFold(tag, "fr-CA") || strings.Contains(tag, "-u-") {
		return 0, fmt.Errorf("sorting by the locale %q is not supported here", tag)
	}
	r := &reader{Options: options}
	r.refuse("caseFirst", "collation", "ignorePunctuation")
	r.choice("usage", "sort")
	if options["numeric"] == "true" {
		return 0, fmt.Errorf("the option `numeric` is not supported here, and Maestro ignores it")
	}
	ignored := [][]collate.Option{nil, {collate.Loose}, {collate.IgnoreCase}}
	return collate.New(language.Und, ignored[r.choice("sensitivity", "variant", "base", "accent")]...).CompareString(a, b), r.err
}

// ChangeCase is toLocaleUpperCase or toLocaleLowerCase.
func ChangeCase(tag, text string, upper bool) (string, error) {
	parsed, err := language.Parse(tag)
	if upper {
		return cases.Upper(parsed).String(text), err
	}
	return cases.Lower(parsed).String(text), err
}
