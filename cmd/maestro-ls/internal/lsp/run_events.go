package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"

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

	total, done, failed int
	firstFailure        string
}

type eventParams struct {
	RunID    string              `json:"runId,omitzero"`
	Event    event.Event         `json:"event"`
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
	params := &eventParams{RunID: v.id, Event: e, Stack: each(stack, v.client.location)}
	if span.File != nil {
		params.Location = new(v.client.location(span))
	}
	v.notify("maestro/event", params)

	switch e.Kind {
	case event.RunStart:
		v.total = e.Total
	case event.StepStart:
		v.progress.report(e.Title, 100*v.done/max(v.total, v.done, 1))
	case event.FlowEnd:
		if v.done++; e.Status == event.Failed && !e.Interrupted {
			v.failed++
			v.firstFailure = cmp.Or(v.firstFailure, failureText(e))
		}
	}
}

func failureText(e event.Event) string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", filepath.FromSlash(e.File), e.Line, e.Column, e.Message)
}

func (v *runView) end(result *runResult, step bool) {
	outcome := map[event.Status]string{event.Passed: "Passed", event.Failed: "Failed", event.Skipped: "Stopped"}[result.Status]
	v.progress.end(outcome)
	switch {
	case result.Error != "":
		v.tell(protocol.MessageTypeError, result.Error)
	case v.id != "":
	case v.failed > 1:
		v.tell(protocol.MessageTypeError, fmt.Sprintf("%d of %d flows failed, the first at %s", v.failed, v.done, v.firstFailure))
	case v.failed == 1:
		v.tell(protocol.MessageTypeError, "Failed: "+v.firstFailure)
	case !step:
		v.tell(protocol.MessageTypeInfo, outcome)
	}
}

type debugEventParams struct {
	RunID string      `json:"runId"`
	Event event.Event `json:"event"`
}

// debugEvent treats an event of a debugger's run as one of our own, so that a
// failure has its diagnostic and its quick fix while the debugger waits on it.
func (s *server) debugEvent(_ context.Context, params *debugEventParams) (any, error) {
	view := s.debugged[params.RunID]
	if view == nil {
		view = &runView{server: s, id: params.RunID, record: s.failures.NewRecord()}
		s.debugged[params.RunID] = view
	}
	if view.show(params.Event); params.Event.Kind == event.RunEnd {
		delete(s.debugged, params.RunID)
	}
	return nil, nil
}
