package engine

import (
	"time"

	"maestro-tools/engine/event"
)

type metrics struct {
	event.Metrics
	latencies event.Latencies
}

func (m *metrics) summary(startup time.Duration) *event.Metrics {
	summary := m.Metrics
	summary.StartupMs = event.Milliseconds(startup)
	summary.P50Ms, summary.P95Ms = m.latencies.Percentile(50), m.latencies.Percentile(95)
	return &summary
}
