package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
	"maestro-tools/engine/report"
	"maestro-tools/engine/suite"
)

// mark is what `--last-failed` knows of a path. It is an empty file in the cache,
// so runs at the same time need no lock. A run marks its flows as failed before it
// starts them and takes that back at its end, so one that is killed has failed them all.
//
// A run does its best to write marks: a cache that cannot be written changes no
// verdict, and `--last-failed` then trusts none.
type mark string

const (
	markFailed mark = "failed"
	markPassed mark = "passed"
	// markUnplanned is on the paths that a run was given, until it has marked their flows.
	markUnplanned mark = "unplanned"
)

func (m mark) file(path string) (string, error) {
	folder, err := workspace.CachePath(string(m))
	if err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(path)
	return filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(absolute)))), err
}

func (m mark) isOn(path string) bool {
	file, err := m.file(path)
	if err == nil {
		_, err = os.Lstat(file)
	}
	return err == nil
}

func (m mark) set(path string) error {
	file, err := m.file(path)
	if err != nil {
		return err
	}
	_ = os.MkdirAll(filepath.Dir(file), 0o755) // WriteFile says if this mattered
	return os.WriteFile(file, nil, 0o644)
}

func (m mark) clear(path string) {
	if file, err := m.file(path); err == nil {
		_ = os.Remove(file)
	}
}

// markTargets comes before all else that a run does.
func (t *test) markTargets() {
	if t.Step || t.LastFailed {
		return
	}
	for _, target := range t.Targets {
		_ = markUnplanned.set(target.Path)
	}
}

// markFlows fails the plan's flows in advance. settle takes that back for those that have passed.
func (t *test) markFlows() (settle func(*report.Run)) {
	if t.Step || t.plan == nil {
		return func(*report.Run) {}
	}
	// A part of a flow says nothing of a failure in the rest. Nor does a debugger's run, which can jump.
	standing := map[string]bool{}
	for _, entry := range t.plan.Entries {
		path := entry.Flow.File.Path
		if (entry.Line > 0 || t.Stepper != nil) && markFailed.isOn(path) {
			standing[path] = true
		}
	}
	for _, path := range t.plan.Paths() {
		_ = markFailed.set(path)
	}
	for _, target := range t.Targets {
		markUnplanned.clear(target.Path)
	}
	return func(run *report.Run) {
		for _, f := range run.Flows {
			path, _ := filepath.Abs(f.File)
			standing[path] = standing[path] || f.Failed() || f.Status == event.Skipped || t.FailOnFlaky && len(f.Earlier) > 0
		}
		for path, stands := range standing {
			if !stands {
				_ = markPassed.set(path)
				markFailed.clear(path)
			}
		}
	}
}

// keepLastFailed keeps every flow if it cannot tell which have failed, since to run none would pass.
func (t *test) keepLastFailed() {
	if doubt := t.doubtOfMarks(); doubt != nil {
		t.plan.Warn(event.Position{}, "`--last-failed` runs every flow, because %v", doubt)
		return
	}
	t.plan.Entries = slices.DeleteFunc(t.plan.Entries, func(e suite.Entry) bool { return !markFailed.isOn(e.Flow.File.Path) })
}

func (t *test) doubtOfMarks() error {
	const probe = "." // a folder, so it is no flow
	if err := markFailed.set(probe); err != nil {
		return fmt.Errorf("failures cannot be recorded: %w", err)
	}
	markFailed.clear(probe)
	for _, target := range t.Targets {
		if markUnplanned.isOn(target.Path) {
			return fmt.Errorf("the last run of `%s` ended before it had chosen its flows", target.Path)
		}
	}
	hasRun := func(path string) bool { return markFailed.isOn(path) || markPassed.isOn(path) }
	if paths := t.plan.Paths(); len(paths) > 0 && !slices.ContainsFunc(paths, hasRun) {
		return errors.New("none of them is known to have run on this machine")
	}
	return nil
}
