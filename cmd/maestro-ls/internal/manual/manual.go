// Package manual gives out the entries of the page of rules.
package manual

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/docs"
)

// Entry returns a rule's entry as Markdown, or "" if there is no such rule.
func Entry(code source.Code) string {
	heading := "\n## " + string(code) + "\n"
	_, rest, ok := strings.Cut(strings.ReplaceAll(docs.Rules, "\r\n", "\n"), heading)
	if !ok {
		return ""
	}
	entry, _, _ := strings.Cut(rest, "\n## ")
	return heading[1:] + otherPage.ReplaceAllString(entry, "$1")
}

// otherPage matches a link that leads nowhere from an entry alone.
var otherPage = regexp.MustCompile(`\[([^\]]+)\]\([\w-]*(?:\.md)?(?:#[\w-]+)?\)`)

// Page saves a rule's entry in the user's cache, for an editor to link to, and returns its path.
// Editors ignore the fragment of a link to a file, so each rule has a file of its own.
// The VS Code extension knows the ending of its name, and opens it as a preview.
func Page(code source.Code) (string, error) {
	entry := Entry(code)
	sum := sha256.Sum256([]byte(entry))
	path, err := workspace.CachePath(filepath.Join("rules", fmt.Sprintf("%x", sum[:4]), string(code)+".maestro-rule.md"))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	return path, atomic.WriteFile(path, strings.NewReader(entry))
}
