// Command apps runs the flows of the apps beside it, which are built on real
// component libraries. Each flow in an app's flows/ must pass with no warning, and
// each in its must-fail/ must fail on its last line. Run it with `make test-apps`.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"maestro-tools/conformance/ours"
	"maestro-tools/engine/event"
)

const here = "conformance/apps"

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "run the flows whose paths match this `regexp`")
	flag.Parse()
	paths, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	flows, _ := filepath.Glob(here + "/*/*/*.yaml")
	flows = slices.DeleteFunc(flows, func(flow string) bool { return !paths.MatchString(filepath.ToSlash(flow)) })
	if len(flows) == 0 {
		log.Fatalf("no flow matches %s", paths)
	}
	wrong := 0
	for _, flow := range flows {
		if !check(flow) {
			wrong++
		}
	}
	if wrong > 0 {
		log.Fatalf("%d of %d flows ended wrongly", wrong, len(flows))
	}
	fmt.Printf("All %d flows ended as they must\n", len(flows))
}

// check runs one flow, prints a line for it, and says whether it ended as it must.
func check(flow string) bool {
	folder := filepath.Dir(flow)
	app, mustFail := filepath.Base(filepath.Dir(folder)), filepath.Base(folder) == "must-fail"
	built := filepath.Join("bin", "apps", app)
	command := exec.Command(ours.Program, "test", "--headless", "--events", "-", flow,
		"--serve", filepath.Join(built, "dist"), "--test-output-dir", filepath.Join(built, "out"))
	failingLine := 0
	if mustFail {
		text, err := os.ReadFile(flow)
		if err != nil {
			log.Fatal(err)
		}
		failingLine = bytes.Count(bytes.TrimSpace(text), []byte("\n")) + 1
		command.Args = append(command.Args, "--timeout", "3000")
	}
	var console bytes.Buffer
	command.Stderr = &console
	events, err := command.Output()
	if command.ProcessState == nil {
		log.Fatal(err)
	}
	end, err := judge(events, failingLine)
	if err != nil {
		fmt.Printf("WRONG %s: %v\n%s\n", flow, err, &console)
		return false
	}
	fmt.Printf("ok    %-56s %5.1f s, %d waits ran out\n", flow, *end.DurationMs/1000, end.Metrics.SettleTimeouts)
	return true
}

// judge returns the flow's last event. A failingLine of 0 means that it must pass.
func judge(events []byte, failingLine int) (event.Event, error) {
	for line := range bytes.Lines(events) {
		var e event.Event
		if err := json.Unmarshal(line, &e); err != nil {
			return e, err
		}
		switch {
		case e.Status == event.Warned:
			return e, fmt.Errorf("line %d warned", e.Line)
		case e.Kind != event.FlowEnd:
			continue
		case e.Status == event.Failed && (failingLine == 0 || e.Line != failingLine):
			return e, fmt.Errorf("line %d failed", e.Line)
		case e.Status != event.Failed && failingLine != 0:
			return e, fmt.Errorf("line %d did not fail", failingLine)
		}
		return e, nil
	}
	return event.Event{}, errors.New("it did not run")
}
