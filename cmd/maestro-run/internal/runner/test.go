package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/engine/suite"
)

// test is one run of a Runner.
type test struct {
	Request
	runner *Runner
	plan   *suite.Plan
	record *record
}

func (t *test) run(ctx context.Context) (passed bool, err error) {
	if t.plan, err = t.choose(); t.List && err == nil {
		t.list()
		return true, nil
	} else if t.List {
		return false, err
	}
	record, recordErr := t.openRecord()
	if recordErr != nil {
		return false, errors.Join(err, recordErr)
	}
	t.record = record
	var options suite.Options
	if err == nil {
		options, err = t.prepare(ctx)
	}
	if err != nil {
		// The reports say why nothing ran, so that those of an earlier run are not taken for this one's.
		record.refuse(err, ctx.Err() != nil)
	} else {
		record.start(suite.Total(t.plan, options))
		if passed = suite.Run(ctx, t.plan, options); !t.flatten {
			_ = os.Remove(options.OutputDir) // only an empty one goes
		}
		t.Report.Summarise(record.console, record.end(passed, ctx.Err() != nil))
	}
	if !t.Step {
		rememberFailures(record.result)
	}
	return passed, errors.Join(err, record.close())
}

// choose makes the plan, and finds every error in it before any device starts.
func (t *test) choose() (*suite.Plan, error) {
	plan, err := suite.Discover(t.Workspace, t.Selection)
	if err != nil {
		return nil, err
	}
	for _, entry := range plan.Entries {
		t.learnSecrets(entry.Flow.File.Path)
	}
	if t.shardCount > 0 {
		plan.Shard(t.shardIndex, t.shardCount)
	}
	if t.lastFailed {
		plan.Entries = slices.DeleteFunc(plan.Entries, func(e suite.Entry) bool { return !failedLastTime(e.Flow.File.Path) })
	}
	if t.Keep != nil {
		plan.Entries = slices.DeleteFunc(plan.Entries, func(e suite.Entry) bool { return !t.Keep(e) })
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
		return plan, nil
	}
	faults.Sort()
	faults = slices.CompactFunc(faults, func(a, b *source.Diagnostic) bool { return a.Span == b.Span && a.Message == b.Message })
	return plan, &suite.InvalidError{Diagnostics: faults}
}

func (t *test) list() {
	if t.plan.Warning != "" {
		fmt.Fprintf(t.Err, "warning: %s\n", t.plan.Warning)
	}
	for _, entry := range t.plan.Entries {
		fmt.Fprintln(t.Out, source.DisplayPath(entry.Flow.File.Path))
	}
}

// prepare picks the devices, and settles what each flow gets. It opens none.
func (t *test) prepare(ctx context.Context) (suite.Options, error) {
	choice, settings := t.Device.Choice, map[suite.Entry]engine.Options{}
	// A count that changed from one run to the next would cost the warm devices.
	if choice.Count = cmp.Or(t.shardAll, t.shardSplit); !t.Continuous {
		choice.Count = cmp.Or(t.shardAll, min(t.shardSplit, max(len(t.plan.Entries), 1)))
	}
	for _, entry := range t.plan.Entries {
		if err := t.applyDefaults(&choice, entry); err != nil {
			return suite.Options{}, err
		}
	}
	lanes, err := t.runner.lanesFor(ctx, choice, t.plan)
	if err != nil {
		return suite.Options{}, err
	}
	for _, entry := range t.plan.Entries {
		if settings[entry], err = t.configure(entry); err != nil {
			return suite.Options{}, err
		}
	}
	t.runner.notice = func(message string) {
		t.record.observe(event.Event{Kind: event.Log, Level: event.Info, Message: message})
	}
	var finished sync.Mutex
	return suite.Options{
		Lanes: lanes, IsWeb: t.runner.providers.IsWeb, EveryLane: t.shardAll > 0,
		Configure: func(entry suite.Entry) engine.Options { return settings[entry] },
		Retries:   t.retries, FailFast: t.failFast, OutputDir: t.artifactFolder(), Observer: t.record.observe,
		Finished: func(result engine.Result) {
			finished.Lock()
			defer finished.Unlock()
			t.runner.variables = result.Variables
		},
	}, nil
}

// artifactFolder is where Maestro would put them. A dated one is created at once,
// so that no other run takes it.
func (t *test) artifactFolder() string {
	home, _ := os.UserHomeDir()
	parent := cmp.Or(t.outputDir, t.plan.Config.TestOutputDir.Value)
	if t.flatten {
		return cmp.Or(parent, t.debugOutput, home)
	}
	if state := os.Getenv("XDG_STATE_HOME"); parent == "" && t.debugOutput == "" && state != "" {
		parent = filepath.Join(state, "maestro", "tests")
	} else if parent == "" {
		parent = filepath.Join(cmp.Or(t.debugOutput, home), ".maestro", "tests")
	}
	name := time.Now().Format("2006-01-02_150405")
	if t.shardCount > 0 {
		name += fmt.Sprintf("-shard-%d", t.shardIndex)
	}
	folder := filepath.Join(parent, name)
	_ = os.MkdirAll(parent, 0o755) // the first artifact says if this mattered
	for n := 2; errors.Is(os.Mkdir(folder, 0o755), fs.ErrExist); n++ {
		folder = filepath.Join(parent, fmt.Sprintf("%s-%d", name, n))
	}
	return folder
}
