package runner

import (
	"context"
	"errors"
	"slices"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/suite"
)

var errInterrupted = errors.New("the run was interrupted before it began")

// interruptibly does work on a copy of t, which it abandons if ctx ends first:
// reading and checking files has no place to stop, and Ctrl-C must not wait for it.
func (t *test) interruptibly(ctx context.Context, work func(*test) error) error {
	own, done := *t, make(chan error, 1)
	go func() { done <- work(&own) }()
	select {
	case err := <-done:
		*t = own
		return err
	case <-ctx.Done():
		return errInterrupted
	}
}

// choose makes the plan, and finds every error in it before any device starts.
func (t *test) choose(ctx context.Context) error {
	t.addGivenSecrets()
	plan, err := suite.Discover(t.Workspace, t.Selection)
	if err != nil {
		return errors.Join(err, t.refAsPath())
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
	t.Workspace.AddSecrets(t.runner.Secrets, plan.Paths()...)
	t.addGivenSecrets() // the settings may have declared more names
	for _, f := range plan.Excluded {
		if fault := f.Diagnostics.FirstError(); fault != nil {
			shown := t.masked(source.Diagnostics{fault})[0]
			plan.Warn(engine.Position(fault.Span), "its tags leave this flow out, but Maestro would refuse the run for its error: %s", shown.Message)
		}
	}
	if t.ChangedSince != "" {
		if err := t.keepChanged(ctx); err != nil {
			return err
		}
	}
	if t.Shards > 0 {
		plan.Shard(t.Shard, t.Shards)
	}
	if t.LastFailed {
		t.keepLastFailed()
	}
	if t.due != nil {
		t.keepDue()
	}

	faults := lint.New(t.Workspace).Blocking(plan.Paths()...)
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
