package undo_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/synctest"

	"maestro-tools/runtime/device"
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

func TestWhatARunLeavesIsPutBackByTheNextThatCan(t *testing.T) {
	file := filepath.Join(t.TempDir(), "changes.json")
	var followed []string
	resume := func(failure error) (*undo.List, error) {
		list := new(undo.List)
		followed = nil
		return list, list.Resume(t.Context(), file, func(_ context.Context, way []string) error {
			followed = append(followed, way...)
			return failure
		})
	}
	if err := os.WriteFile(file, []byte(`[{"what":"half writ`), 0o600); err != nil {
		t.Fatal(err)
	}
	first, err := resume(device.Lost("pulled"))
	if err != nil || followed != nil {
		t.Fatalf("a broken file gave %q, %v", followed, err)
	}
	first.Remember("the theme", "light")
	first.Remember("the theme", "dark")
	first.Remember("the rotation", "portrait")
	if first.Run() == nil {
		t.Error("a lost device was restored")
	}
	if _, err := resume(device.Lost("pulled")); err == nil {
		t.Error("a lost device was resumed")
	}
	if _, err := resume(errors.New("no such setting")); err != nil || !slices.Equal(followed, []string{"portrait", "light"}) {
		t.Errorf("followed %q, %v", followed, err)
	}
	if _, err := resume(nil); err != nil || followed != nil {
		t.Errorf("followed %q again, %v", followed, err)
	}
}
