// Package ours runs a flow in bin/maestro-run, given the same question as
// Maestro's harness and with the same kind of answer.
package ours

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strconv"

	"maestro-tools/conformance/maestro"
	"maestro-tools/engine/event"
)

// Program is where `make build` puts maestro-run, from the root of the repository.
const Program = "bin/maestro-run"

// Command writes the flow's events to its standard output.
func Command(f maestro.Flow) *exec.Cmd {
	arguments := []string{"test", "--headless", "--screen-size", f.ScreenSize, "--test-output-dir", f.Output, "--events", "-"}
	if f.TimeoutMs > 0 {
		arguments = append(arguments, "--timeout", strconv.Itoa(f.TimeoutMs), "--optional-timeout", strconv.Itoa(f.OptionalTimeoutMs))
	}
	for name, value := range f.Env {
		arguments = append(arguments, "-e", name+"="+value)
	}
	return exec.Command(Program, append(arguments, f.Path)...)
}

// Read sums up the events of one flow. A flow that was refused has failed with no steps.
func Read(events []byte) (result maestro.Result, metrics event.Metrics, err error) {
	result.Status = string(event.Failed)
	for line := range bytes.Lines(events) {
		var e event.Event
		if err := json.Unmarshal(line, &e); err != nil {
			return result, metrics, err
		}
		switch e.Kind {
		case event.StepEnd:
			result.Steps = append(result.Steps, maestro.Step{Command: e.Command, Status: string(e.Status), DurationMs: *e.DurationMs})
		case event.FlowEnd:
			result.Status, result.Message = string(e.Status), e.Message
			if e.Metrics != nil {
				metrics = *e.Metrics
			}
		}
	}
	return result, metrics, nil
}
