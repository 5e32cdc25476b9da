// Command run times maestro-run, Maestro and Playwright on the example shop, in
// the same Chromium, and prints Markdown tables. Run it with `make bench-run`.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"maestro-tools/conformance/maestro"
)

const here = "conformance/bench/run"

var (
	runs        = flag.Int("runs", 5, "runs of each flow in maestro-run and in Playwright")
	maestroRuns = flag.Int("maestro-runs", 1, "runs of each flow in Maestro")
)

// sample is one run, from the start of the tool's process to its end.
type sample struct {
	wall     time.Duration
	steps    []maestro.Step
	captures int
	memory
}

type bench struct {
	browser string
	flow    maestro.Flow
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		log.Fatal(err)
	}
	shop := httptest.NewServer(http.FileServer(http.Dir("examples/shop/app")))
	defer shop.Close()
	b := bench{browser, maestro.Flow{Env: map[string]string{"SHOP": shop.URL}, Output: ".cache/bench", ScreenSize: fmt.Sprintf("%dx%d", width, height)}}

	var ratios string
	fmt.Print("| Flow | Tool | Wall time | p50 a command | p95 a command | Captures | Peak memory | Of which private |\n|---|---|--:|--:|--:|--:|--:|--:|\n")
	for _, name := range []string{"short", "long"} {
		tools := []tool{maestroRun, playwright, realMaestro}
		medians := b.measure(name, tools, *runs, *runs, *maestroRuns)
		title := fmt.Sprintf("%d steps", len(medians[0].steps))
		for i, s := range medians {
			captures := "–"
			if s.captures > 0 {
				captures = fmt.Sprint(s.captures)
			}
			fmt.Printf("| %s | %s | %.2f s | %.0f ms | %.0f ms | %s | %.0f MiB | %.0f MiB |\n",
				title, tools[i].name, s.wall.Seconds(), percentile(s.steps, 50), percentile(s.steps, 95), captures, s.resident, s.private)
		}
		if len(medians) == len(tools) {
			us, peer, upstream := medians[0], medians[1], medians[2]
			ratios += fmt.Sprintf("| %s | %.1f× | %.1f× | %.2f× |\n", title,
				upstream.wall.Seconds()/us.wall.Seconds(), upstream.resident/us.resident, us.wall.Seconds()/peer.wall.Seconds())
		}
	}
	fmt.Print("\n| Flow | Maestro's time ÷ ours | Maestro's memory ÷ ours | Our time ÷ Playwright's |\n|---|--:|--:|--:|\n", ratios)

	fmt.Print("\n| 50 taps that each change the page | p50 | p95 |\n|---|--:|--:|\n")
	tools := []tool{maestroRun, playwright}
	for i, s := range b.measure("taps", tools, min(*runs, 3), min(*runs, 3)) {
		taps := slices.DeleteFunc(s.steps, func(step maestro.Step) bool { return step.Command != "tapOn" })
		taps = taps[len(taps)-50:]
		fmt.Printf("| %s | %.0f ms | %.0f ms |\n", tools[i].name, percentile(taps, 50), percentile(taps, 95))
	}
}

// measure lets the tools take turns, and returns each one's run of median wall time.
func (b bench) measure(name string, tools []tool, runs ...int) (medians []sample) {
	b.flow.Path = filepath.Join(here, "flows", name+".yaml")
	samples := make([][]sample, len(tools))
	for round := range slices.Max(runs) {
		for i, t := range tools {
			if round >= runs[i] {
				continue
			}
			s, err := b.run(t)
			if err != nil {
				log.Fatalf("%s on %s: %v", t.name, b.flow.Path, err)
			}
			samples[i] = append(samples[i], s)
		}
	}
	for _, list := range samples {
		if slices.SortFunc(list, func(a, b sample) int { return cmp.Compare(a.wall, b.wall) }); list != nil {
			medians = append(medians, list[len(list)/2])
		}
	}
	return medians
}

func (b bench) run(t tool) (s sample, err error) {
	cmd, err := t.command(b.flow, b.browser)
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
	s.steps, s.captures = result.Steps, captures
	return s, err
}

// percentile is by nearest rank.
func percentile(steps []maestro.Step, p float64) float64 {
	sorted := slices.SortedFunc(slices.Values(steps), func(a, b maestro.Step) int { return cmp.Compare(a.DurationMs, b.DurationMs) })
	return sorted[int(math.Ceil(p/100*float64(len(sorted))))-1].DurationMs
}
