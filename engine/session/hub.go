package session

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"maestro-tools/engine/event"
)

// Hub is all that a client needs: a warm runner of its own, started at the first
// run, and the debuggers in its project. It is safe for concurrent use.
type Hub struct {
	owner Owner
	// slot is held for a run, and for starting or ending the warm runner.
	slot chan struct{}

	mu sync.Mutex
	// stopped ends on Stop, which cancels the runs asked for before it.
	stopped   context.Context
	stop      context.CancelFunc
	closed    bool
	running   bool
	warm      *process
	debuggers []*Client
	listener  net.Listener
}

// Owner is the client that a hub serves. Only the last two functions may block,
// and only a hub that attends to debuggers calls the last three.
type Owner struct {
	// Changed hears who holds the device now, and why if the warm runner died.
	Changed func(status Status, death error)
	// Observe gets the events of a debugger's run.
	Observe func(debugger Status, e event.Event)
	// Wants is true if a debugger in that folder is of this client's project.
	Wants func(dir string) bool
	// Buffers gives a debugger the text of the open files, by path.
	Buffers func(debugger Status) map[string]string
}

// NewHub starts nothing.
func NewHub(owner Owner) *Hub {
	h := &Hub{owner: owner, slot: make(chan struct{}, 1)}
	h.stopped, h.stop = context.WithCancel(context.Background())
	return h
}

// Cancellable returns a context for Run that Stop ends too. Taking it before
// the wait for a turn means that no Stop asked for later can be missed.
func (h *Hub) Cancellable(ctx context.Context) (context.Context, context.CancelFunc) {
	h.mu.Lock()
	defer h.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(h.stopped, cancel)
	return ctx, func() { unlink(); cancel() }
}

// Run waits for the runs before it. The error is for a run that could not start or that broke off.
func (h *Hub) Run(ctx context.Context, launch Launch, request Request, observe event.Observer) (Result, error) {
	select {
	case h.slot <- struct{}{}:
		defer func() { <-h.slot }()
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
	client, err := h.clientFor(ctx, launch)
	if err != nil {
		return Result{}, err
	}
	h.update(nil, func() { h.running = true })
	result, err := client.Run(ctx, request, observe)
	letGo := ctx.Err() != nil || launch.Idle == 0 || client.Status().State != Warm
	if err != nil || letGo && !launch.Agent {
		h.endWarm()
	}
	h.update(nil, func() { h.running = false })
	return result, err
}

// clientFor prefers a paused debugger, which has the screen that the user sees. The caller holds the slot.
func (h *Hub) clientFor(ctx context.Context, launch Launch) (*Client, error) {
	h.mu.Lock()
	closed, debugger := h.closed, h.paused()
	h.mu.Unlock()
	switch {
	case closed:
		return nil, errors.New("the client is shutting down")
	case debugger != nil:
		return debugger, nil
	case h.warm != nil && h.warm.launch == launch && h.warm.peer.ctx.Err() == nil:
		return h.warm.Client, nil
	}
	h.endWarm()
	warm, err := start(ctx, launch, h)
	if err != nil {
		h.update(nil, func() {})
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.warm = warm
	context.AfterFunc(warm.peer.ctx, h.retire)
	return warm.Client, nil
}

// endWarm returns once the warm runner has ended, and says how. The caller holds the slot.
func (h *Hub) endWarm() error {
	h.mu.Lock()
	warm := h.warm
	h.warm = nil
	h.mu.Unlock()
	if warm == nil {
		return nil
	}
	warm.Close()
	return warm.wait()
}

// retire ends a warm runner that has died or let go of its device, as it does when
// idle and when a debugger asks.
func (h *Hub) retire() {
	h.slot <- struct{}{}
	defer func() { <-h.slot }()
	switch {
	case h.warm == nil:
	case h.warm.peer.ctx.Err() != nil:
		h.update(h.endWarm(), func() {})
	case h.warm.Status().State == Cold && !h.warm.launch.Agent:
		h.endWarm()
		h.update(nil, func() {})
	}
}

// update makes a change, and tells the owner who holds the device now.
func (h *Hub) update(death error, change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	status := Status{State: Cold}
	switch {
	case h.paused() != nil:
		status = h.paused().Status()
	case len(h.debuggers) > 0:
		status = h.debuggers[0].Status()
	case h.warm != nil:
		status = h.warm.Status()
	}
	if h.running {
		status.State = Running
	}
	h.owner.Changed(status, death)
}

// paused returns a paused debugger, or nil. The caller holds mu.
func (h *Hub) paused() *Client {
	i := slices.IndexFunc(h.debuggers, func(c *Client) bool { return c.Status().State == Paused })
	if i < 0 {
		return nil
	}
	return h.debuggers[i]
}

// ErrNoScreen says that no device is warm or paused. Only a run starts one.
var ErrNoScreen = errors.New("no device is warm or paused")

// screenTimeout limits a question about the screen.
const screenTimeout = 10 * time.Second

// Screen asks the device that is warm or paused.
func (h *Hub) Screen(ctx context.Context, request ScreenRequest) (Screen, error) {
	return askIdle(ctx, h, (*Client).Screen, request)
}

// Pick writes a step for the element at a point of that same screen.
func (h *Hub) Pick(ctx context.Context, request PickRequest) (Pick, error) {
	return askIdle(ctx, h, (*Client).Pick, request)
}

// Input types or scrolls on that same screen.
func (h *Hub) Input(ctx context.Context, input Input) (Field, error) {
	return askIdle(ctx, h, (*Client).Input, input)
}

func askIdle[Params, Reply any](ctx context.Context, h *Hub, ask func(*Client, context.Context, Params) (Reply, error), params Params) (none Reply, _ error) {
	h.mu.Lock()
	idle := h.paused()
	if idle == nil && h.warm != nil && h.warm.Status().State == Warm {
		idle = h.warm.Client
	}
	h.mu.Unlock()
	if idle == nil {
		return none, ErrNoScreen
	}
	ctx, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	return ask(idle, ctx, params)
}

// Skip sends the paused debugger on, past the step at which it stands.
func (h *Hub) Skip(ctx context.Context) error {
	h.mu.Lock()
	debugger := h.paused()
	h.mu.Unlock()
	if debugger == nil {
		return ErrNotPaused
	}
	_, err := call[none](ctx, debugger.peer, skipMethod, none{})
	return err
}

// Stop cancels the run in progress and those that wait.
func (h *Hub) Stop() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.stop()
	h.stopped, h.stop = context.WithCancel(context.Background())
}

// Release stops any run, and returns once the device is free and the warm runner has ended.
func (h *Hub) Release() {
	h.Stop()
	h.slot <- struct{}{}
	defer func() { <-h.slot }()
	if h.warm != nil {
		h.endWarm()
		h.update(nil, func() {})
	}
}

// Close releases the device for good.
func (h *Hub) Close() {
	h.mu.Lock()
	h.closed = true
	if h.listener != nil {
		h.listener.Close()
	}
	for _, debugger := range h.debuggers {
		debugger.Close()
	}
	h.mu.Unlock()
	h.Release()
}
