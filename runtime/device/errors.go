package device

import "fmt"

// A driver's error is one of the three types below, or else a device fault: it
// fails the step, whatever `optional` and `retry` say, and leaves the device
// usable for the next flow. A crashed app is such a fault.

// NoEffectError says that the platform has nothing to do for a command, such
// as `back` on iOS. The step passes and gives the reason.
type NoEffectError struct{ Reason string }

func (e *NoEffectError) Error() string { return e.Reason }

// NoEffect returns a NoEffectError.
func NoEffect(format string, args ...any) error {
	return &NoEffectError{fmt.Sprintf(format, args...)}
}

// RefusedError says that a healthy device could not do what the flow asked,
// such as launch an app that is not installed. `optional` and `retry` apply.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Refused returns a RefusedError.
func Refused(format string, args ...any) error {
	return &RefusedError{fmt.Sprintf(format, args...)}
}

// LostError says that the device or its helper is gone and can run no more flows.
type LostError struct{ Cause error }

func (e *LostError) Error() string { return e.Cause.Error() }
func (e *LostError) Unwrap() error { return e.Cause }

// Lost returns a LostError; %w works in format.
func Lost(format string, args ...any) error {
	return &LostError{fmt.Errorf(format, args...)}
}
