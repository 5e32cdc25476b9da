package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// transport carries the connection's messages. A connection that is closed, or
// whose input ends, drops the answers still to come; so the transport counts them.
type transport struct {
	jsonrpc2.Stream
	// ended runs when the input ends or the output fails.
	ended func(error)

	changed    *sync.Cond
	unanswered int
	broken     bool
	drained    chan struct{}
}

func newTransport(in io.Reader, out io.Writer, ended func(error)) *transport {
	stream := jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out})
	return &transport{Stream: stream, ended: ended, changed: sync.NewCond(new(sync.Mutex)), drained: make(chan struct{})}
}

// Read answers a message that is not JSON-RPC, and goes on.
func (t *transport) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := t.Stream.Read(ctx)
		if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			_, _ = t.Stream.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, fault))
			continue
		}
		if _, ok := message.(*jsonrpc2.Call); ok {
			t.update(func() { t.unanswered++ })
		} else if err != nil {
			t.ended(err)
			<-t.drained
		}
		return message, size, err
	}
}

type answerKey struct{}

// answering is the context to serve with. Only it tells an answer from any other
// message, because the types that the connection writes are not exported.
var answering = context.WithValue(context.Background(), answerKey{}, true)

func (t *transport) Write(ctx context.Context, message jsonrpc2.Message) (int64, error) {
	size, err := t.Stream.Write(ctx, message)
	if err != nil && ctx.Err() == nil {
		t.update(func() { t.broken = true })
		t.ended(io.EOF)
	}
	if ctx.Value(answerKey{}) != nil {
		t.update(func() { t.unanswered-- })
	}
	return size, err
}

func (t *transport) update(change func()) {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	change()
	t.changed.Broadcast()
}

// drain waits until every request has been answered, or never can be.
func (t *transport) drain() {
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for t.unanswered > 0 && !t.broken {
		t.changed.Wait()
	}
	close(t.drained)
}

// codec knows the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
