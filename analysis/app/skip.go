package app

import (
	"path"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
)

// Tests are left out because they go on naming an id that the app has lost. A
// folder called `e2e` is not: it often holds an app that is built to be tested.
var skippedFolders = []string{
	"node_modules", "Pods", "Carthage", "vendor", "DerivedData", "build", "dist", "generated", "__generated__", "coverage",
	"__tests__", "__mocks__", "__snapshots__", "__fixtures__", "test", "tests", "integration_test", "testdata", "cypress",
}

// pictureFolders are under Android's `res`.
var pictureFolders = []string{"drawable", "mipmap", "anim", "color"}

// skipsFolder takes a path with slashes, from the app's folder.
func skipsFolder(folder string) bool {
	parent, name := path.Split(folder)
	switch path.Base(parent) {
	case "src": // Gradle's `androidTest` and `testDebug`
		if rest, ok := strings.CutPrefix(name, "test"); ok && rest != "" && rest[0] < 'a' && rest[0] >= 'A' || strings.HasSuffix(name, "Test") {
			return true
		}
	case "res":
		if kind, _, _ := strings.Cut(name, "-"); slices.Contains(pictureFolders, kind) {
			return true
		}
	}
	return name[0] == '.' || slices.Contains(skippedFolders, name) || strings.HasSuffix(name, "Tests") || strings.HasSuffix(name, ".xcassets")
}

var skippedFiles = []string{
	".test.", ".spec.", ".e2e.", ".cy.", ".stories.", ".min.", ".bundle.", ".d.ts", ".g.dart", ".freezed.dart", "_test.dart", ".generated.",
	"package.json", "-lock.", "tsconfig", "lint-baseline",
}

func skipsFile(file string) bool {
	name := path.Base(file)
	if languageOf(name) == nil || name[0] == '.' || slices.ContainsFunc(skippedFiles, func(part string) bool { return strings.Contains(name, part) }) {
		return true
	}
	// YAML is flows and configuration, unless it is a translation.
	extension := strings.ToLower(path.Ext(name))
	if extension != ".yaml" && extension != ".yml" {
		return false
	}
	rest, isAmong := amongTranslations(file)
	return !isAmong || !localeFile().MatchString(rest)
}

// IsSource judges by its path, which has slashes and starts at the app's folder, whether a file is worth reading.
func IsSource(file string) bool {
	if skipsFile(file) {
		return false
	}
	for i := range len(file) {
		if file[i] == '/' && skipsFolder(file[:i]) {
			return false
		}
	}
	return true
}

// fits is false for a file so large that it must be data or a bundle.
func fits(file string, size int) bool {
	return size <= 128<<10 || size <= 1<<20 && !languageOf(file).isResource || size <= 16<<20 && ResourceKind(file) != Literal
}

var (
	generatedSign = lazy.Regexp(`(?i)@generated|\b(auto-?|code )generated\b|\bgenerated (code|file|by|using)\b`)
	outputSign    = lazy.Regexp(`(?m)^output(\.\w+|\[.*\])+ *=`)
)

// isForeign judges by its content whether a file is generated, minified, a test, or a script of the flows.
func isForeign(file, text string, s *language) bool {
	if s.isResource {
		return false
	}
	top := text[:min(len(text), 4<<10)]
	return strings.Contains(top[:min(len(top), 400)], "enerated") && generatedSign().MatchString(top[:min(len(top), 400)]) ||
		len(text) > 20<<10 && strings.Count(text, "\n") < len(text)/1000 ||
		slices.ContainsFunc(s.stack.testSigns, func(sign string) bool { return strings.Contains(top, sign) }) ||
		path.Ext(file) == ".js" && strings.Contains(text, "output") && outputSign().MatchString(text)
}
