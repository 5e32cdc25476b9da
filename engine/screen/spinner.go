package screen

import (
	"slices"
	"time"

	"maestro-tools/runtime/device"
)

// loading follows the spinners that the last input brought up. They are all
// that a phone shows of its requests.
type loading struct {
	before *Capture // the screen just before that input, if it is known
	launch bool     // the input was a launch
	// old are the spinners that tell nothing of it.
	old []*device.Node
	// until is when the wait for them ends. Zero means LoadingBudget after the first is seen.
	until time.Time
}

// after starts anew for an action that has just been sent. l is nil before the first.
func (l *loading) after(action Action, budget Budget, before *Capture) *loading {
	_, launch := action.(Launch)
	next := &loading{before: before, launch: launch, old: spinnersIn(before)}
	if l.holdsUp(before) {
		next.old = l.old // the action did not wait for the spinner of the one before
	}
	if budget.firm {
		next.until = time.Now().Add(budget.limit)
	}
	return next
}

// shownIn reports whether a capture has a new spinner.
func (l *loading) shownIn(seen *Capture) bool {
	if l == nil {
		return false
	}
	old := slices.Clone(l.old)
	for _, spinner := range spinnersIn(seen) {
		// One that has scrolled up or down is still the same.
		i := slices.IndexFunc(old, func(n *device.Node) bool {
			return slices.Equal(n.IDs, spinner.IDs) && n.Bounds.Min.X == spinner.Bounds.Min.X && n.Bounds.Max.X == spinner.Bounds.Max.X
		})
		if i < 0 {
			return true
		}
		old = slices.Delete(old, i, i+1)
	}
	return false
}

// holdsUp reports whether a verdict has to wait for a spinner in a capture.
func (l *loading) holdsUp(seen *Capture) bool {
	if !l.shownIn(seen) {
		return false
	}
	if l.until.IsZero() {
		l.until = seen.began.Add(LoadingBudget)
	}
	return seen.began.Before(l.until)
}

func spinnersIn(c *Capture) (spinners []*device.Node) {
	var visit func(n *device.Node)
	visit = func(n *device.Node) {
		if n.Spinner && !n.Shown.Empty() {
			spinners = append(spinners, n)
		}
		for _, child := range n.Children {
			if !child.System {
				visit(child)
			}
		}
	}
	if c != nil && c.Root != nil {
		visit(c.Root)
	}
	return spinners
}
