package helper_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"maestro-tools/runtime/helper"
)

func TestADeviceHasOneHolderAtATime(t *testing.T) {
	t.Setenv(helper.CacheVariable, t.TempDir())
	const id = "10.0.0.1:5555/.."
	for range 2 {
		release, err := helper.Lock(id)
		other, otherErr := helper.Lock("another")
		if err != nil || otherErr != nil {
			t.Fatal(err, otherErr)
		}
		if _, err := helper.Lock(id); !errors.Is(err, helper.ErrHeld) {
			t.Errorf("got %v", err)
		}
		release()
		other()
	}
}

func TestExclusiveWorkWaitsItsTurn(t *testing.T) {
	t.Setenv(helper.CacheVariable, t.TempDir())
	err := helper.Exclusively(t.Context(), "build", func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		return helper.Exclusively(ctx, "build", func() error { return errors.New("ran at the same time") })
	})
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
