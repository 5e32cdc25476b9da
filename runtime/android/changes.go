package android

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// closeTimeout bounds the restoring of one device.
const closeTimeout = 15 * time.Second

// changes remembers how to put back what a run changed on the device.
type changes []change

type change struct {
	what    string
	restore func(context.Context) error
}

func (c changes) has(what string) bool {
	return slices.ContainsFunc(c, func(other change) bool { return other.what == what })
}

// add keeps the first way back for each thing: that is the one to its original state.
func (c *changes) add(what string, restore func(context.Context) error) {
	if !c.has(what) {
		*c = append(*c, change{what, restore})
	}
}

// undo restores everything it can, the latest change first.
func (c changes) undo(ctx context.Context) error {
	var left []string
	var cause error
	for _, change := range slices.Backward(c) {
		if err := change.restore(ctx); err != nil {
			left, cause = append(left, change.what), cmp.Or(cause, err)
		}
	}
	if cause != nil {
		return fmt.Errorf("could not restore %s: %w", strings.Join(left, ", "), cause)
	}
	return nil
}
