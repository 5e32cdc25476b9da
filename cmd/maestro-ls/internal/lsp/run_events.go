package lsp

import (
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/event"
)

// runView shows one run to the client: its events, its progress and its failures.
type runView struct {
	*server
	// id is the client's name for the run. A client that gives one shows the outcome itself.
	id       string
	record   *runs.Record
	progress *progress
	counts   event.Progress
	partial  bool
}

type eventParams struct {
	RunID string      `json:"runId,omitzero"`
	Event event.Event `json:"event"`
	// Flow is the flow whose run this is part of. A step that runs alone has none.
	Flow uri.URI `json:"flow,omitzero"`
	// Partial says that some of the flow is not run, so a pass is not the flow's.
	Partial bool `json:"partial,omitzero"`
	// Failure is a failed step's message with its near misses.
	Failure  string              `json:"failure,omitzero"`
	Location *protocol.Location  `json:"location,omitzero"`
	Stack    []protocol.Location `json:"stack,omitempty"`
}

func (v *runView) show(e event.Event) {
	if changed := v.record.Observe(e); len(changed) > 0 {
		for _, path := range changed {
			v.publish(path, false)
		}
		v.refreshLenses()
	}

	span, stack := v.record.Locate(e)
	if e.Level == event.Error || e.Status == event.Failed {
		e.Message = runs.ForEditor(e.Message)
	}
	params := &eventParams{RunID: v.id, Event: e, Partial: v.partial, Stack: each(stack, v.client.location)}
	if path := v.record.Flow(e); path != "" {
		params.Flow = uri.File(path)
	}
	if e.Kind == event.StepEnd && e.Status == event.Failed {
		params.Failure = runs.Explain(e)
	}
	if span.File != nil {
		params.Location = new(v.client.location(span))
	}
	v.notify("maestro/event", params)

	// A run may be several requests, whose counts add up.
	if e.Kind == event.RunStart {
		v.counts.Total += e.Total
	} else {
		v.counts.Observe(e)
	}
	if e.Kind == event.StepStart {
		v.progress.report(e.Title, 100*v.counts.Done/max(v.counts.Total, v.counts.Done, 1))
	}
}

func failureText(e event.Event) string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", filepath.FromSlash(e.File), e.Line, e.Column, e.Message)
}

var outcomes = map[event.Status]string{event.Passed: "Passed", event.Failed: "Failed", event.Skipped: "Stopped"}

func (v *runView) end(result *runResult, step bool) {
	v.progress.end(outcomes[result.Status])
	switch failed := v.counts.Failed; {
	case result.Error != "":
		v.tell(protocol.MessageTypeError, result.Error)
	case v.id != "":
	case len(failed) > 1:
		v.tell(protocol.MessageTypeError, fmt.Sprintf("%d of %d flows failed, the first at %s", len(failed), v.counts.Done, failureText(failed[0])))
	case len(failed) == 1:
		v.tell(protocol.MessageTypeError, "Failed: "+failureText(failed[0]))
	case !step:
		v.tell(protocol.MessageTypeInfo, outcomes[result.Status])
	}
}
