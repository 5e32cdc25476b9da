package engine

import (
	"errors"
	"fmt"

	"maestro-tools/engine/event"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// testFailure says that the app is not as the flow expects. It is all that
// `optional` and `retry` take in: any other error is a bad argument, a fault in
// a script or a device, or cancellation.
type testFailure struct {
	message string
	// screen and query are those of a lookup that missed.
	screen *device.Screen
	query  *selector.Query
}

func (e *testFailure) Error() string { return e.message }

func failf(format string, args ...any) error {
	return &testFailure{message: fmt.Sprintf(format, args...)}
}

func isTestFailure(err error) bool { return is[*testFailure](err) || is[*device.RefusedError](err) }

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
