package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"maestro-tools/conformance/maestro"
)

// measured is a case with its samples, in the order that measure gives.
type measured struct {
	benchCase
	samples []sample
}

func (m measured) title() string {
	return fmt.Sprintf("%s, %d steps", m.app.title, len(m.samples[1].steps))
}

func printTimes(all []measured) {
	fmt.Print("| Flow | Tool | Wall time | p50 a command | p95 a command | Captures | Peak memory | Of which private |\n|---|---|--:|--:|--:|--:|--:|--:|\n")
	for _, m := range all {
		for _, s := range m.samples {
			captures := "–"
			if s.captures > 0 {
				captures = fmt.Sprint(s.captures)
			}
			fmt.Printf("| %s | %s | %.2f s | %.0f ms | %.0f ms | %s | %.0f MiB | %.0f MiB |\n",
				m.title(), s.tool, s.wall.Seconds(), percentile(s.steps, 50), percentile(s.steps, 95), captures, s.resident, s.private)
		}
	}
}

func printRatios(all []measured) {
	fmt.Print("\n| Flow | Our time ÷ Playwright's | Maestro's time ÷ ours | Maestro's memory ÷ ours |\n|---|--:|--:|--:|\n")
	for _, m := range all {
		us, upstream := m.samples[0], "– | –"
		if len(m.samples) > 2 {
			upstream = fmt.Sprintf("%.1f× | %.1f×", m.samples[2].wall.Seconds()/us.wall.Seconds(), m.samples[2].resident/us.resident)
		}
		fmt.Printf("| %s | %.2f× | %s |\n", m.title(), us.wall.Seconds()/m.samples[1].wall.Seconds(), upstream)
	}
}

// printSteps shows where the time goes. We pay for an input's effects in the
// step after it, so compare runs of steps, not single ones.
func printSteps(m measured) {
	us, peer := m.samples[0], m.samples[1]
	fmt.Printf("\n| %s | %s | %s |\n|---|--:|--:|\n", m.flow, us.tool, peer.tool)
	usOutside, peerOutside := us.wall.Seconds()*1000, peer.wall.Seconds()*1000
	for i, step := range peer.steps {
		fmt.Printf("| %2d %-20s | %4.0f ms | %4.0f ms |\n", i+1, step.Command, us.steps[i].DurationMs, step.DurationMs)
		usOutside, peerOutside = usOutside-us.steps[i].DurationMs, peerOutside-step.DurationMs
	}
	fmt.Printf("| %-23s | %4.0f ms | %4.0f ms |\n", "Starting and closing", usOutside, peerOutside)
}

// percentile is by nearest rank.
func percentile(steps []maestro.Step, p float64) float64 {
	sorted := slices.SortedFunc(slices.Values(steps), func(a, b maestro.Step) int { return cmp.Compare(a.DurationMs, b.DurationMs) })
	return sorted[int(math.Ceil(p/100*float64(len(sorted))))-1].DurationMs
}
