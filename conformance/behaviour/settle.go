package behaviour

import (
	"errors"
	"fmt"
	"time"

	"maestro-tools/engine/screen"
)

// moment is something that a page saw: an "input", or a transition that is "moving" or comes to "rest".
type moment struct {
	kind string
	at   time.Time
}

var errWaitRanOut = errors.New("a wait ran out")

// checkSettling is the settle invariant. No input overtakes a transition that
// is still within the budget, and no wait runs out unless a transition outlasts it.
func checkSettling(trace []moment, settleTimeouts int) error {
	var moving int
	var since time.Time
	var overtook error
	outlasted := false
	for _, m := range trace {
		if moving > 0 && m.at.Sub(since) >= screen.SettleBudget-screen.PollInterval {
			outlasted = true
		} else if moving > 0 && m.kind == "input" {
			overtook = fmt.Errorf("an input overtook a transition after %v", m.at.Sub(since).Round(time.Millisecond))
		}
		switch m.kind {
		case "moving":
			moving++
			if moving == 1 {
				since = m.at
			}
		case "rest":
			moving--
		}
	}
	if settleTimeouts > 0 && !outlasted {
		return fmt.Errorf("%w on a page that came to rest, %d in all", errWaitRanOut, settleTimeouts)
	}
	return overtook
}
