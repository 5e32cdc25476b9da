package engine

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
)

// withHooks runs a flow's body from an index, between its hooks.
func (r *run) withHooks(f *flow.Flow, first int) error {
	err := r.inHook("onFlowStart", f.Header.OnFlowStart)
	if err == nil {
		err = r.steps(f.Steps, first)
	}
	return r.complete(f, err)
}

// complete runs `onFlowComplete` for a flow that has ended with err, which may be nil.
func (r *run) complete(f *flow.Flow, err error) error {
	if err != nil && r.ctx.Err() != nil {
		return err
	}
	// The first failure explains most, unless keeping it would let `optional` or `retry` hide a fault.
	last := r.inHook("onFlowComplete", f.Header.OnFlowComplete)
	if err == nil || r.endsFlow(last) && !r.endsFlow(err) {
		return last
	}
	return err
}

func (r *run) inHook(name string, steps []*flow.Step) error {
	defer func(outer string) { r.hook = outer }(r.hook)
	r.hook = name
	return r.steps(steps, 0)
}

// block runs a file or inline commands in a scope of their own.
func (r *run) block(b *flow.Block) error {
	defer r.vars.restore()()
	if err := r.define(Scope{Name: fmt.Sprintf("`env` of %s", r.current.step.Span), Env: b.Env, Step: r.current.step}); err != nil {
		return err
	}
	if b.File == nil {
		r.flushLogs()
		return r.steps(b.Commands, 0)
	}
	f, err := r.include(b.File)
	if err != nil {
		return err
	}
	r.includes = append(r.includes, f)
	defer func() { r.includes = r.includes[:len(r.includes)-1] }()
	if err := r.defineHeader(f); err != nil {
		return err
	}
	r.flushLogs()
	return r.withHooks(f, 0)
}

// include checks again what was checked before the run: a file can change while a run is paused.
func (r *run) include(ref *flow.Ref) (*flow.Flow, error) {
	name := source.DisplayPath(ref.Path)
	if slices.ContainsFunc(r.includes, func(f *flow.Flow) bool { return f.File.Path == ref.Path }) {
		return nil, fmt.Errorf("`%s` includes itself", name)
	}
	if len(r.includes) > syntax.MaxNesting {
		return nil, fmt.Errorf("flows include each other deeper than the limit of %d", syntax.MaxNesting)
	}
	f, err := r.Library.Flow(ref.Path)
	if err != nil {
		return nil, fmt.Errorf("`%s` cannot be read: %w", name, err)
	}
	if fault := f.Diagnostics.FirstError(); fault != nil {
		return nil, fmt.Errorf("%s (%s)", fault.Message, fault.Span)
	}
	return f, nil
}

func (r *run) runFlow(a *flow.RunFlowArgs) error {
	if err := r.require(a.When); err != nil {
		return err
	}
	return r.block(&a.Block)
}

func (r *run) repeat(a *flow.RepeatArgs) error {
	times, err := evalOr(r, a.Times, math.MaxInt)
	if err != nil {
		return err
	}
	for round := 0; r.ctx.Err() == nil; round++ {
		// As in Maestro, the condition is tested ahead of the count.
		err := r.require(a.While)
		if err == nil && round >= times {
			err = skipped(fmt.Sprintf("`times` is %d", times))
		}
		if is[skipped](err) && round > 0 {
			return nil
		} else if err != nil {
			return err
		}
		r.flushLogs()
		if err := r.steps(a.Commands, 0); err != nil {
			return err
		}
	}
	return errInterrupted
}

func (r *run) retry(a *flow.RetryArgs) error {
	retries, err := evalOr(r, a.MaxRetries, DefaultRetries)
	if err != nil {
		return err
	}
	attempts := 1 + min(retries, MaxRetries)
	for attempt := 1; attempt <= attempts; attempt++ {
		err = r.catching(attempt < attempts, func() error { return r.block(&a.Block) })
		if !isTestFailure(err) || r.ctx.Err() != nil || attempt == attempts {
			break
		}
		r.vars.log(event.Warning, fmt.Sprintf("attempt %d of %d failed; trying again", attempt, attempts))
	}
	return err
}

func (r *run) runScript(a *flow.RunScriptArgs) error {
	if err := r.require(a.When); err != nil {
		return err
	}
	defer r.vars.restore()()
	if err := r.define(Scope{Name: "Script", Env: a.Env}); err != nil {
		return err
	}
	file, err := r.Library.File(a.File.Path)
	if err != nil {
		return fmt.Errorf("`%s` cannot be read: %w", source.DisplayPath(a.File.Path), err)
	}
	// A script can change the app through its server.
	r.screen.Forget()
	defer r.vars.findSecrets()
	return r.vars.scripts.Run(r.ctx, file, r.vars.visible())
}

func (r *run) evalScript(a *flow.TextArgs) error {
	if r.Mode != flow.JavaScriptMode {
		return fmt.Errorf("`evalScript` runs JavaScript: move the code to a `runScript` file, or set `expressions = %q`", flow.JavaScriptMode)
	}
	r.screen.Forget()
	_, _, err := r.truth(a.Text)
	return err
}

// require gives a skipped error unless all of a condition, which may be nil, holds.
func (r *run) require(c *flow.Condition) error {
	if c == nil {
		return nil
	}
	if c.Platform.IsSet() && c.Platform.Value != string(r.platform) {
		return skipped(fmt.Sprintf("the platform is %s", r.platform))
	}
	if c.True.IsSet() {
		if _, holds, err := r.truth(c.True); err != nil {
			return err
		} else if !holds {
			return skipped(fmt.Sprintf("`%s` is false", c.True.Authored()))
		}
	}
	if c.Visible == nil && c.NotVisible == nil {
		return nil
	}
	err := r.awaitBoth(c.Visible, c.NotVisible, r.Timeouts.Optional)
	if miss, ok := errors.AsType[*screen.Failure](err); ok {
		r.trace.Missed(miss.Query)
		return skipped(err.Error())
	}
	return err
}
