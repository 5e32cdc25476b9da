package runner

import (
	"context"
	"fmt"
	"os"
	"slices"

	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event"
	"maestro-tools/engine/suite"
)

// keepChanged keeps the flows that the changes since a ref may concern, and says why for each.
func (t *test) keepChanged(ctx context.Context) error {
	governing := append([]string{t.Devices.Capabilities}, t.MadeFrom...)
	if t.plan.Config.File != nil {
		governing = append(governing, t.plan.Config.File.Path)
	}
	reasons, err := drift.Affected(ctx, t.Workspace, t.plan.Flows(), governing, t.ChangedSince)
	if err != nil {
		return fmt.Errorf("`--only-changed`: %w", err)
	}
	// A flow in `flowsOrder` may need what those before it leave behind.
	next := ""
	for _, e := range slices.Backward(t.plan.Entries) {
		if path := e.Flow.File.Path; e.InSequence && reasons[path] != "" {
			next = source.DisplayPath(path)
		} else if e.InSequence && next != "" {
			reasons[path] = "it comes before " + next + " in `flowsOrder`"
		}
	}
	all := len(t.plan.Entries)
	t.plan.Entries = slices.DeleteFunc(t.plan.Entries, func(e suite.Entry) bool { return reasons[e.Flow.File.Path] == "" })
	say := func(format string, args ...any) {
		t.plan.Warnings = append(t.plan.Warnings, event.Event{Kind: event.Log, Level: event.Info, Message: fmt.Sprintf(format, args...)})
	}
	say("The changes since %s may concern %d of %d flows.", t.ChangedSince, len(t.plan.Entries), all)
	for _, path := range t.plan.Paths() {
		say("%s: %s", source.DisplayPath(path), reasons[path])
	}
	return nil
}

// refAsPath explains `--only-changed main`. The flag's value is optional, so a word after a space is a path.
func (t *test) refAsPath() error {
	for _, target := range t.Targets {
		if _, err := os.Stat(target.Path); err != nil && t.ChangedSince == "HEAD" && !workspace.IsYAML(target.Path) {
			return fmt.Errorf("if `%s` is a git ref, write `--only-changed=%[1]s`", target.Path)
		}
	}
	return nil
}
