package runner

import (
	"slices"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/suite"
)

// choose makes the plan, and finds every error in it before any device starts.
func (t *test) choose() error {
	t.addGivenSecrets()
	plan, err := suite.Discover(t.Workspace, t.Selection)
	if err != nil {
		return err
	}
	t.plan = plan
	// A flow with no settings takes those of a flow that includes it, so every
	// caller is read first: a shard or a rerun must not change what a flow gets.
	flows := plan.Flows()
	for _, path := range t.Callers {
		caller, _ := t.Workspace.Flow(path)
		flows = append(flows, caller)
	}
	t.Workspace.Reach(flows...)
	for _, f := range plan.Flows() {
		t.Workspace.AddSecrets(t.runner.Secrets, f.File.Path)
	}
	t.addGivenSecrets() // the settings may have declared more names
	if t.Shards > 0 {
		plan.Shard(t.Shard, t.Shards)
	}
	if t.LastFailed {
		plan.Entries = slices.DeleteFunc(plan.Entries, func(e suite.Entry) bool { return !failedLastTime(e.Flow.File.Path) })
	}
	if t.due != nil {
		plan.Entries = slices.DeleteFunc(plan.Entries, func(e suite.Entry) bool { return !t.due(e) })
	}

	var faults source.Diagnostics
	linter := lint.New(t.Workspace)
	for _, entry := range plan.Entries {
		faults = append(faults, linter.Blocking(entry.Flow.File.Path)...)
	}
	for _, f := range t.Workspace.Reach(plan.Excluded...) {
		faults = append(faults, suite.Errors(f.Diagnostics)...)
	}
	if len(faults) == 0 {
		return nil
	}
	faults.Sort()
	faults = slices.CompactFunc(faults, func(a, b *source.Diagnostic) bool { return a.Span == b.Span && a.Message == b.Message })
	return &suite.InvalidError{Diagnostics: faults}
}

func (t *test) addGivenSecrets() {
	for name, value := range t.Env {
		t.runner.Secrets.AddNamed(name, value)
	}
}
