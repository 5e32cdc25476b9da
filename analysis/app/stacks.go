package app

import (
	"maps"
	"path"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
)

// stack is one way to write an app. To support another, add an entry to stacks.
type stack struct {
	// files gives the language of each extension.
	files map[string]*language
	// idMarkers end the name of what is given an id, in lower case and without `-` or `_`.
	idMarkers []string
	// testSigns are found only in tests, near the top of the file.
	testSigns []string
}

// language says how to find the strings in one kind of file.
type language struct {
	read func(*reader)
	// quotes holds the characters that open a string, and holeQuotes those in which hole starts a computed part.
	quotes, holeQuotes, hole string
	// bareHoles allows `$name`.
	bareHoles bool
	// regexps and elements are JavaScript's `/.../` and JSX.
	regexps, elements bool
	// isResource is true for files that hold only texts, and may be large.
	isResource bool

	stack *stack
}

func javaScript(elements bool) *language {
	return &language{read: readCode, quotes: "\"'`", holeQuotes: "`", hole: "${", regexps: true, elements: elements}
}

func page() *language {
	s := javaScript(false)
	s.read = readPage
	return s
}

func resource(read func(*reader)) *language {
	return &language{read: read, quotes: `"`, isResource: true}
}

var stacks = []*stack{
	{ // React Native and the web
		files: map[string]*language{
			".js": javaScript(true), ".jsx": javaScript(true), ".mjs": javaScript(true), ".tsx": javaScript(true), ".ts": javaScript(false),
			".html": page(), ".htm": page(), ".vue": page(), ".svelte": page(), ".astro": page(), ".erb": page(), ".hbs": page(),
			".json": resource(readJSON), ".po": resource(readGettext), ".yaml": resource(readYAML), ".yml": resource(readYAML),
		},
		idMarkers: []string{"testid", "nativeid", "datatest", "datacy"},
		testSigns: []string{"@testing-library/", "@playwright/test", "'detox'", `"detox"`, "element(by.", "@storybook/", "@jest/globals", "jest.mock("},
	},
	{ // Android views and Compose
		files: map[string]*language{
			".kt":   {read: readCode, quotes: `"'`, holeQuotes: `"`, hole: "${", bareHoles: true},
			".java": {read: readCode, quotes: `"'`},
			".xml":  resource(readAndroidXML),
		},
		idMarkers: []string{"testtag", "testid"},
		testSigns: []string{"import org.junit", "import kotlin.test", "import androidx.test"},
	},
	{ // SwiftUI and UIKit
		files: map[string]*language{
			".swift": {read: readCode, quotes: `"`, holeQuotes: `"`, hole: `\(`},
			".m":     {read: readCode, quotes: `"'`}, ".mm": {read: readCode, quotes: `"'`},
			".storyboard": resource(readStoryboard), ".xib": resource(readStoryboard),
			".strings": resource(readStrings), ".stringsdict": resource(readStringsDict), ".xcstrings": resource(readJSON),
		},
		idMarkers: []string{"accessibilityidentifier", "accessibilityid", "a11yid", "testid"},
		testSigns: []string{"import XCTest", "<XCTest/", "@testable import"},
	},
	{ // Flutter
		files: map[string]*language{
			".dart": {read: readCode, quotes: `"'`, holeQuotes: `"'`, hole: "${", bareHoles: true},
			".arb":  resource(readJSON),
		},
		idMarkers: []string{"identifier", "semanticsid", "testid"},
		testSigns: []string{"package:flutter_test/", "package:test/"},
	},
}

// textMarkers end the name of what is given a text, in every stack.
var textMarkers = []string{"text", "title", "label", "placeholder", "hint", "message", "contentdescription", "button"}

var languages = map[string]*language{}

func init() {
	for _, stack := range stacks {
		for extension, l := range stack.files {
			l.stack, languages[extension] = stack, l
		}
	}
}

// marks says what kind of string follows a word, such as `tabBarTestID` or `TestTags`.
func (s *stack) marks(word string) Kind {
	singular := strings.TrimRight(strings.TrimSuffix(word, "Prefix"), "sS")
	for _, marker := range s.idMarkers {
		if endsIn(singular, marker) {
			return ID
		}
	}
	for _, marker := range textMarkers {
		if endsIn(word, marker) {
			return Text
		}
	}
	return Literal
}

// endsIn disregards the word's case, and any `-` or `_` in it.
func endsIn(word, marker string) bool {
	rest := len(marker)
	for i := len(word) - 1; i >= 0 && rest > 0; i-- {
		if c := word[i]; c|0x20 == marker[rest-1]|0x20 {
			rest--
		} else if c != '-' && c != '_' {
			return false
		}
	}
	return rest == 0
}

// Read returns the names in a file, whose path has slashes and starts at the
// app's folder. It is nil for a file that is not the app's own source.
func Read(file, text string) []Name {
	if !IsSource(file) || !fits(file, len(text)) {
		return nil
	}
	// White space in the place of a byte order mark keeps every offset.
	if rest, ok := strings.CutPrefix(text, "\uFEFF"); ok {
		text = "  \n" + rest
	}
	r := &reader{text: text, language: languageOf(file), resource: ResourceKind(file)}
	if isForeign(file, text, r.language) {
		return nil
	}
	r.language.read(r)
	return r.names
}

func languageOf(file string) *language { return languages[strings.ToLower(path.Ext(file))] }

var (
	// Each of these captures the language of a locale.
	localeFolder = lazy.Regexp(`^(?:values-(?:b\+)?([a-z]{2,3})(?:[-+].*)?|([a-z]{2,3})(?:[-_]\w+)*\.lproj)$`)
	localeFile   = lazy.Regexp(`(?:^|[/_.-])([a-z]{2}|ast|ceb|ckb|fil|fur|gsw|haw|hsb|kaa|kab|kmr|kok|nds|sat|sco|szl|yue|zgh)(?:[-_]?[A-Z]\w{1,3}|-[a-z]{2})?(?:\.i18n)?(?:\.\w+$|/)`)
)

var translationFolders = []string{"locale", "locales", "i18n", "l10n", "intl", "translation", "translations", "lang", "langs", "languages", "localization", "localizations", "strings", "messages"}

// amongTranslations returns the rest of a path after a folder of translations.
func amongTranslations(file string) (rest string, ok bool) {
	for folder, rest, more := strings.Cut(file, "/"); more; folder, rest, more = strings.Cut(rest, "/") {
		if slices.Contains(translationFolders, strings.ToLower(strings.TrimPrefix(folder, "_"))) {
			return rest, true
		}
	}
	return file, false
}

// ResourceKind judges by a file's path whether it holds texts in the default
// language or English (Text), in another (Translation), or is code or data (Literal).
func ResourceKind(file string) Kind {
	extension, isResource := strings.ToLower(path.Ext(file)), languageOf(file).isResource
	rest, isAmong := amongTranslations(file)
	var locale []string
	if isResource {
		locale = localeFolder().FindStringSubmatch(path.Base(path.Dir(file)))
	}
	isGeneral := !isResource || extension == ".json" || extension == ".yaml" || extension == ".yml"
	if locale == nil && (isAmong && isGeneral || extension == ".arb" || extension == ".po") {
		locale = localeFile().FindStringSubmatch(rest)
	}
	switch {
	case locale != nil && !slices.Contains(locale[1:], "en"):
		return Translation
	case locale != nil || !isGeneral || isAmong && isResource:
		return Text
	}
	return Literal
}

// IsResource is true for a file whose texts each have a key of their own.
func IsResource(file string) bool {
	return ResourceKind(file) != Literal && !strings.Contains(file, "/layout")
}

// Extensions returns those of the files that can be source, with their dots.
func Extensions() []string { return slices.Sorted(maps.Keys(languages)) }
