package event

import (
	"maps"
	"slices"
	"time"
)

// Latencies counts how many steps took each time. It keeps three digits of a time,
// so that an endless loop does not fill the memory.
type Latencies map[time.Duration]int

// Add counts one step.
func (l *Latencies) Add(d time.Duration) {
	unit := time.Microsecond
	for d >= 1000*unit {
		unit *= 10
	}
	if *l == nil {
		*l = Latencies{}
	}
	(*l)[d.Round(unit)]++
}

// Count is the number of steps.
func (l Latencies) Count() (total int) {
	for _, count := range l {
		total += count
	}
	return total
}

// Percentile is by nearest rank, in milliseconds, so it is always a time that some step took.
func (l Latencies) Percentile(percent int) float64 {
	rank := (l.Count()*percent + 99) / 100
	for _, d := range slices.Sorted(maps.Keys(l)) {
		rank -= l[d]
		if rank <= 0 {
			return Milliseconds(d)
		}
	}
	return 0
}
