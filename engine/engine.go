// Package engine runs one flow on one device. It interprets the steps, with their
// variables, conditions and hooks, and leaves all waiting to package screen.
package engine

import (
	"cmp"
	"context"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/session"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
)

// Library gives the files that steps name.
type Library interface {
	Flow(path string) (*flow.Flow, error)
	File(path string) (*source.File, error)
}

// Timeouts bound the waits of a flow. A zero Lookup or Optional waits for no time. A zero Script means the default.
type Timeouts struct {
	Lookup   time.Duration
	Optional time.Duration // for optional targets and for conditions
	Script   time.Duration
}

// Options configure one attempt at a flow.
type Options struct {
	Library Library
	Mode    flow.Mode
	// Env holds the variables from outside the flow. Its values are text, never expressions.
	Env map[string]string
	// Given names those of Env that the user typed, and would not expect a header to override.
	Given    []string
	Timeouts Timeouts
	// Secrets may be shared by many flows. Nil starts an empty set.
	Secrets *secret.Set
	// Typing is what the flow, or a later one, may type.
	Typing Typing
	// AwaitedCSS is that of the flow and all that it includes.
	AwaitedCSS []*flow.Template
	// ArtifactDir is created when something is written to it.
	ArtifactDir string
	Trace       session.Trace
	// History is shared by the attempts at one flow, so that their traces can be compared. It may be nil.
	History *trace.History
	// KeepScreens saves what each step saw, for an editor.
	KeepScreens bool
	// UpdateScreenshots has `assertScreenshot` write a reference that is missing or has changed.
	UpdateScreenshots bool

	Observer        event.Observer
	FlowID, RetryOf int
	// Repeat is the number of this go under `--repeat-each`, or 0.
	Repeat int
	// Startup is how long the device took to open, if that was for this flow.
	Startup time.Duration

	// Start, if set, is the top-level step to begin at. The hooks still run.
	Start *flow.Step
	// Only, if set, is the one step to run, at any depth, with no hooks.
	Only *flow.Step
	// Settle waits after the last step for the screen to rest, since another run will go on from it.
	Settle bool
	// OpenFirst launches the flow's app before any step, for a part of a flow on a blank browser.
	OpenFirst bool
	// Carry lends its `output` and copied text to this run.
	Carry   *Variables
	Stepper Stepper
}

// Result is how a flow ended. The events have the rest.
type Result struct {
	Status event.Status
	// Lost says that the device must be opened again before it runs another flow.
	Lost bool
	// Variables are those of the flow's top level.
	Variables *Variables
}

// run is the execution context of one flow: its variables, and what is known of the screen.
type run struct {
	Options
	ctx      context.Context
	platform device.Platform
	vars     *Variables
	screen   *screen.Screen
	metrics  metrics
	trace    *trace.Recorder
	journal  device.Journal // nil unless the driver is one
	uncaught string         // the page's last uncaught error

	current *frame // the innermost step that is running
	stepIDs int
	texts   map[*flow.Step]stepText
	// includes holds the flows that are running, outermost first.
	includes []*flow.Flow
	hook     string
	// catchers counts the enclosing steps that would catch a failed expectation.
	catchers int
	// yielded says that the last step gave way to the stepper, and is still to be run.
	yielded bool

	artifacts     []event.Artifact // those of no step
	recording     *recording
	passwordField bool // the last tap was on one
	shadowed      map[source.Span]bool
}

// Run runs a flow that is free of errors, and reports it from flowStart to flowEnd.
func Run(ctx context.Context, dev device.Device, f *flow.Flow, options Options) Result {
	began := time.Now()
	r := &run{
		Options: options, ctx: ctx, platform: dev.Info().Platform,
		texts: map[*flow.Step]stepText{}, shadowed: map[source.Span]bool{},
	}
	r.Secrets = cmp.Or(r.Secrets, secret.NewSet())
	r.vars = newVariables(r.platform, &r.Options)
	r.startTrace(dev)
	r.screen = screen.New(dev, screen.Options{WebViews: f.Header.ReadsWebViews(), Metrics: &r.metrics.Metrics, Note: r.note, Warn: r.warn, Yield: r.yield, Witness: r.trace})

	r.includes = []*flow.Flow{f}
	err := r.defineHeader(f)
	r.startFlow(f)
	if err == nil {
		err = r.rootFlow(f)
	} else if r.Only == nil {
		err = r.complete(f, err)
	}
	if r.Settle && ctx.Err() == nil {
		err = cmp.Or(err, r.settleAfter(f))
	}
	r.endRecording()
	return r.endFlow(f, err, time.Since(began))
}

// settleAfter lays what it finds, such as a crash, to the last step.
func (r *run) settleAfter(f *flow.Flow) error {
	err := r.screen.Settle(r.ctx)
	if err == nil || len(f.Steps) == 0 {
		return err
	}
	return &stepError{error: err, at: Position(f.Steps[len(f.Steps)-1].Span)}
}

func (r *run) rootFlow(f *flow.Flow) error {
	// A part of a flow goes on from where the device stands.
	if r.Start == nil && r.Only == nil {
		if err := r.do(screen.Reset{}); err != nil {
			return err
		}
	}
	if r.OpenFirst {
		if err := r.launchApp(&flow.LaunchAppArgs{}); err != nil {
			return err
		}
	}
	if r.Only != nil {
		return r.steps([]*flow.Step{r.Only}, 0)
	}
	first := 0
	for i, step := range f.Steps {
		if step == r.Start {
			first = i
		}
	}
	return r.withHooks(f, first)
}
