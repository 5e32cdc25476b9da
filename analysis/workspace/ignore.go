package workspace

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"maestro-tools/analysis/lazy"
)

// ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	glob string
	// depth counts the folders from the top of the walk to that of the .gitignore.
	depth int
	// An anchored glob takes the path from there; any other takes a name at any depth.
	anchored, onlyFolders, negated bool
}

// Git has no `{a,b}`, and doublestar no named classes.
var toDoublestar = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "0-9a-fA-F", "[:space:]", " \t")

var trailingSpaces = lazy.Regexp(`(\\.)? +$`)

func parseIgnoreRule(line string, depth int) ignoreRule {
	rule := ignoreRule{depth: depth}
	if !strings.HasSuffix(line, `\ `) {
		line = trailingSpaces().ReplaceAllString(line, "$1")
	}
	line, rule.negated = strings.CutPrefix(line, "!")
	line, rule.onlyFolders = strings.CutSuffix(line, "/")
	rule.anchored = strings.Contains(line, "/")
	// To git, `a/**` is what is inside a, and not a itself.
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	rule.glob = toDoublestar.Replace(strings.TrimPrefix(line, "/"))
	return rule
}

// match is for a path whose folders are not ignored. The last rule that fits decides.
func (rules ignoreRules) match(path []string, isFolder bool) bool {
	for _, rule := range slices.Backward(rules) {
		subject := path[len(path)-1]
		if rule.anchored {
			subject = strings.Join(path[rule.depth:], "/")
		}
		if (isFolder || !rule.onlyFolders) && doublestar.MatchUnvalidated(rule.glob, subject) {
			return !rule.negated
		}
	}
	return false
}
