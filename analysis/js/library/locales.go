package library

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Locales lists the locales that Intl has here.
func Locales() []string {
	return strings.Fields(`ar ar-AE ar-EG cs-CZ da-DK de-AT de-CH de-DE el-GR
		en-AU en-CA en-GB en-IE en-IN en-NZ en-SG en-US en-ZA es-AR es-CO es-ES es-MX es-US fi-FI fr-BE fr-CA fr-CH fr-FR
		he-IL hi-IN hu-HU id-ID it-IT ja-JP ko-KR nb-NO nl-BE nl-NL pl-PL pt-BR pt-PT ro-RO ru-RU sv-SE th-TH tr tr-TR uk-UA vi-VN
		zh-CN zh-HK zh-TW`)
}

// Locale returns the one of Locales that a language tag means: "de-DE" for "de", "zh-TW" for "zh-Hant".
func Locale(tag string) (string, error) {
	parsed, err := language.Raw.Parse(tag)
	if err != nil || strings.Contains(tag, "_") {
		return "", fmt.Errorf("%q is not a language tag such as \"en-GB\"", tag)
	}
	if slices.Contains(Locales(), parsed.String()) {
		return parsed.String(), nil
	}
	base, script, _ := parsed.Raw()
	region, _ := parsed.Region()
	name := base.String() + "-" + region.String()
	usual, _ := language.Make(name).Script()
	plain := len(parsed.Extensions()) == 0 && len(parsed.Variants()) == 0 && (script == language.Script{} || script == usual)
	if !plain || !slices.Contains(Locales(), name) {
		return "", fmt.Errorf("the locale %q is not supported here", tag)
	}
	return name, nil
}
