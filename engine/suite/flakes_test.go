package suite

import "testing"

func TestRepeatEachRepeatsTheSequenceAsAWhole(t *testing.T) {
	b := newBench("A", "B", "c flaky", "d").lane("x", 1)
	b.RepeatEach = 2
	b.want(t, false, "A x passed, B x passed, A x passed, B x passed, c x failed, c x passed, d x passed, d x passed")
}

func TestFailOnFlaky(t *testing.T) {
	b := newBench("a flaky", "b").lane("x", 1)
	b.Retries, b.FailOnFlaky = 1, true
	b.want(t, false, "a x failed, a x passed, the flow passed only on attempt 2; `--fail-on-flaky` fails the run, b x passed")
}
