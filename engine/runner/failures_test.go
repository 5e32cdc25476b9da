package runner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"maestro-tools/engine/session"
	"maestro-tools/runtime/device"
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

// phone is a fake that is another device.
type phone struct {
	*fake.Device
	info device.Info
}

func (p phone) Info() device.Info { return p.info }

func TestAPassOnOneDeviceClearsNoFailureOnAnother(t *testing.T) {
	inFolder(t, threeFlows+"\n[profiles.apple]\nplatform = 'ios'")
	onFakeDevice(t, fake.New())
	on := func(platform device.Platform, id string) *Runner {
		return New("", func(session.Devices, map[string]any) map[device.Platform]device.Provider {
			return map[device.Platform]device.Provider{platform: onePhone{dev: phone{fake.New(), device.Info{ID: id, Platform: platform}}}}
		})
	}
	run := func(platform device.Platform, id string, exit int) {
		request := requestFor(".")
		request.Devices, request.Env = session.Devices{Platform: string(platform), IDs: id}, map[string]string{"B": fmt.Sprint(exit == 0)}
		synctest.Test(t, func(t *testing.T) { play(t, on(platform, cmp.Or(id, "only")), request, exit) })
	}
	expect := func(choice session.Devices, profile, want string) {
		t.Helper()
		var out strings.Builder
		request := requestFor(".")
		request.Devices, request.Profile, request.LastFailed = choice, profile, true
		New("", nil).List(t.Context(), request, Caller{Out: &out, Err: io.Discard})
		if got := strings.Join(strings.Fields(out.String()), " "); got != want {
			t.Errorf("%+v %s: got %q, want %q", choice, profile, got, want)
		}
	}
	android, ios := session.Devices{Platform: "android"}, session.Devices{Platform: "ios"}
	run(device.IOS, "", 1)
	expect(android, "", "a.yaml b.yaml c.yaml")
	run(device.Android, "", 0)
	expect(android, "", "")
	expect(ios, "", "b.yaml")
	expect(session.Devices{}, "apple", "b.yaml")
	expect(session.Devices{}, "", "b.yaml")
	run(device.IOS, "", 0)
	expect(session.Devices{}, "", "")

	run(device.Android, "10.0.0.2:5555", 1)
	run(device.Android, "tablet", 0)
	expect(session.Devices{IDs: "tablet"}, "", "")
	expect(session.Devices{IDs: "tablet, 10.0.0.2:5555"}, "", "b.yaml")

	// The first release named a failure by the flow alone.
	path, _ := filepath.Abs("c.yaml")
	if err := os.WriteFile(filepath.Join(os.Getenv("MAESTRO_RUN_CACHE"), "failed", fmt.Sprintf("%x", sha256.Sum256([]byte(path)))), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	expect(ios, "", "c.yaml")
	run(device.IOS, "", 0)
	expect(ios, "", "")
}
