package runner

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/fake"
)

// BenchmarkSuite goes from discovery to the HTML report, on a device that takes no time.
// Its screen never changes, so the tap must not wait for a response.
func BenchmarkSuite(b *testing.B) {
	for _, flows := range []int{100, 1000} {
		b.Run(fmt.Sprint(flows, " flows"), func(b *testing.B) {
			b.Chdir(b.TempDir())
			_ = os.Mkdir("sub", 0o755)
			_ = os.WriteFile("sub/a.yaml", []byte("appId: a\n---\n- assertVisible: ${ROW}\n- copyTextFrom: B\n"), 0o644)
			for i := range flows {
				_ = os.WriteFile(fmt.Sprintf("%d.yaml", i), []byte("appId: a\nenv: {ROW: A}\n---\n- clearState\n- runFlow: sub/a.yaml\n- tapOn: {text: A, waitToSettleTimeoutMs: 0}\n- assertVisible: B\n"), 0o644)
			}
			request := requestFor(".")
			request.Report.Format, request.Events = "html", "events.jsonl"
			var before, atEnd runtime.MemStats
			weigh := func(into *runtime.MemStats) {
				b.StopTimer()
				runtime.GC()
				runtime.ReadMemStats(into)
				b.StartTimer()
			}
			for b.Loop() {
				dev := fake.New("A", "B")
				r := onFakeDevice(b, dev)
				weigh(&before)
				if status := r.Test(b.Context(), request, Caller{Out: io.Discard, Err: os.Stderr, Observer: func(e event.Event) {
					if e.Kind == event.RunEnd {
						dev.Calls = nil
						weigh(&atEnd)
					}
				}}); status != 0 {
					b.Fatal("the suite failed")
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*flows), "µs/flow")
			b.ReportMetric((float64(atEnd.HeapAlloc)-float64(before.HeapAlloc))/1024/float64(flows), "KB-held/flow")
		})
	}
}
