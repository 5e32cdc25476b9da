package lint

import (
	"crypto/sha256"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// page is a copy of docs/rules.md, which lies beyond the reach of go:embed.
//
//go:generate go test -run TestPage -update
//go:embed rules.md
var page string

// Explain returns a rule's entry in the manual, as Markdown, or "" if there is no such rule.
func Explain(code source.Code) string {
	heading := "\n## " + string(code) + "\n"
	_, rest, ok := strings.Cut(strings.ReplaceAll(page, "\r\n", "\n"), heading)
	if !ok {
		return ""
	}
	entry, _, _ := strings.Cut(rest, "\n## ")
	return heading[1:] + entry
}

// RuleURL links to a rule's entry in a copy of the manual in the user's cache.
// It is "" if no copy can be written.
func RuleURL(code source.Code) string {
	path := cachedPage()
	if path == "" {
		return ""
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), Fragment: string(code)}).String()
}

var cachedPage = sync.OnceValue(func() string {
	cache, err := workspace.CachePath("rules")
	if err != nil {
		return ""
	}
	sum := sha256.Sum256([]byte(page))
	path := filepath.Join(cache, fmt.Sprintf("%x", sum[:4]), "rules.md")
	if _, err := os.Stat(path); err != nil && (os.MkdirAll(filepath.Dir(path), 0o755) != nil || atomic.WriteFile(path, strings.NewReader(page)) != nil) {
		return ""
	}
	return path
})
