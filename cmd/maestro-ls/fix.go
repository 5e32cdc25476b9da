package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// maxRounds bounds the fixes that uncover others, as mending a command's name uncovers its keys.
const maxRounds = 10

// fix applies safe fixes in memory until none is left, then saves each changed
// file once. It returns how many fixes it saved.
func fix(ws *workspace.Workspace, linter *lint.Linter, files []string) (int, error) {
	texts, counts := map[string]string{}, map[string]int{}
	for round, pending := 0, files; round < maxRounds; round++ {
		var changed []string
		for _, path := range pending {
			if text, n := linter.Check(path).Mend(); n > 0 {
				texts[path], changed = text, append(changed, path)
				counts[path] += n
			}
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
		if err := save(path, texts[path]); err != nil {
			faults = append(faults, fmt.Errorf("cannot write %s: %w", source.DisplayPath(path), err))
			ws.CloseBuffer(path)
		} else {
			saved += counts[path]
		}
	}
	return saved, errors.Join(faults...)
}

// save replaces a file whole or not at all, and keeps its mode and any link to it.
func save(path, text string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(text))
}
