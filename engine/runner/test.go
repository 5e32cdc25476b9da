package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
	"maestro-tools/engine/report"
	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
)

// test is one run of a Runner.
type test struct {
	session.Request
	Caller
	runner   *Runner
	plan     *suite.Plan
	warnings []event.Event
	folders  []string // see claimFolders
}

func (t *test) run(ctx context.Context) (passed bool, err error) {
	t.markTargets()
	t.withdrawOutputs()
	err = t.interruptibly(ctx, func(t *test) error { return t.choose(ctx) })
	if misuse := t.guardInputs(); misuse != nil {
		return false, misuse
	}
	var lanes []*suite.Lane
	if err == nil {
		report.Output(t.Report).SaveUnfinished()
		lanes, err = t.prepare(ctx)
	}
	settleMarks := t.markFlows(lanes)
	if err == nil {
		// The checker reads more flows, which must not change the settings that prepare gives.
		err = t.interruptibly(ctx, (*test).findWarnings)
	}
	t.folders = t.claimFolders()
	out, logErr := t.openSinks(err == nil)
	if logErr != nil {
		return false, errors.Join(err, logErr)
	}
	if err == nil {
		passed = t.execute(ctx, lanes, out.emit)
	} else {
		// The reports say why nothing ran, so that those of an earlier run are not taken for this one's.
		t.refuse(err, out.emit)
	}
	run := out.end(passed, ctx.Err() != nil)
	run.Mask(t.runner.Secrets.Mask)
	if err == nil {
		report.Output(t.Report).Summarise(out.console, run)
	}
	settleMarks(run)
	if run.Failed() && t.Report.Format == "" {
		// `--format` was forgotten, or stood in an `@FILE` that is missing.
		report.Output(t.Report).Withdraw()
	}
	return !run.Failed(), errors.Join(err, report.Output(t.Report).Save(out.console, run))
}

func (t *test) execute(ctx context.Context, lanes []*suite.Lane, emit event.Observer) (passed bool) {
	options := suite.Options{
		Lanes: lanes, EveryLane: t.All > 0, Retries: t.Retries, FailFast: t.FailFast, Observer: emit,
		RepeatEach: t.RepeatEach, FailOnFlaky: t.FailOnFlaky,
		OutputDir: t.folders[0], Sharded: max(t.Split, t.All) > 1,
	}
	emit(t.runStart(suite.Total(t.plan, options)))
	for _, warning := range t.warnings {
		emit(warning)
	}
	if len(t.plan.Entries) == 0 {
		emit(event.Event{Kind: event.Log, Level: event.Info, Message: "No flow is left to run."})
	}
	result := suite.Run(ctx, t.plan, options)
	t.runner.Variables = cmp.Or(result.Variables, t.runner.Variables)
	return result.Passed
}

func (t *test) runStart(total int) event.Event {
	start := event.Event{Kind: event.RunStart, Version: t.runner.version, Total: total, Name: t.Report.SuiteName}
	start.Dir, _ = os.Getwd()
	if t.Shards > 0 {
		start.Shard = fmt.Sprintf("%d/%d", t.Shard, t.Shards)
	}
	if t.plan != nil {
		start.Plan = t.plan.ShareOf
	}
	return start
}

func (t *test) list(ctx context.Context) (passed bool, err error) {
	if err := t.interruptibly(ctx, func(t *test) error { return t.choose(ctx) }); err != nil {
		return false, err
	}
	emitter := t.runner.Emitter(report.NewConsole(t.Err, report.ConsoleOptions{}).Observe)
	for _, warning := range t.plan.Warnings {
		emitter.Emit(warning)
	}
	emitter.Close()
	for _, path := range t.plan.Paths() {
		fmt.Fprintln(t.Out, source.DisplayPath(path))
	}
	return true, nil
}
