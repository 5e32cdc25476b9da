package main

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"time"

	"maestro-tools/conformance/maestro"
)

// sample is one run, from the start of the tool's process to its end.
type sample struct {
	tool     string
	wall     time.Duration
	steps    []maestro.Step
	captures int
	memory
}

// measure lets the tools take turns, and returns each one's run of median wall
// time: ours, Playwright's, and Maestro's if it ran.
func measure(c benchCase, browser string) ([]sample, error) {
	server := httptest.NewServer(http.FileServer(http.Dir(c.app.folder)))
	defer server.Close()
	j := job{c, server.URL, browser}

	tools, rounds := []tool{maestroRun, playwright}, []int{*runs, *runs}
	if *traces {
		tools, rounds = []tool{tracing("off"), tracing("on-failure"), tracing("on")}, append(rounds, *runs)
	} else if c.inMaestro && *maestroRuns > 0 {
		tools, rounds = append(tools, realMaestro), append(rounds, *maestroRuns)
	}
	samples := make([][]sample, len(tools))
	for round := range slices.Max(rounds) {
		for i, t := range tools {
			if round >= rounds[i] {
				continue
			}
			s, err := j.run(t)
			if err != nil {
				return nil, fmt.Errorf("%s on %s: %w", t.name, c.flow, err)
			}
			samples[i] = append(samples[i], s)
		}
	}
	var medians []sample
	for _, list := range samples {
		slices.SortFunc(list, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) })
		medians = append(medians, list[len(list)/2])
	}
	return medians, nil
}

func (j job) run(t tool) (s sample, err error) {
	cmd, err := t.command(j)
	if err != nil {
		return s, err
	}
	var out, diagnostics bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &diagnostics
	start, ended := time.Now(), make(chan error)
	if err := cmd.Start(); err != nil {
		return s, err
	}
	go func() { ended <- cmd.Wait() }()
	for ticks := time.Tick(20 * time.Millisecond); s.wall == 0; {
		select {
		case <-ticks:
			s.observe(cmd.Process.Pid)
		case err = <-ended:
			s.wall = time.Since(start)
		}
	}
	if err != nil {
		_, _ = diagnostics.WriteTo(os.Stderr)
		return s, err
	}
	result, captures, err := t.read(out.Bytes())
	if err == nil && result.Status != "passed" {
		err = fmt.Errorf("the flow failed: %s", result.Message)
	}
	s.tool, s.steps, s.captures = t.name, result.Steps, captures
	return s, err
}
