package debugger

import (
	"errors"
	"strconv"

	"github.com/google/go-dap"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/session"
)

// mask is the one place where the debugger's answers lose their secrets; the run's
// events have lost theirs in its emitter. Paths and positions stay as they are.
func (d *debugger) mask(body any) any {
	hide := d.runner.Secrets.Mask
	switch b := body.(type) {
	case dap.EvaluateResponseBody:
		b.Result = hide(b.Result)
		return b
	case dap.ExceptionInfoResponseBody:
		b.Description = hide(b.Description)
		return b
	case dap.StoppedEventBody:
		b.Text = hide(b.Text)
		return b
	case dap.VariablesResponseBody:
		for i, v := range b.Variables {
			b.Variables[i].Value = hide(v.Value)
			if v.Type == "string" && v.Value != secret.Hidden {
				b.Variables[i].Value = strconv.Quote(b.Variables[i].Value)
			}
		}
	case dap.StackTraceResponseBody:
		for i, frame := range b.StackFrames {
			b.StackFrames[i].Name = source.Short(hide(frame.Name))
		}
	case dap.GotoTargetsResponseBody:
		for i, target := range b.Targets {
			b.Targets[i].Label = source.Short(hide(target.Label))
		}
	}
	return body
}

func (d *debugger) masked(err error) error {
	if err == nil || err == session.ErrNotPaused {
		return err
	}
	return errors.New(d.runner.Secrets.Mask(err.Error()))
}
