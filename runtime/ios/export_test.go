package ios

import (
	"testing"
	"time"
)

// Hurry spares a test the rest after a first key.
func Hurry(t *testing.T) { drop(t, &firstKeyRest) }

// LosePatience makes the first snapshot that fails the last.
func LosePatience(t *testing.T) { drop(t, &snapshotPatience) }

// WatchClosely has a phone's network looked at without a break.
func WatchClosely(t *testing.T) { drop(t, &watchInterval) }

func drop(t *testing.T, wait *time.Duration) {
	usual := *wait
	*wait = 0
	t.Cleanup(func() { *wait = usual })
}
