package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"text/tabwriter"

	"maestro-tools/engine/event"
)

// measures are a run's metrics as they are printed.
type measures struct {
	Commands []latency
	Groups   []figureGroup
}

type latency struct {
	Command  string
	Count    int
	P50, P95 string
}

type figureGroup struct {
	Title   string
	Figures []figure
}

type figure struct{ Name, Value string }

// Metrics writes the latency of each command and the work that the run did.
// Start-up, and the work that only a failure causes, stand apart.
func Metrics(w io.Writer, run *Run) {
	m := measure(run)
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	fmt.Fprint(table, "\nCommand\tpassed\tp50\tp95\n")
	for _, l := range m.Commands {
		fmt.Fprintf(table, "  %s\t%d\t%s\t%s\n", l.Command, l.Count, l.P50, l.P95)
	}
	for _, group := range m.Groups {
		fmt.Fprintf(table, "\n%s\n", group.Title)
		for _, f := range group.Figures {
			fmt.Fprintf(table, "  %s\t%s\n", f.Name, f.Value)
		}
	}
	table.Flush()
}

func measure(run *Run) (m measures) {
	var sum event.Metrics
	latencies := map[string]event.Latencies{}
	for f := range run.attempts() {
		for command, counts := range f.latencies {
			if latencies[command] == nil {
				latencies[command] = event.Latencies{}
			}
			for d, count := range counts {
				latencies[command][d] += count
			}
		}
		add(&sum, f.Metrics)
	}
	for _, command := range slices.Sorted(maps.Keys(latencies)) {
		l := latencies[command]
		m.Commands = append(m.Commands, latency{oneLine(command), l.Count(), fmt.Sprintf("%.1f ms", l.Percentile(50)), fmt.Sprintf("%.1f ms", l.Percentile(95))})
	}
	n := strconv.Itoa
	m.Groups = []figureGroup{
		{"Work", []figure{
			{"hierarchy captures", n(sum.HierarchyCaptures)}, {"hierarchy bytes", n(sum.HierarchyBytes)},
			{"screenshots", n(sum.Screenshots)}, {"tap retries", n(sum.TapRetries)},
			{"settles", n(sum.Settles)}, {"settle timeouts", n(sum.SettleTimeouts)},
		}},
		{"Start-up", []figure{{"time", duration(milliseconds(sum.StartupMs))}}},
		{"After failures", []figure{
			{"hierarchy captures", n(sum.FailureCaptures)}, {"screenshots", n(sum.FailureScreenshots)},
			{"time", duration(milliseconds(sum.FailureMs))},
		}},
	}
	return m
}

func add(sum *event.Metrics, m event.Metrics) {
	sum.HierarchyCaptures += m.HierarchyCaptures
	sum.HierarchyBytes += m.HierarchyBytes
	sum.Screenshots += m.Screenshots
	sum.TapRetries += m.TapRetries
	sum.Settles += m.Settles
	sum.SettleTimeouts += m.SettleTimeouts
	sum.StartupMs += m.StartupMs
	sum.FailureCaptures += m.FailureCaptures
	sum.FailureScreenshots += m.FailureScreenshots
	sum.FailureMs += m.FailureMs
}
