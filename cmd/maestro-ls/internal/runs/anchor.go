package runs

import (
	"maestro-tools/analysis/flow"
)

// anchor follows a step through edits of its file, until the step itself is edited.
type anchor struct {
	flow *flow.Flow
	step *flow.Step
}

// follow finds the step in a newer parse of its file. It is false if the step was edited or removed.
func (a anchor) follow(now *flow.Flow) (anchor, bool) {
	if now == a.flow {
		return a, true
	}
	list, index, fate := a.flow.Follow(a.step, now)
	if fate != flow.Unchanged {
		return anchor{}, false
	}
	return anchor{now, list[index]}, true
}
