// Package undo remembers what a driver changed or started on a device, so that
// closing the device can put it back.
package undo

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Timeout bounds each restore, so that one that hangs does not starve the rest.
const Timeout = 10 * time.Second

// List holds the changes in the order in which they were made. The zero value is empty.
type List struct {
	changes []change
	journal journal
}

type change struct {
	what    string
	restore func(context.Context) error
}

// Has reports whether a thing has been changed.
func (l *List) Has(what string) bool {
	return slices.ContainsFunc(l.changes, func(c change) bool { return c.what == what })
}

// Add notes how to restore a thing, which is named as in "could not restore
// airplane mode". The first way back is kept: that leads to the original state.
func (l *List) Add(what string, restore func(context.Context) error) {
	if !l.Has(what) {
		l.changes = append(l.changes, change{what, restore})
	}
}

// Defer notes a release that cannot fail, such as that of a lock.
func (l *List) Defer(release func()) {
	l.changes = append(l.changes, change{restore: func(context.Context) error {
		release()
		return nil
	}})
}

// Restore puts one thing back now. If that fails, Run tries again.
func (l *List) Restore(ctx context.Context, what string) error {
	i := slices.IndexFunc(l.changes, func(c change) bool { return c.what == what })
	if i < 0 {
		return nil
	}
	err := l.changes[i].restore(ctx)
	if err == nil {
		l.changes = slices.Delete(l.changes, i, i+1)
	}
	return err
}

// Run restores all that it can, the latest change first, and empties the list.
func (l *List) Run() error {
	var left []string
	var cause error
	for _, c := range slices.Backward(l.changes) {
		ctx, cancel := context.WithTimeout(context.Background(), Timeout)
		err := c.restore(ctx)
		cancel()
		if err != nil {
			left, cause = append(left, c.what), cmp.Or(cause, err)
		}
	}
	l.changes = nil
	if cause != nil {
		return fmt.Errorf("could not restore %s: %w", strings.Join(left, ", "), cause)
	}
	return nil
}
