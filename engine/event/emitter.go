package event

import (
	"sync"
	"time"
)

// Emitter is the one way out for events. It stamps and masks each, and hands it to
// the observers in order, on a goroutine of its own: a slow reader holds up no
// device until backlog events wait for it. It is safe for concurrent use.
type Emitter struct {
	mask      func(Event) Event
	observers []Observer
	queue     chan func()
	working   sync.WaitGroup
}

const backlog = 4096

// NewEmitter returns an emitter that must be closed.
func NewEmitter(mask func(Event) Event, observers ...Observer) *Emitter {
	m := &Emitter{mask: mask, observers: observers, queue: make(chan func(), backlog)}
	m.working.Go(func() {
		for work := range m.queue {
			work()
		}
	})
	return m
}

// Emit sends an event.
func (m *Emitter) Emit(e Event) {
	e.V, e.Time = Version, time.Now()
	e = m.mask(e)
	m.queue <- func() {
		for _, observer := range m.observers {
			deliver(observer, e)
		}
	}
}

// deliver keeps an observer that panics from starving the others, or changing a verdict.
func deliver(observer Observer, e Event) {
	defer func() { _ = recover() }()
	observer(e)
}

// Flush returns once the observers have had every event sent so far.
func (m *Emitter) Flush() {
	done := make(chan struct{})
	m.queue <- func() { close(done) }
	<-done
}

// Close flushes, and ends the emitter.
func (m *Emitter) Close() {
	close(m.queue)
	m.working.Wait()
}
