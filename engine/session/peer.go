package session

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// peer is either end of a connection.
type peer struct {
	io.ReadWriteCloser
	conn jsonrpc2.Conn
	// ctx ends when the other end has gone.
	ctx  context.Context
	gone context.CancelFunc
}

// stdio joins a process's two streams.
type stdio struct {
	io.Reader
	io.WriteCloser
}

// methods answers by name. Requests run side by side, and notifications in order.
type methods map[string]func(params []byte) (any, error)

func method[Params any](answer func(Params) (any, error)) func([]byte) (any, error) {
	return func(raw []byte) (any, error) {
		var params Params
		if err := json.Unmarshal(raw, &params); err != nil {
			return nil, err
		}
		return answer(params)
	}
}

// none is the parameter of a method that needs none.
type none struct{}

func newPeer(stream io.ReadWriteCloser) *peer {
	p := &peer{ReadWriteCloser: stream}
	p.ctx, p.gone = context.WithCancel(context.Background())
	p.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(p), jsonrpc2.WithCodec(codec{}))
	return p
}

func (p *peer) serve(handlers methods) {
	p.conn.Go(context.Background(), func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		if request.IsCall() {
			jsonrpc2.Async(ctx)
		}
		if handle := handlers[request.Method()]; handle != nil {
			return handle(request.Params())
		}
		return jsonrpc2.MethodNotFoundHandler(ctx, request)
	})
}

func (p *peer) Read(buffer []byte) (int, error) {
	n, err := p.ReadWriteCloser.Read(buffer)
	if err != nil {
		p.gone()
	}
	return n, err
}

// writeTimeout drops a peer on a socket that has stopped reading, so that it stalls no run.
const writeTimeout = 10 * time.Second

func (p *peer) Write(text []byte) (int, error) {
	if socket, ok := p.ReadWriteCloser.(net.Conn); ok {
		_ = socket.SetWriteDeadline(time.Now().Add(writeTimeout)) // Write says if it is closed
	}
	return p.ReadWriteCloser.Write(text)
}

// notify ignores a failure, which means that the other end has gone.
func (p *peer) notify(method string, params any) { _ = p.conn.Notify(p.ctx, method, params) }

func call[Reply any](ctx context.Context, p *peer, method string, params any) (Reply, error) {
	var reply Reply
	_, err := p.conn.Call(ctx, method, params, &reply)
	return reply, err
}

// codec is encoding/json. The library's own refuses text that is not UTF-8, which an app may show.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return json.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v) }
