package selector

import (
	"fmt"
	"image"
	"testing"

	"maestro-tools/runtime/device"
)

// table has rows of five nodes, all in sight.
func table(platform device.Platform, nodes int) *device.Screen {
	var rows []*node
	for i := range nodes / 5 {
		at := func(column int) image.Rectangle { return box(i/800*4+column, i%800, 1, 1) }
		rows = append(rows, fixture{IDs: []string{"row"}, Bounds: at(0)}.holding(
			label("", fmt.Sprint("Item ", i), at(1)), label("", "In stock", at(2)),
			fixture{Role: device.Control, Label: "Add", Bounds: at(3)}.holding(label("", "Add", at(3))),
		))
	}
	return screenOf(platform, fixture{Scrollable: true, Bounds: viewport}.holding(rows...))
}

// workloads are the operations whose cost must follow the screen's size. Each says whether its answer is right.
var workloads = map[string]func(*device.Screen) bool{
	"text":     finds(text("Item 7"), 1),
	"pattern":  finds(text(`Item \d`), 10),
	"position": finds(&Query{Text: new("Add"), Below: text("In stock"), RightOf: id("row"), Index: new(-1)}, 1),
	"content": finds(&Query{ContainsChild: text("Item 7"), ContainsDescendants: []*Query{
		text("Add"), {ContainsChild: text("Add")}, {Text: new("In stock"), Index: new(0)},
	}}, 1),
	"near misses": func(s *device.Screen) bool { return len(NearMisses(s, text("Item"))) == maxNearMisses },
	"scroll area": func(s *device.Screen) bool { _, ok := ScrollArea(s, text("Add"), image.Pt(0, 1), 0); return ok },
	"picker":      func(s *device.Screen) bool { _, q := NewPicker(s).At(image.Pt(3, 400), nil); return q != nil },
}

func finds(q *Query, count int) func(*device.Screen) bool {
	return func(s *device.Screen) bool {
		matches, err := Find(s, q)
		return err == nil && len(matches) == count
	}
}

func TestFiftyThousandNodes(t *testing.T) {
	screen := table(device.IOS, 50_000)
	for name, work := range workloads {
		if !work(screen) {
			t.Errorf("%s gives a wrong answer", name)
		}
	}
}

func BenchmarkScreenSize(b *testing.B) {
	for name, work := range workloads {
		for _, nodes := range []int{5000, 50_000} {
			b.Run(fmt.Sprint(name, "/", nodes), func(b *testing.B) {
				screen := table(device.IOS, nodes)
				for b.Loop() {
					work(screen)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*nodes), "ns/node")
			})
		}
	}
}
