package web

import (
	"fmt"
	"testing"
)

// BenchmarkCapture shows that the time for each element does not grow with the page.
func BenchmarkCapture(b *testing.B) {
	for _, elements := range []int{500, 5_000, 50_000} {
		b.Run(fmt.Sprint(elements), func(b *testing.B) {
			f := show(b, fmt.Sprintf(`<ul id=list></ul><script>
				list.innerHTML = Array.from({ length: %d / 4 }, (_, i) => "<li id=row-" + i + "><a href=#>Item " + i + "</a> <span>In stock</span> <button>Add</button>").join("")
				</script>`, elements))
			f.settle()
			for b.Loop() {
				f.screen()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*elements), "µs/element")
		})
	}
}

// BenchmarkTap settles, captures and taps, as the engine does for each tapOn.
func BenchmarkTap(b *testing.B) {
	f := show(b, `<button onclick="count.textContent++">Add</button><p id=count>0`)
	for b.Loop() {
		f.tap("Add")
	}
	f.see(fmt.Sprint(b.N))
}
