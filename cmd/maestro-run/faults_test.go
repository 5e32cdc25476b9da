//go:build linux

package main_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"maestro-tools/engine/event"
)

var webFaults = flag.Int("web-faults", 1, "how often to inject each kind of fault into a run in a browser")

// helpers lists the processes that a project's runs started: only they have its temporary folder.
func (p *project) helpers(but int) (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, file := range files {
		environment, _ := os.ReadFile(file)
		commandLine, _ := os.ReadFile(filepath.Join(filepath.Dir(file), "cmdline"))
		if pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file))); pid != but && strings.Contains(string(environment)+string(commandLine), p.temporary) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// leavesNothing gives processes that have been told to end the time to do so.
func (p *project) leavesNothing(files bool) {
	p.t.Helper()
	patience := time.After(30 * time.Second)
	for tick := time.Tick(10 * time.Millisecond); len(p.helpers(0)) > 0; {
		select {
		case <-tick:
		case <-patience:
			p.t.Fatalf("the processes %v are left", p.helpers(0))
		}
	}
	if left, _ := os.ReadDir(p.temporary); files && len(left) > 0 {
		p.t.Errorf("%v is left", left)
	}
}

func TestFaultsAtRandomStepsOfARunInABrowser(t *testing.T) {
	t.Parallel()
	// The last step waits, so that the run cannot end before the fault comes.
	steps := []string{"launchApp", "tapOn: Add", "inputText: a", "takeScreenshot: a", "scroll", "assertNotVisible: Gone", "extendedWaitUntil: {visible: Never, timeout: 170000}"}
	for seed := range uint64(*webFaults) {
		for i, fault := range []string{"the browser is killed", "the runner is killed", "Ctrl-C"} {
			step := rand.New(rand.NewPCG(seed, uint64(i))).IntN(len(steps))
			t.Run(fmt.Sprintf("%s at step %d", fault, step+1), func(t *testing.T) {
				p := newProject(t, counter+"-- a.yaml --\n"+served+"- "+strings.Join(steps, "\n- ")+"\n-- b.yaml --\n"+served+"- launchApp")
				run := p.follow("test --headless --serve . --format junit .")
				var log []event.Event
				for range step + 1 {
					log = append(log, run.until(event.StepStart)...)
				}
				switch fault {
				case "the browser is killed":
					for _, pid := range p.helpers(run.Process.Pid) {
						_ = syscall.Kill(pid, syscall.SIGKILL)
					}
					run.exits(1)
					contains(t, run.said.String(), "a.yaml:", "browser")
					equal(t, verdicts(p.read("report.xml")), []string{"a.yaml ERROR", "b.yaml SUCCESS"})
				case "Ctrl-C":
					_ = run.Process.Signal(os.Interrupt)
					run.exits(130)
					contains(t, p.read("report.xml"), "interrupted", "b.yaml")
				default:
					_ = run.Process.Kill()
					run.exits(-1)
					p.write("cut.jsonl", log)
					contains(t, p.run(1, "report --format html cut.jsonl"), "a.yaml", "Report: report.html")
				}
				p.leavesNothing(fault != "the runner is killed")
			})
		}
	}
}

// write ends the log in the middle of a line.
func (p *project) write(name string, log []event.Event) {
	var lines []byte
	for _, e := range log {
		line, _ := json.Marshal(e)
		lines = append(append(lines, line...), '\n')
	}
	if err := os.WriteFile(filepath.Join(p.dir, name), append(lines, `{"v":1,"ev`...), 0o644); err != nil {
		p.t.Fatal(err)
	}
}
