package report

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"maestro-tools/engine/event"
)

func read(t *testing.T, log string) *Run {
	t.Helper()
	run, err := Read("events.jsonl", strings.NewReader(log))
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestALogGivesTheSameReportAsTheRun(t *testing.T) {
	log := sample("").log()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log)
	for name, saved := range map[string]string{
		"as written": log, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n\r\n"), "UTF-16": utf16,
		"later additions": strings.ReplaceAll(log, "}\n", `,"novel":[1]}`+"\n"+`{"v":1,"event":"novel","flowId":1}`+"\n"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, junit(t, read(t, saved)), junit(t, sample("").run())) })
	}
}

func TestALogThatIsCutAnywhereOpensAndFails(t *testing.T) {
	r := begin(event.Event{})
	r.flow("A", event.Event{}).succeed()
	r.flow("B", event.Event{}).enter("runFlow: sub.yaml").pass("tapOn: é").leave(event.Event{Status: event.Passed}).succeed()
	log := r.end(event.Passed).log()
	for cut := strings.Index(log, "\n"); cut < len(log)-1; cut++ {
		if run := read(t, log[:cut]); !run.Failed() || !strings.Contains(junit(t, run), "<failure>") {
			t.Fatalf("it passes when cut at %d", cut)
		}
	}
	run := read(t, log[:strings.Index(log, "stepEnd")])
	equal(t, verdicts(run), "A passed, B failed")
	contains(t, summary(run), "sub.yaml:4:3: interrupted", "4 | - tapOn: é", "included from b.yaml:3:3", "Interrupted: 1 failed, 1 passed")
}

func TestWhatIsNoLogIsRefusedWithItsLine(t *testing.T) {
	const start = `{"v":1,"event":"runStart"}` + "\n"
	for log, want := range map[string]string{
		"":                                    "events.jsonl: the file holds no events",
		"<testsuites/>":                       "events.jsonl:1:1: the line is not an event",
		"{\n}":                                "events.jsonl:1:1: the line is not an event",
		start + `{"name":"x"}`:                `events.jsonl:2:1: the line is not an event: it needs "v" and "event"`,
		start + `{"v":1,"ev` + "\n" + start:   "events.jsonl:2:1: the line is not an event",
		`{"line":"x","v":2,"event":"change"}`: "events.jsonl:1:1: the log has version 2",
	} {
		_, err := Read("events.jsonl", strings.NewReader(log))
		contains(t, fmt.Sprint(err), want)
	}
	_, err := Read("endless", endless{})
	contains(t, fmt.Sprint(err), "endless:1:1: the line is longer than the limit of 64 MiB")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestEventsInAnyOrderMakeReports(t *testing.T) {
	events, random := sample("").events, rand.New(rand.NewPCG(1, 1))
	for length := range 100 {
		r := &record{}
		for range length {
			r.events = append(r.events, events[random.IntN(len(events))])
		}
		r.console(ConsoleOptions{})
		run := r.run()
		summary(run)
		if err := HTML(io.Discard, run); err != nil {
			t.Fatal(err)
		}
	}
}

func shard(index int, name string) *record {
	r := begin(event.Event{Shard: fmt.Sprint(index, "/3")})
	f := r.flow(name, event.Event{Device: pixel})
	if name == "B" {
		f.fail("back", event.Event{})
		return r.end(event.Failed)
	}
	f.succeed()
	return r.end(event.Passed)
}

func TestShardsMergeToEachFlowOnce(t *testing.T) {
	a, b, c := shard(1, "A").log(), shard(2, "B").log(), shard(3, "C").log()
	for _, run := range []*Run{Merge(read(t, a), read(t, b), read(t, c), read(t, a)), Merge(read(t, a+b+c)), Merge(read(t, a+b), read(t, b+c))} {
		equal(t, verdicts(run), "A passed, B failed, C passed")
		if !run.Failed() || len(run.Logs) > 0 || strings.Count(junit(t, run), "<testsuite ") != 3 {
			t.Errorf("failed %v, logs %v", run.Failed(), run.Logs)
		}
	}
}

func TestAMissingShardFailsTheRun(t *testing.T) {
	const missing = "this report is incomplete: there is no log of shard "
	a, b, c := shard(1, "A").log(), shard(2, "B").log(), shard(3, "C").log()
	green, red := Merge(read(t, a), read(t, c)), Merge(read(t, a+b))
	contains(t, summary(green), "error: "+missing+"2/3\n", "Failed: 2 passed")
	contains(t, junit(t, green), `failures="1"`, missing+"2/3")
	contains(t, junit(t, red), missing+"3/3")
	contains(t, html(t, green), "headline failed", missing+"2/3")
}

func TestShardsThatShareAWarningShowItOnce(t *testing.T) {
	var runs []*Run
	for _, shard := range []string{"1/2", "2/2"} {
		var c Collector
		c.Observe(event.Event{Kind: event.RunStart, Shard: shard})
		c.Observe(event.Event{Kind: event.Log, Level: event.Warning, Message: "shared", Position: event.Position{File: "a.yaml", Line: 1, Column: 2}})
		c.Observe(event.Event{Kind: event.RunEnd, Status: event.Passed})
		runs = append(runs, c.Run())
	}
	equal(t, fmt.Sprint(strings.Count(summary(Merge(runs...)), "warning: a.yaml:1:2: shared")), "1")
}

func TestAShardOfOneRunDoesNotStandInForThatOfAnother(t *testing.T) {
	var runs []*Run
	for i, shard := range []string{"1/2", "2/2", "1/2", "2/2"} {
		var c Collector
		c.Observe(event.Event{Kind: event.RunStart, Shard: shard, Dir: fmt.Sprint("job", i)})
		c.Observe(event.Event{Kind: event.RunEnd, Status: event.Passed})
		runs = append(runs, c.Run())
	}
	contains(t, summary(Merge(runs[:3]...)), "shard 2/2 has fewer logs than another", "Failed:")
	contains(t, summary(Merge(runs...)), "Passed:")
}
