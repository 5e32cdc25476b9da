package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// maxRounds bounds the fixes that uncover others, as fixing a command's name uncovers its keys.
const maxRounds = 10

// fix applies safe fixes in memory until none is left, then saves each changed
// file once. It returns how many fixes it saved, and tells of each file that it must leave alone.
func fix(ws *workspace.Workspace, linter *lint.Linter, files []string, tell func(string)) (int, error) {
	originals, texts, counts := map[string]string{}, map[string]string{}, map[string]int{}
	for round, pending := 0, files; round < maxRounds; round++ {
		var changed []string
		for path := range withinBudget(ws, pending) {
			found := linter.Check(path)
			text, n := found.ApplySafeFixes()
			if n == 0 {
				continue
			}
			if reason := whyNotOurs(path); reason != "" {
				tell(fmt.Sprintf("%s is not fixed: %s", source.DisplayPath(path), reason))
				continue
			}
			if round == 0 {
				originals[path] = found[0].Span.File.Text
			}
			texts[path], changed = text, append(changed, path)
			counts[path] += n
		}
		// Each change costs the linter what it knew across files, so they go in together.
		for _, path := range changed {
			ws.SetBuffer(path, texts[path])
		}
		pending = changed
	}
	saved := 0
	var faults []error
	for _, path := range files {
		if counts[path] == 0 {
			continue
		}
		if err := workspace.Rewrite(path, originals[path], texts[path]); err != nil {
			faults = append(faults, fmt.Errorf("cannot write %s: %w", source.DisplayPath(path), err))
			ws.CloseBuffer(path)
		} else {
			saved += counts[path]
		}
	}
	return saved, errors.Join(faults...)
}

// whyNotOurs says why a file is not for us to change, or nothing. It goes by the mode, since root may write to any file.
func whyNotOurs(path string) string {
	inModules := func(path string) bool {
		return slices.Contains(strings.Split(source.DisplayPath(path), "/"), "node_modules")
	}
	if inModules(path) || inModules(workspace.RealPath(path)) {
		return "it is in node_modules"
	}
	if info, err := os.Stat(path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return "it is read-only"
	}
	return ""
}
