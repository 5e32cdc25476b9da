package engine

import (
	"errors"

	"maestro-tools/engine/event"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
)

// isTestFailure is true of all that `optional` and `retry` catch: the app is not
// as the flow expects. Any other error is a bad argument, a fault in a script or
// a device, or cancellation.
func isTestFailure(err error) bool { return is[*screen.Failure](err) || is[*device.RefusedError](err) }

func is[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

// stepError is an error on its way out through the steps around the one that failed.
type stepError struct {
	error
	at    event.Position
	stack []event.Position
}

func (e *stepError) Unwrap() error { return e.error }

var errInterrupted = errors.New("interrupted")

// skipped ends a step that had nothing to do.
type skipped string

func (s skipped) Error() string { return string(s) }
