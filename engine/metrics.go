package engine

import (
	"maps"
	"math"
	"slices"
	"time"

	"maestro-tools/engine/event"
)

type metrics struct {
	event.Metrics
	latencies histogram
}

func (m *metrics) summary(startup time.Duration) *event.Metrics {
	summary := m.Metrics
	summary.StartupMs = event.Milliseconds(startup)
	summary.P50Ms, summary.P95Ms = event.Milliseconds(m.latencies.percentile(50)), event.Milliseconds(m.latencies.percentile(95))
	return &summary
}

// histogram keeps three digits of each duration, so a million steps take no more room than a few thousand.
type histogram struct {
	counts map[time.Duration]int
	total  int
}

func (h *histogram) add(d time.Duration) {
	unit := time.Microsecond
	for d >= 1000*unit {
		unit *= 10
	}
	if h.counts == nil {
		h.counts = map[time.Duration]int{}
	}
	h.counts[d.Round(unit)]++
	h.total++
}

// percentile is by nearest rank.
func (h *histogram) percentile(p float64) time.Duration {
	rank := int(math.Ceil(p / 100 * float64(h.total)))
	for _, d := range slices.Sorted(maps.Keys(h.counts)) {
		if rank -= h.counts[d]; rank <= 0 {
			return d
		}
	}
	return 0
}
