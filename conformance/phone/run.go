package phone

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/conformance/maestro"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
)

// Outcome is how a flow went.
type Outcome struct {
	Passed  bool
	Message string
	Actions []Action
	// Commands counts those that passed, and no blocks. Calls counts the round trips to the device.
	Commands, Captures, Calls int
}

// Run is a script as one app plays it.
type Run struct {
	*Script
	App App
}

func isBlock(command string) bool {
	return slices.Contains([]string{"runflow", "retry", "repeat"}, strings.ToLower(command))
}

func (p *phone) finish(o Outcome) Outcome {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.actions {
		p.actions[i].random = p.script.random[i]
	}
	o.Actions, o.Captures, o.Calls = p.actions, p.captures, p.calls
	return o
}

// Ours runs our engine, which writes its files into output.
func (r Run) Ours(output string) Outcome {
	timeouts := engine.Timeouts{Lookup: engine.DefaultTimeout, Optional: engine.DefaultOptionalTimeout}
	return newPhone(r.Script, r.App).runOurs(engine.Options{Timeouts: timeouts, ArtifactDir: output})
}

func (p *phone) runOurs(options engine.Options) (o Outcome) {
	ctx, cancel := context.WithTimeout(context.Background(), p.script.limit())
	defer cancel()
	f, _ := p.script.library.Flow(p.script.Path) // Flows has read it
	options.Library, options.Mode, options.Env = p.script.library, flow.JavaScriptMode, p.script.Env
	options.Observer = func(e event.Event) {
		if e.Kind == event.FlowEnd {
			o.Passed, o.Message = e.Status == event.Passed, fmt.Sprintf("%s:%d: %s", filepath.Base(e.File), e.Line, e.Message)
		} else if e.Kind == event.StepEnd && e.Status == event.Passed && !isBlock(e.Command) {
			o.Commands++
		}
	}
	engine.Run(ctx, p, f, options)
	return p.finish(o)
}

// Both runs both engines, each on phones of its own. They run all at once, as they mostly wait.
func Both(runs []Run, scratch string) (ours, theirs []Outcome, err error) {
	ours = make([]Outcome, len(runs))
	var all sync.WaitGroup
	for i, r := range runs {
		all.Go(func() { ours[i] = r.Ours(filepath.Join(scratch, "ours", fmt.Sprint(i))) })
	}
	theirs, err = inMaestro(runs, scratch)
	all.Wait()
	return ours, theirs, err
}

// RehearseAll rehearses all at once.
func RehearseAll(flows []Flow, traps bool, scratch string) []*Script {
	scripts := make([]*Script, len(flows))
	var all sync.WaitGroup
	for i, f := range flows {
		all.Go(func() { scripts[i] = Rehearse(f, traps, filepath.Join(scratch, "rehearsal", fmt.Sprint(i))) })
	}
	all.Wait()
	return scripts
}

// inMaestro runs Maestro's engine and Android driver, many at a time.
func inMaestro(runs []Run, scratch string) ([]Outcome, error) {
	type question struct {
		maestro.Flow
		Phone   string `json:"phone"`
		LimitMs int64  `json:"limitMs"`
	}
	routes := http.NewServeMux()
	server := httptest.NewServer(routes)
	defer server.Close()
	var phones []*phone
	var questions []question
	for i, r := range runs {
		p, route, output := newPhone(r.Script, r.App), fmt.Sprint("/", i), filepath.Join(scratch, "maestro", fmt.Sprint(i))
		if err := os.MkdirAll(output, 0o755); err != nil {
			return nil, err
		}
		routes.Handle(route, p)
		phones = append(phones, p)
		questions = append(questions, question{maestro.Flow{Path: r.Path, Env: r.Env, Output: output}, server.URL + route, r.limit().Milliseconds()})
	}
	answers, err := maestro.Ask[[]maestro.Result]("phone", [][]question{questions})
	if err != nil {
		return nil, err
	}
	var outcomes []Outcome
	for i, result := range answers[0] {
		o := Outcome{Passed: result.Status == "passed", Message: result.Message}
		for _, step := range result.Steps {
			if step.Status == "passed" && !isBlock(step.Command) {
				o.Commands++
			}
		}
		outcomes = append(outcomes, phones[i].finish(o))
	}
	return outcomes, nil
}
