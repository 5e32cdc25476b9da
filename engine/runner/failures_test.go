package runner

import (
	"strings"
	"testing"

	"maestro-tools/runtime/devicetest/fake"
)

const threeFlows = "-- a.yaml --\nFLOW\n-- b.yaml --\nappId: a\n---\n- assertTrue: ${B}\n- back\n-- c.yaml --\nFLOW\n-- maestro-run.toml --\nenv = {B = 'true'}"

// rerun is what `--last-failed` would run.
func rerun(t *testing.T, r *Runner, want, warning string) {
	t.Helper()
	var out, said strings.Builder
	request := requestFor(".")
	request.LastFailed = true
	r.List(t.Context(), request, Caller{Out: &out, Err: &said})
	if got := strings.Join(strings.Fields(out.String()), " "); got != want || !strings.Contains(said.String(), warning) || warning == "" && said.Len() > 0 {
		t.Errorf("got %q, saying %q; want %q, saying %q", got, &said, want, warning)
	}
}

func TestOnlyAWholeRunClearsAFailure(t *testing.T) {
	inFolder(t, threeFlows)
	r, failing, tail := onFakeDevice(t, fake.New()), requestFor("."), requestFor("b.yaml")
	failing.Env, tail.Targets[0].Line = map[string]string{"B": "false"}, 4
	play(t, r, failing, 1)
	rerun(t, r, "b.yaml", "")
	play(t, r, tail, 0)
	rerun(t, r, "b.yaml", "")
	play(t, r, requestFor("b.yaml"), 0)
	rerun(t, r, "", "")
	play(t, r, tail, 0)
	rerun(t, r, "", "")
}

// What the disk holds in the middle of a run is what a kill leaves.
func TestARunThatIsKilledLeavesNothingGreen(t *testing.T) {
	inFolder(t, threeFlows)
	r, request := onFakeDevice(t, fake.New()), requestFor(".")
	request.Report.Format, request.Events = "junit", "events.jsonl"
	play(t, r, request, 0)
	holds(t, read(t, "report.xml"), 3, "SUCCESS")

	steps := 0
	r.Test(t.Context(), request, Caller{Out: &strings.Builder{}, Stepper: stepper(func() {
		steps++
		rerun(t, r, "a.yaml b.yaml c.yaml", "")
		holds(t, read(t, "report.xml"), 0, "SUCCESS")
		holds(t, read(t, "report.xml"), 1, "the run did not finish")
	})})
	if steps == 0 {
		t.Error("no step ran")
	}

	// So is one that is killed while it reads the flows.
	Abandon(request)
	rerun(t, r, "a.yaml b.yaml c.yaml", "ended before it had chosen")
	holds(t, read(t, "report.xml")+read(t, "events.jsonl"), 0, "SUCCESS", "runEnd")
}

func TestLastFailedRunsEverythingIfItCannotTell(t *testing.T) {
	inFolder(t, threeFlows)
	r := onFakeDevice(t, fake.New())
	rerun(t, r, "a.yaml b.yaml c.yaml", "none of them is known")
	t.Setenv("MAESTRO_RUN_CACHE", "a.yaml/cache")
	play(t, r, requestFor("."), 0)
	rerun(t, r, "a.yaml b.yaml c.yaml", "cannot be recorded")
}
