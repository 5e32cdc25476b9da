// Command counts runs two public suites through our engine and Maestro's, on
// devices that show the same screens, and prints how often each asks its device.
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/conformance/maestro"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

var suites = []struct {
	name  string
	globs []string
}{
	{"pager-view", []string{"callstack+react-native-pager-view/.maestro/tests/*.yaml", "callstack+react-native-pager-view/.maestro/tests/rtl/*.yaml"}},
	{"react-navigation", []string{"react-navigation+react-navigation/example/e2e/maestro/*.yml"}},
}

var env = map[string]string{"APP_ID": "app", "APP_SCHEME": "app://"}

// captureMs is how long a capture takes for Maestro. It polls without sleeping, so its count depends on this.
const captureMs = 100

type tally struct{ flows, commands, captures, calls int }

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: counts CORPUS")
	}
	fmt.Print("| Suite | Flows | Engine | Commands | Captures | Captures a command | Round trips | Round trips a command |\n|---|--:|---|--:|--:|--:|--:|--:|\n")
	for _, suite := range suites {
		var paths []string
		for _, glob := range suite.globs {
			pattern, _ := filepath.Abs(filepath.Join(os.Args[1], "real", glob))
			found, _ := filepath.Glob(pattern)
			paths = append(paths, found...)
		}
		if paths == nil {
			log.Fatalf("%s has no flows of %s", os.Args[1], suite.name)
		}
		ours, theirs := count(paths)
		for i, t := range []tally{ours, theirs} {
			fmt.Printf("| %s | %d | %s | %d | %d | %.2f | %d | %.2f |\n", suite.name, t.flows, []string{"maestro-run", "Maestro " + maestro.Version}[i],
				t.commands, t.captures, float64(t.captures)/float64(t.commands), t.calls, float64(t.calls)/float64(t.commands))
		}
	}
}

type question struct {
	maestro.Flow
	Screens    []map[string]any `json:"screens"`
	Width      int              `json:"width"`
	Height     int              `json:"height"`
	CaptureMs  int              `json:"captureMs"`
	Screenshot []byte           `json:"screenshot"`
}

// count rehearses each flow to learn its screens, then counts both engines on those.
func count(paths []string) (ours, theirs tally) {
	var mu sync.Mutex
	var flows sync.WaitGroup
	var questions []question
	for _, path := range paths {
		flows.Go(func() {
			rehearsal := &phone{}
			run(path, rehearsal, prompter{rehearsal})
			counted := &phone{screens: rehearsal.screens}
			commands, failure := run(path, counted, nil)
			if failure != "" {
				log.Printf("left out, as its screen must change with no input: %s", failure)
				return
			}

			mu.Lock()
			defer mu.Unlock()
			ours = tally{ours.flows + 1, ours.commands + commands, ours.captures + counted.captures, ours.calls + counted.calls}
			q := question{maestro.Flow{Path: path, Env: env}, nil, viewport.Dx(), viewport.Dy(), captureMs, blankPicture()}
			for _, screen := range counted.screens {
				q.Screens = append(q.Screens, maestro.TreeNode(screen))
			}
			questions = append(questions, q)
		})
	}
	flows.Wait()
	results, err := maestro.Ask[[]maestro.Result]("count", [][]question{questions})
	if err != nil {
		log.Fatal(err)
	}
	for i, result := range results[0] {
		if result.Status != "passed" {
			log.Fatalf("%s failed in Maestro: %s", questions[i].Path, result.Message)
		}
		theirs.flows++
		for _, step := range result.Steps {
			if step.Command != "RunFlow" && step.Command != "Retry" && step.Command != "Repeat" && step.Status == "passed" {
				theirs.commands++
			}
		}
		for _, calls := range result.Calls {
			theirs.calls += calls
		}
		theirs.captures += result.Calls["contentDescriptor"]
	}
	return ours, theirs
}

// run returns how many commands ran, not counting blocks.
func run(path string, dev device.Device, hook engine.Stepper) (commands int, failure string) {
	ws := workspace.New(flow.LookupMode)
	f, err := ws.Flow(path)
	if err != nil {
		log.Fatal(err)
	}
	engine.Run(context.Background(), dev, f, engine.Options{
		Library: ws, Mode: flow.LookupMode, Env: env, Stepper: hook, ArtifactDir: os.TempDir(),
		Timeouts: engine.Timeouts{Lookup: engine.DefaultTimeout, Optional: engine.DefaultOptionalTimeout},
		Observer: func(e event.Event) {
			if e.Kind == event.FlowEnd && e.Status != event.Passed {
				failure = fmt.Sprintf("%s:%d: %s", filepath.Base(e.File), e.Line, e.Message)
			} else if e.Kind == event.StepEnd && e.Status == event.Passed && e.Command != "runFlow" && e.Command != "retry" && e.Command != "repeat" {
				commands++
			}
		},
	})
	return commands, failure
}

// prompter puts on the screen whatever the next step seeks.
type prompter struct{ *phone }

func (p prompter) After(*engine.Pause) *engine.Jump { return nil }

func (p prompter) Before(at *engine.Pause) *engine.Jump {
	var sought *flow.Selector
	switch step := at.Steps[at.Index]; a := step.Args.(type) {
	case *flow.Selector:
		if step.Command != flow.AssertNotVisible.Command {
			sought = a
		}
	case *flow.SwipeArgs:
		sought = a.From
	case *flow.ExtendedWaitUntilArgs:
		sought = a.Visible
	case *flow.RunFlowArgs:
		sought = cmp.Or(a.When, &flow.Condition{}).Visible
	}
	if q, err := engine.Query(sought, at.Variables().Evaluator(context.Background())); q != nil && err == nil {
		p.show(q)
	}
	return nil
}
