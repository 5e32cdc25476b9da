package runner

import (
	"context"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"maestro-tools/engine/session"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/devicetest/fake"
)

func TestNoOutputOverwritesAnInput(t *testing.T) {
	inFolder(t, `
-- s/a.yaml --
FLOW
- runScript: setup.js
- runFlow: part.flow
- addMedia: [photo.png]
-- s/setup.js --
output.a = 1
-- s/part.flow --
FLOW
-- s/photo.png --
picture
-- s/maestro-run.toml --
serve = "app"
-- s/app/index.html --
<p>Hi
-- caps.json --
{}`)
	inputs := []string{"s/setup.js", "./s/../s/part.flow", "s/photo.png", "s/maestro-run.toml", "s/app/index.html", "caps.json"}
	if os.Symlink("s/a.yaml", "link") == nil && os.Link("s/photo.png", "twin") == nil {
		inputs = append(inputs, "link", "twin")
	}
	r := onFakeDevice(t, fake.New())
	defer r.Release()
	for _, input := range inputs {
		before, asLog := read(t, input), requestFor("s")
		asLog.Devices.WebDriverURL, asLog.Devices.Capabilities = "http://127.0.0.1:1", "caps.json"
		asReport := asLog
		asLog.Events, asReport.Report = input, session.Report{Format: "html", Output: input}
		holds(t, play(t, r, asLog, 2)+play(t, r, asReport, 2), 2, "names a file to write")
		if read(t, input) != before {
			t.Errorf("%s was overwritten", input)
		}
	}

	both := requestFor("s")
	both.Events, both.Report.Format = "./report.xml", "junit"
	holds(t, play(t, r, both, 2), 1, "cannot both")
}

func TestEarlierOutputsAreReplacedInTheFolderThatIsServed(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW")
	r, request := onFakeDevice(t, fake.New()), requestFor("a.yaml")
	defer r.Release()
	request.Serve, request.Events = ".", "events.json"
	for _, request.Report = range []session.Report{{Format: "html", Output: "r.html"}, {Format: "junit", Output: "r.xml"}} {
		play(t, r, request, 0)
		play(t, r, request, 0)
	}
}

type brokenWriter struct{ error }

func (w brokenWriter) Write([]byte) (int, error) { return 0, w.error }

func TestTheSummaryAndTheStatusAgreeOnABrokenEventLog(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW")
	request := requestFor("a.yaml")
	request.Events = "-"
	for exit, c := range []struct {
		cause error
		says  string
	}{{syscall.EPIPE, "Passed:"}, {syscall.ENOSPC, "Failed:"}} {
		var said strings.Builder
		if got := onFakeDevice(t, fake.New()).Test(t.Context(), request, Caller{Out: brokenWriter{c.cause}, Err: &said}); got != exit {
			t.Errorf("%v gives the status %d", c.cause, got)
		}
		holds(t, said.String(), 1, c.says)
	}
}

func TestCtrlCDoesNotWaitForPlanning(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW")
	ctx, interrupt := context.WithCancel(t.Context())
	request := requestFor("a.yaml")
	request.Report.Format = "junit"
	endless := Caller{Out: io.Discard, Err: io.Discard, due: func(suite.Entry) bool {
		interrupt()
		<-t.Context().Done()
		return false
	}}
	if got := onFakeDevice(t, fake.New()).Test(ctx, request, endless); got != session.ExitInterrupted {
		t.Errorf("the status is %d", got)
	}
	holds(t, read(t, "report.xml"), 1, "interrupted before it began")
}

func TestAFailedRunWithNoFormatLeavesNoGreenReportAtItsOutput(t *testing.T) {
	inFolder(t, threeFlows)
	r, request := onFakeDevice(t, fake.New()), requestFor("b.yaml")
	request.Report.Format, request.Report.Output = "junit", "r.xml"
	play(t, r, request, 0)
	request.Report.Format, request.Env = "", map[string]string{"B": "false"}
	play(t, r, request, 1)
	holds(t, read(t, "r.xml"), 0, "SUCCESS")
}
