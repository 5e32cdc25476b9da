package runner

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
	"maestro-tools/engine/report"
)

// A flow that failed when it last ran has an empty file in the cache, named for
// its path. Runs at the same time then need no lock.

func failureMark(flowPath string) (string, error) {
	folder, err := workspace.CachePath("failed")
	if err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(flowPath)
	return filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(absolute)))), err
}

func failedLastTime(flowPath string) bool {
	mark, err := failureMark(flowPath)
	if err == nil {
		_, err = os.Lstat(mark)
	}
	return err == nil
}

// rememberFailures does its best: a cache that cannot be written changes no verdict.
// A flow that a failure kept from running counts too.
func rememberFailures(run *report.Run) {
	failed := map[string]bool{}
	for _, f := range run.Flows {
		failed[f.File] = failed[f.File] || f.Failed() || f.Status == event.Skipped
	}
	for path, isFailed := range failed {
		switch mark, err := failureMark(path); {
		case err != nil:
			return
		case !isFailed:
			_ = os.Remove(mark)
		case os.MkdirAll(filepath.Dir(mark), 0o755) == nil:
			_ = os.WriteFile(mark, nil, 0o644)
		}
	}
}
