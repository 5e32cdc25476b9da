package script

import (
	"context"
	"fmt"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	maxHeapGrowth = 512 << 20
	heapInterval  = 10 * time.Millisecond
	// grace is how long interrupted code may stay inside a built-in before it is abandoned.
	grace = 2 * time.Second
)

// guarded does work on the machine, and stops it at the timeout, at the memory
// limit or when ctx ends.
func guarded[T any](ctx context.Context, c *Context, timeout time.Duration, work func(*machine) (T, error)) (T, error) {
	var none, result T
	if err := ctx.Err(); err != nil {
		return none, err
	} else if c.stuck != nil {
		return none, c.stuck
	}
	if c.machine == nil {
		c.machine = newMachine(c.options)
		if c.copiedText != nil {
			c.machine.setCopiedText(*c.copiedText)
		}
	}
	m := c.machine
	limited, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	m.ctx = limited
	m.vm.ClearInterrupt()

	done := make(chan *Error, 1)
	go func() {
		done <- m.attempt(func() (err error) {
			result, err = work(m)
			return err
		})
	}()
	fault, cause := c.watch(ctx, timeout, done)
	if cause == nil && fault == nil {
		return result, nil
	}
	if cause != nil {
		m.vm.Interrupt(cause)
		stop(cause)
		select {
		case fault = <-done:
		case <-time.After(grace):
			c.stuck = &Error{Message: "no more JavaScript can run in this flow, because an earlier script could not be stopped"}
		}
		if fault == nil {
			fault = &Error{}
		}
		fault.Message = cause.Error()
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return none, fault
}

// watch returns the outcome of the work, or else the reason to stop it.
func (c *Context) watch(ctx context.Context, timeout time.Duration, done <-chan *Error) (fault *Error, cause error) {
	deadline, ticks := time.After(timeout), time.Tick(heapInterval)
	ceiling := heapSize() + c.heapLimit
	for {
		select {
		case fault := <-done:
			return fault, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-deadline:
			return nil, fmt.Errorf("the script timed out: it ran past the limit of %d ms", timeout.Milliseconds())
		case <-ticks:
			if heapSize() <= ceiling {
				continue
			}
			// Garbage does not count.
			runtime.GC()
			if heapSize() > ceiling {
				return nil, fmt.Errorf("the script used more memory than the limit of %d MiB", c.heapLimit>>20)
			}
		}
	}
}

func heapSize() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
