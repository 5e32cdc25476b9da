package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
	"maestro-tools/engine/trace"
	"maestro-tools/runtime/device"
)

// startTrace records in any mode, as that costs nothing and an editor may want the screens.
func (r *run) startTrace(dev device.Device) {
	r.trace = trace.NewRecorder()
	if r.Trace == session.TraceOn {
		r.trace.Shoot = func() []byte {
			png, _ := r.screen.Screenshot(r.ctx) // the step is drawn from its hierarchy instead
			return png
		}
	}
	r.journal, _ = dev.(device.Journal)
	if r.journal != nil {
		r.journal.Entries() // they are an earlier flow's
	}
}

// readJournal hands on what the page has done since the last call.
func (r *run) readJournal() {
	if r.journal == nil {
		return
	}
	entries := r.journal.Entries()
	r.trace.Enter(entries...)
	for _, e := range entries {
		if e.Kind == device.UncaughtEntry {
			r.uncaught, _, _ = strings.Cut(r.Secrets.MaskLog(e.Text), "\n")
			if r.current != nil {
				at := Position(r.current.step.Span)
				r.uncaught += fmt.Sprintf(" (at about %s:%d)", at.File, at.Line)
			}
		}
	}
}

// situate adds the page's address and its last uncaught error to a failed expectation.
func (r *run) situate(err error) error {
	r.readJournal()
	if r.journal == nil || !isTestFailure(err) || is[*stepError](err) || r.current.step.Optional || !r.endsFlow(err) {
		return err
	}
	if address := r.journal.Address(); address != "" {
		err = fmt.Errorf("%w\nthe page is %s", err, address)
	}
	if r.uncaught != "" {
		err = fmt.Errorf("%w\nit threw %s", err, r.uncaught)
	}
	return err
}

// traceLog gives the trace a phone's log. A page's is in its journal, with more detail.
func (r *run) traceLog(log string) {
	if r.journal == nil {
		r.trace.DeviceLog(log)
	}
}

// keepTrace writes what is wanted of the recording. A failure to do so only warns.
func (r *run) keepTrace(end event.Event) {
	failed := end.Status == event.Failed
	if r.Trace == session.TraceOn && !failed {
		r.trace.Photograph()
		ctx, cancel := context.WithTimeout(r.ctx, cleanUpTimeout)
		log, _ := r.screen.Lend().Log(ctx) // the trace does without
		cancel()
		r.traceLog(log)
	}
	r.readJournal()
	r.trace.Observe(end)
	if r.KeepScreens {
		r.save(event.Screens, "screens.json", r.trace.Screens(r.Secrets))
	}
	if r.Trace == session.TraceOff {
		return
	}
	path := ""
	if failed || r.Trace == session.TraceOn {
		path = filepath.Join(r.ArtifactDir, trace.FileName)
	}
	own, others := cmp.Or(r.History, &trace.History{}).Save(r.trace, r.Secrets, path)
	r.stored(others)
	if r.stored(own) && path != "" {
		r.attach(event.Trace, path)
	}
}
