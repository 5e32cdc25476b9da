package lsp

import (
	"context"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// handler answers one method, during its turn.
type handler func(s *server, ctx context.Context, params []byte) (any, error)

// none is the parameter type of a method that has no parameters.
type none struct{}

func request[P, R any](answer func(*server, context.Context, *P) (R, error)) handler {
	return func(s *server, ctx context.Context, raw []byte) (any, error) {
		params := new(P)
		if len(raw) > 0 {
			if err := protocol.Unmarshal(raw, params); err != nil {
				return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
			}
		}
		return answer(s, ctx, params)
	}
}

func notification[P any](act func(*server, *P)) handler {
	return request(func(s *server, _ context.Context, params *P) (any, error) {
		act(s, params)
		return nil, nil
	})
}

// receive runs on the connection's reader. That recycles wire and the message,
// so neither is kept, and it ends the connection if a notification fails.
func (s *server) receive(wire context.Context, message *jsonrpc2.Request, handle handler) (any, error) {
	switch {
	case message.Method() == protocol.MethodCancelRequest:
		s.cancel(message.Params())
		return nil, nil
	case !message.IsCall():
		message = message.Clone()
		s.later(func() {
			if handle == nil || s.admit(message.Method()) != nil {
				return
			}
			if _, err := handle(s, s.ctx, message.Params()); err != nil {
				s.log("%s: %v", message.Method(), err)
			}
		})
		return nil, nil
	}

	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.cancels.Store(message.ID(), cancel)
	defer s.cancels.Delete(message.ID())

	turn := s.turns.join()
	defer turn.end()
	jsonrpc2.Async(wire)
	turn.wait()
	return s.answer(context.WithValue(ctx, turnKey{}, turn), message, handle)
}

func (s *server) answer(ctx context.Context, message *jsonrpc2.Request, handle handler) (result any, err error) {
	defer s.survive(message.Method(), &err)
	switch err := s.admit(message.Method()); {
	case err != nil:
		return nil, err
	case handle == nil:
		return nil, jsonrpc2.ErrMethodNotFound
	case ctx.Err() != nil:
		return nil, protocol.ErrRequestCancelled
	}
	result, err = handle(s, ctx, message.Params())
	if err != nil && ctx.Err() != nil {
		err = protocol.ErrRequestCancelled
	}
	return result, err
}

func (s *server) cancel(raw []byte) {
	var params protocol.CancelParams
	if protocol.Unmarshal(raw, &params) != nil {
		return
	}
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel, ok := s.cancels.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// survive, when deferred, turns a panic into a log entry and, if err is not nil, an error.
func (s *server) survive(doing string, err *error) {
	if fault := recover(); fault != nil {
		s.log("internal error in %s: %v\n%s", doing, fault, debug.Stack())
		if err != nil {
			*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error in %s: %v", doing, fault)
		}
	}
}

// refusal is the error for a sound request that cannot be met. Editors show its message.
func refusal(err error) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

// notify ignores a failure: it means that the client has gone, which ends the server.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// ask sends a request and does not wait for the answer.
func (s *server) ask(method string, params any) {
	go func() {
		if _, err := s.conn.Call(s.ctx, method, params, nil); err != nil {
			s.log("%s: %v", method, err)
		}
	}()
}

func (s *server) log(format string, args ...any) {
	s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: fmt.Sprintf(format, args...)})
}
