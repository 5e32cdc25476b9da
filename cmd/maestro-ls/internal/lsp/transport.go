package lsp

import (
	"context"
	"errors"
	"io"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// transport carries the connection's messages.
type transport struct {
	jsonrpc2.Stream
	// ended runs when the input does.
	ended func(error)
	// closed is done once the connection has written its last answer.
	closed chan struct{}
	close  func()
}

func newTransport(in io.Reader, out io.Writer, ended func(error)) *transport {
	stream := jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out})
	closed := make(chan struct{})
	return &transport{stream, ended, closed, sync.OnceFunc(func() { close(closed) })}
}

// Read answers a message that is not JSON-RPC, and goes on. It holds back the
// end of the input, at which the connection would drop the answers still to come.
func (t *transport) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := t.Stream.Read(ctx)
		if fault, ok := errors.AsType[*jsonrpc2.Error](err); ok {
			_, _ = t.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, fault))
			continue
		}
		if err != nil {
			t.ended(err)
			<-t.closed
		}
		return message, size, err
	}
}

func (t *transport) Close() error {
	t.close()
	return nil
}

// codec knows the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
