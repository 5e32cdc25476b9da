package lsp

import (
	"context"
	"crypto/rand"
	"time"

	"go.lsp.dev/protocol"
)

// progress is a cancellable entry in the editor's progress display. It is nil if the editor has none.
type progress struct {
	server *server
	token  protocol.String
}

// beginProgress waits for the client, so it must not be called during a turn.
func (s *server) beginProgress(ctx context.Context, title string, cancel context.CancelFunc) *progress {
	if !s.client.progress {
		return nil
	}
	p := &progress{s, protocol.String("maestro-" + rand.Text())}
	ctx, done := context.WithTimeout(ctx, 2*time.Second)
	defer done()
	if _, err := s.conn.Call(ctx, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: p.token}, nil); err != nil {
		return nil
	}
	s.progressCancels.Store(p.token, cancel)
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true)})
	return p
}

func (p *progress) report(message string, percentage int) {
	p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(percentage))})
}

func (p *progress) end(message string) {
	if p != nil {
		p.server.progressCancels.Delete(p.token)
	}
	p.send(&protocol.WorkDoneProgressEnd{Kind: "end", Message: &message})
}

func (p *progress) send(value any) {
	if p != nil {
		p.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: raw(value)})
	}
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	if cancel, ok := s.progressCancels.Load(params.Token); ok {
		cancel.(context.CancelFunc)()
	}
}
