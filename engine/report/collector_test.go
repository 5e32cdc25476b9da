package report

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"maestro-tools/engine/event"
)

func TestARetryReplacesItsFailedAttempts(t *testing.T) {
	r := begin(event.Event{})
	r.flow("A", event.Event{}).fail("back", event.Event{Message: "first"})
	r.flow("B", event.Event{}).succeed()
	r.flow("A", event.Event{RetryOf: 1}).fail("back", event.Event{Message: "second"})
	r.flow("A", event.Event{RetryOf: 3}).succeed()
	run := r.end(event.Passed).run()
	equal(t, verdicts(run), "A flaky, B passed")
	if earlier := run.Flows[0].Earlier; run.Failed() || len(earlier) != 2 || earlier[0].Message != "first" || earlier[1].Message != "second" {
		t.Errorf("failed %v after %v", run.Failed(), earlier)
	}
}

func TestAFailureShowsTheEvidenceOfItsOwnStep(t *testing.T) {
	r := begin(event.Event{})
	f := r.flow("A", event.Event{}).enter("retry")
	for _, text := range []string{"first try", "last try"} {
		f.steps = 1
		f.enter("tapOn: Go").leave(event.Event{Status: event.Failed, NearMisses: []event.NearMiss{{Text: text}}})
	}
	f.leave(event.Event{Status: event.Failed})
	f.enter("tapOn: Log out").leave(event.Event{Status: event.Failed, NearMisses: []event.NearMiss{{Text: "clean-up"}}})
	f.finish(event.Event{Status: event.Failed, Position: event.Position{File: "a.yaml", Line: 4, Column: 3}})
	equal(t, r.run().Flows[0].failure().NearMisses[0].Text, "last try")
}

func TestALongLoopIsCountedRatherThanKept(t *testing.T) {
	const rounds = 3 * maxKeptSteps
	r := begin(event.Event{})
	f := r.flow("A", event.Event{}).enter("repeat")
	for range rounds {
		f.enter("runFlow").pass("back").leave(event.Event{Status: event.Passed})
	}
	f.fail("tapOn: Go", notShipped)
	flow := r.run().Flows[0]
	loop := flow.Steps[0]
	if len(loop.Steps) != maxKeptSteps/2+1 || loop.Omitted != 2*rounds-maxKeptSteps || flow.latencies["back"].Count() != rounds || flow.failure().Step == nil {
		t.Errorf("kept %d, omitted %d, timed %d", len(loop.Steps), loop.Omitted, flow.latencies["back"].Count())
	}
}

func TestEndlessLogsAreCutOff(t *testing.T) {
	r := begin(event.Event{})
	f := r.flow("A", event.Event{}).enter("runScript")
	for range 100 {
		f.say(event.Info, strings.Repeat("x", maxLogBytes/4))
	}
	logs := r.run().Flows[0].Steps[0].Logs
	if len(logs) != 4 || !strings.Contains(logs[3].Message, "left out") {
		t.Errorf("%d logs were kept", len(logs))
	}
}

func TestMetricsKeepStartUpAndFailuresApart(t *testing.T) {
	r := begin(event.Event{})
	for i := range 2 {
		f := r.flow("A", event.Event{}).enter("repeat")
		for ms := range 50 {
			f.enter("tapOn: A").leave(event.Event{Status: event.Passed, DurationMs: new(float64(50*i + ms + 1))})
		}
		f.leave(event.Event{Status: event.Passed}).enter("tapOn: B").leave(event.Event{Status: event.Failed, DurationMs: new(17000.0)})
		f.finish(event.Event{Status: event.Failed, Metrics: &event.Metrics{
			HierarchyCaptures: 1, HierarchyBytes: 2, Screenshots: 3, TapRetries: 4, Settles: 5, SettleTimeouts: 6,
			StartupMs: 7, FailureCaptures: 8, FailureScreenshots: 9, FailureMs: 10,
		}})
	}
	var b strings.Builder
	Metrics(&b, r.run())
	equal(t, b.String(), `

Command   passed   p50       p95
  tapOn   100      50.0 ms   95.0 ms

Work
  hierarchy captures   2
  hierarchy bytes      4
  screenshots          6
  tap retries          8
  settles              10
  settle timeouts      12

Start-up
  time   14 ms

After failures
  hierarchy captures   16
  screenshots          18
  time                 20 ms
`)
}

func reportAll(r *record) {
	r.console(ConsoleOptions{Live: true})
	run := r.run()
	Summary(io.Discard, run, true)
	Metrics(io.Discard, run)
	JUnit(io.Discard, run)
	HTML(io.Discard, run)
}

func TestAllocationsPerFlowDoNotGrow(t *testing.T) {
	perFlow := func(n int) float64 {
		r := suite(n)
		return testing.AllocsPerRun(1, func() { reportAll(r) }) / float64(n)
	}
	if few, many := perFlow(10), perFlow(100); many > 1.1*few {
		t.Errorf("%.0f allocations a flow with 10 flows, %.0f with 100", few, many)
	}
}

func BenchmarkReports(b *testing.B) {
	for _, n := range []int{100, 1000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			b.ReportAllocs()
			r := suite(n)
			for b.Loop() {
				reportAll(r)
			}
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*n), "ms/flow")
		})
	}
}
