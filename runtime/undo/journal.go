package undo

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"maestro-tools/runtime/device"
)

// journal is a file of the changes that are yet to be put back. It outlives a
// run that is killed or loses its device, so that the next run can do that.
type journal struct {
	file    string // without one, nothing is written
	restore func(ctx context.Context, way []string) error
	entries []entry
}

type entry struct {
	What string   `json:"what"`
	Way  []string `json:"way"`
}

// Resume gives the list the file of its device, which the caller has locked, and
// the function that follows a way back. It puts back what an earlier run has left.
func (l *List) Resume(ctx context.Context, file string, restore func(ctx context.Context, way []string) error) error {
	l.journal = journal{file: file, restore: restore}
	if data, err := os.ReadFile(file); err != nil || json.Unmarshal(data, &l.journal.entries) != nil {
		l.journal.entries = nil
	}
	l.journal.entries = slices.DeleteFunc(l.journal.entries, func(e entry) bool { return len(e.Way) == 0 })
	for _, e := range slices.Backward(slices.Clone(l.journal.entries)) {
		limited, cancel := context.WithTimeout(ctx, Timeout)
		err := restore(limited, e.Way)
		cancel()
		if _, lost := errors.AsType[*device.LostError](err); lost || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
		// Any other failure must not bar the device for good: a restart may have undone the change.
		l.journal.strike(e.What)
	}
	return nil
}

// Remember is Add for a way back that can be written down, so that a later run can follow it too.
func (l *List) Remember(what string, way ...string) {
	if l.Has(what) {
		return
	}
	l.journal.entries = append(l.journal.entries, entry{what, way})
	l.journal.save()
	l.Add(what, func(ctx context.Context) error {
		err := l.journal.restore(ctx, way)
		if err == nil {
			l.journal.strike(what)
		}
		return err
	})
}

func (j *journal) strike(what string) {
	j.entries = slices.DeleteFunc(j.entries, func(e entry) bool { return e.What == what })
	j.save()
}

// save ignores a failure, as the run itself still puts everything back.
func (j *journal) save() {
	switch data, _ := json.Marshal(j.entries); {
	case j.file == "":
	case len(j.entries) == 0:
		_ = os.Remove(j.file)
	default:
		_ = os.WriteFile(j.file, data, 0o600)
	}
}
