package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-ls/internal/runs"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// The commands, which docs/protocol.md describes.
const (
	runCommand     = "maestro.run"
	runStepCommand = "maestro.runStep"
	stopCommand    = "maestro.stop"
	releaseCommand = "maestro.release"
	skipCommand    = "maestro.skipStep"
	openCommand    = "maestro.open"
)

type runArguments struct {
	URIs []uri.URI `json:"uris"`
	// Except holds flows and folders to leave out of the folders among URIs.
	Except []uri.URI `json:"except,omitzero"`
	Line   *int      `json:"line,omitzero"`
	RunID  string    `json:"runId,omitzero"`
}

type stepArguments struct {
	URI   uri.URI `json:"uri"`
	Line  int     `json:"line"`
	RunID string  `json:"runId,omitzero"`
}

type openArguments struct {
	URI uri.URI `json:"uri"`
}

type runResult struct {
	Status event.Status `json:"status"`
	Report uri.URI      `json:"report,omitzero"`
	Error  string       `json:"error,omitzero"`
}

func (s *server) runFlows(ctx context.Context, args *runArguments) (*runResult, error) {
	if len(args.URIs) == 0 || args.Line != nil && len(args.URIs) > 1 {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, "`uris` takes one flow or folder or more, and only one flow with `line`")
	}
	if s.held.State == session.Paused {
		return nil, refusal(errors.New("the debugger holds the device; stop it first, or run a single step"))
	}
	if args.Line == nil {
		batches, err := s.batches(args.URIs, args.Except)
		if err != nil {
			return nil, err
		}
		return s.run(ctx, args.RunID, batches...), nil
	}
	flows, err := s.runnable(args.URIs...)
	if err != nil {
		return nil, err
	}
	step := flows[0].TopLevel(flows[0].StepOn(*args.Line))
	if step == nil {
		return nil, refusal(fmt.Errorf("line %d is in none of the steps below `---`", *args.Line+1))
	}
	request := s.runRequest(flows)
	request.Targets[0].Line, _ = step.Span.LineColumn()
	return s.run(ctx, args.RunID, batch{flows, request}), nil
}

func (s *server) runStep(ctx context.Context, args *stepArguments) (*runResult, error) {
	flows, err := s.runnable(args.URI)
	if err != nil {
		return nil, err
	}
	step := flows[0].StepOn(args.Line)
	if step == nil {
		return nil, refusal(fmt.Errorf("there is no step on line %d", args.Line+1))
	}
	request := s.runRequest(flows)
	request.Step = true
	request.Targets[0].Line, _ = step.Span.LineColumn()
	return s.run(ctx, args.RunID, batch{flows, request}), nil
}

var errUntrusted = errors.New("nothing runs in a workspace that is not trusted")

func (s *server) runnable(uris ...uri.URI) (flows []*flow.Flow, err error) {
	if !s.trusted {
		return nil, refusal(errUntrusted)
	}
	for _, u := range uris {
		path, ok := pathOf(u)
		if !ok || s.ws.Kind(path) != workspace.FlowFile {
			return nil, refusal(fmt.Errorf("%s is not a flow", u))
		}
		f, err := s.ws.Flow(path)
		if err != nil {
			return nil, refusal(err)
		}
		flows = append(flows, f)
	}
	return flows, nil
}

// runRequest runs what the editor shows, saved or not.
func (s *server) runRequest(flows []*flow.Flow) session.Request {
	request := session.Request{Buffers: s.buffers()}
	for _, f := range flows {
		request.Targets = append(request.Targets, session.Target{Path: f.File.Path})
		for _, caller := range s.ws.Above(f.File.Path) {
			request.Callers = append(request.Callers, caller.File.Path)
		}
	}
	return request
}

func (s *server) buffers() map[string]string {
	buffers := map[string]string{}
	for path := range s.open {
		if file := s.file(uri.File(path)); file != nil {
			buffers[path] = file.Text
		}
	}
	return buffers
}

// folderOf returns the outermost of the editor's folders that holds a file, or else the file's own.
func (s *server) folderOf(path string) string {
	folder := filepath.Dir(path)
	for root := range s.roots {
		if workspace.Within(root, folder) {
			folder = root
		}
	}
	return folder
}

// run ends its turn, and answers once the run is over and its events have been sent.
func (s *server) run(ctx context.Context, id string, batches ...batch) *runResult {
	running, cancel := s.runner.Cancellable(ctx)
	defer cancel()
	records := each(batches, func(b batch) *runs.Record { return s.failures.NewRecord(b.flows...) })
	dirs := each(batches, func(b batch) string { return s.folderOf(b.flows[0].File.Path) })
	first, settings := batches[0], s.settings
	title := "Running flows"
	if len(batches) == 1 && len(first.flows) == 1 {
		title = "Running " + first.flows[0].Name()
	}
	s.typing = runs.Typing{}
	view := &runView{server: s, id: id, partial: first.request.Targets[0].Line > 0}
	endTurn(ctx)

	view.progress = s.beginProgress(running, title, cancel)
	result := &runResult{Status: event.Passed}
	for i, b := range batches {
		records[i].Step = b.request.Step
		s.later(func() { view.record = records[i] })
		ended, err := s.runner.Run(running, settings, dirs[i], b.request, func(e event.Event) { s.later(func() { view.show(e) }) })
		s.later(func() { records[i].Report = ended.Report })
		result.add(ended, err)
		if running.Err() != nil {
			break
		}
	}
	s.inTurn(func() {
		s.refreshLenses()
		view.end(result, first.request.Step)
	})
	return result
}

// add keeps the status and the report of the first batch that did not pass.
func (r *runResult) add(ended runs.Result, err error) {
	if err != nil {
		ended.Status, r.Error = event.Failed, cmp.Or(r.Error, err.Error())
	}
	if r.Status != event.Passed {
		return
	}
	r.Status = ended.Status
	if ended.Report != "" {
		r.Report = uri.File(ended.Report)
	}
}

func (s *server) stopRuns(context.Context, *none) (any, error) {
	s.runner.Stop()
	return nil, nil
}

func (s *server) skipStep(ctx context.Context, _ *none) (any, error) {
	endTurn(ctx)
	if err := s.runner.Skip(ctx); err != nil {
		return nil, refusal(err)
	}
	return nil, nil
}

func (s *server) releaseDevice(ctx context.Context, _ *none) (any, error) {
	endTurn(ctx)
	s.runner.Release()
	return nil, nil
}

// openArtifact hands a screenshot or a report to the user's viewer. It opens only what a lens offers.
func (s *server) openArtifact(_ context.Context, args *openArguments) (any, error) {
	path, _ := pathOf(args.URI)
	switch {
	case !s.failures.HasArtifact(path):
		return nil, refusal(fmt.Errorf("%s is not the screenshot or the report of a failure", args.URI))
	case s.client.showsDocuments:
		s.ask(protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: args.URI, External: new(true)})
	default:
		s.tell(protocol.MessageTypeInfo, path)
	}
	return nil, nil
}
