package ios

import (
	"testing"
	"time"
)

// Hurry spares a test the rest after a first key, and shortens the patience with failing snapshots.
func Hurry(t *testing.T) {
	rest, patience := firstKeyRest, snapshotPatience
	firstKeyRest, snapshotPatience = 0, 200*time.Millisecond
	t.Cleanup(func() { firstKeyRest, snapshotPatience = rest, patience })
}
