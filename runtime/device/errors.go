package device

import "fmt"

// A driver's error is one of the types below, or else a device fault: it fails
// the step, whatever `optional` and `retry` say, and leaves the device usable
// for the next flow.

// NoEffectError says that the platform has nothing to do for a command, such
// as `back` on iOS. The step passes and gives the reason.
type NoEffectError struct{ Reason string }

func (e *NoEffectError) Error() string { return e.Reason }

// NoEffect returns a NoEffectError.
func NoEffect(format string, args ...any) error {
	return &NoEffectError{fmt.Sprintf(format, args...)}
}

// WarningError says that an action was sent, though it may not have worked in
// full. The step goes on, and is warned with the reason.
type WarningError struct{ Reason string }

func (e *WarningError) Error() string { return e.Reason }

// Warning returns a WarningError.
func Warning(format string, args ...any) error {
	return &WarningError{fmt.Sprintf(format, args...)}
}

// CrashError says, once, that the app under test has crashed. It is a fault,
// except in the wait before a step that launches, stops or clears an app.
type CrashError struct{ Reason string }

func (e *CrashError) Error() string { return e.Reason }

// Crashed returns a CrashError.
func Crashed(format string, args ...any) error {
	return &CrashError{fmt.Sprintf(format, args...)}
}

// RefusedError says that a healthy device could not do what the flow asked,
// such as launch an app that is not installed. `optional` and `retry` apply, so
// a driver returns it only where it knows that the refusal is the app's.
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
