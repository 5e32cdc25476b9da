package session

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"os"
	"slices"
	"sync"
	"time"

	"maestro-tools/engine/event"
)

// Holder is whoever has the device. Its methods are called from many goroutines,
// but Run by one at a time.
type Holder interface {
	Run(ctx context.Context, request Request, observe event.Observer) Result
	// Lend calls use with the device, unless there is none or it is running a step.
	Lend(use func(Inspector) error) error
	Release()
}

// Skipper is a Holder that can go on past the step at which it is paused.
type Skipper interface{ Skip() error }

// Inspector answers questions about the screen of an idle device. Only Input changes it.
type Inspector interface {
	Screen(context.Context, ScreenRequest) (Screen, error)
	Pick(context.Context, PickRequest) (Pick, error)
	Input(context.Context, Input) (Field, error)
}

// ErrBusy is the answer to a request that would have to wait for a run.
var ErrBusy = errors.New("the device is running a flow")

// ErrNotPaused is the answer to a request that only a paused debugger can serve.
var ErrNotPaused = errors.New("the flow is not paused")

// Server answers for a holder, and keeps the one record of its state. It is safe for concurrent use.
type Server struct {
	holder Holder

	mu       sync.Mutex
	status   Status
	clients  map[*peer]bool
	listener net.Listener
	stop     context.CancelFunc // of the run that a client asked for, if one is under way
}

// NewServer has no client yet.
func NewServer(holder Holder, status Status) *Server {
	status.PID = os.Getpid()
	status.Dir, _ = os.Getwd()
	return &Server{holder: holder, status: status, clients: map[*peer]bool{}}
}

// Listen lets other processes find this runner. A debugger also calls the editors that are open.
func (s *Server) Listen() (err error) {
	s.listener, err = listen(runnerSocket, func(socket net.Conn) { s.admit(socket) })
	if s.Status().Debugger {
		for _, socket := range dialAll(editorSocket) {
			s.admit(socket)
		}
	}
	return err
}

// Serve answers the process that started this one. The channel is closed once that has gone.
func (s *Server) Serve(in io.Reader, out io.WriteCloser) <-chan struct{} {
	return s.admit(stdio{in, out}).ctx.Done()
}

func (s *Server) admit(stream io.ReadWriteCloser) *peer {
	p := newPeer(stream)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients[p] = true
	context.AfterFunc(p.ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.clients, p)
	})
	p.serve(methods{
		runMethod:    method(func(request Request) (any, error) { return s.run(p, request) }),
		screenMethod: method(lending(s, Inspector.Screen)),
		pickMethod:   method(lending(s, Inspector.Pick)),
		inputMethod:  method(lending(s, Inspector.Input)),
		skipMethod: method(func(none) (any, error) {
			if debugger, able := s.holder.(Skipper); able {
				return none{}, debugger.Skip()
			}
			return nil, ErrNotPaused
		}),
		stopMethod: method(func(none) (any, error) {
			s.Stop()
			return nil, nil
		}),
		releaseMethod: method(func(none) (any, error) {
			if s.Status().State == Running {
				return nil, ErrBusy
			}
			s.holder.Release()
			return none{}, nil
		}),
	})
	p.notify(statusMethod, s.status)
	return p
}

// run ends early if its client goes away.
func (s *Server) run(client *peer, request Request) (Result, error) {
	ctx, stop := context.WithCancel(client.ctx)
	defer stop()
	s.mu.Lock()
	if s.stop != nil {
		s.mu.Unlock()
		return Result{}, ErrBusy
	}
	s.stop = stop
	s.mu.Unlock()

	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stop = nil
	}()
	return s.holder.Run(ctx, request, func(e event.Event) { client.notify(runEventMethod, e) }), nil
}

// lending gives the driver a context that never ends: typing cancels requests all
// the time, and a capture should not be cut off for that.
func lending[Params, Reply any](s *Server, ask func(Inspector, context.Context, Params) (Reply, error)) func(Params) (any, error) {
	return func(params Params) (reply any, err error) {
		err = s.holder.Lend(func(inspector Inspector) (err error) {
			reply, err = ask(inspector, context.Background(), params)
			return err
		})
		return reply, err
	}
}

// Stop ends the run that a client asked for, if any.
func (s *Server) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stop != nil {
		s.stop()
	}
}

// Status is what the clients were last told.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status
}

// SetState tells the clients, also if only the screen may have changed.
func (s *Server) SetState(state State, device *event.Device) {
	s.Update(func(status *Status) { status.State, status.Device = state, device })
}

// Update changes the status, and tells the clients.
func (s *Server) Update(change func(*Status)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.status)
	for client := range s.clients {
		client.notify(statusMethod, s.status)
	}
}

// Broadcast is an observer for a run that no client asked for.
func (s *Server) Broadcast(e event.Event) {
	for _, client := range s.connected() {
		client.notify(eventMethod, e)
	}
}

// Buffers asks the editors for the text of their open files. One that hangs is left out.
func (s *Server) Buffers(ctx context.Context) map[string]string {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	all := map[string]string{}
	var mu sync.Mutex
	var asking sync.WaitGroup
	for _, client := range s.connected() {
		asking.Go(func() {
			buffers, _ := call[map[string]string](ctx, client, buffersMethod, none{})
			mu.Lock()
			defer mu.Unlock()
			maps.Copy(all, buffers)
		})
	}
	asking.Wait()
	return all
}

// answerTimeout is the wait for an answer that needs no device.
const answerTimeout = 5 * time.Second

func (s *Server) connected() []*peer {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.clients))
}

// Close hangs up on everybody.
func (s *Server) Close() {
	if s.listener != nil {
		s.listener.Close()
	}
	for _, client := range s.connected() {
		client.Close()
	}
}
