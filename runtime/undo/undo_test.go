package undo_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"

	"maestro-tools/runtime/undo"
)

func TestARestoreThatHangsDoesNotStopTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var list undo.List
		var done []string
		note := func(text string) func(context.Context) error {
			return func(ctx context.Context) error {
				done = append(done, text)
				return ctx.Err()
			}
		}
		list.Defer(func() { done = append(done, "unlocked") })
		list.Add("the rotation", note("portrait"))
		list.Add("the rotation", note("landscape"))
		list.Add("the location", func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if err := list.Run(); err == nil || err.Error() != "could not restore the location: context deadline exceeded" {
			t.Errorf("got %v", err)
		}
		if err := list.Run(); err != nil || !slices.Equal(done, []string{"portrait", "unlocked"}) {
			t.Errorf("did %q, %v", done, err)
		}
	})
}
