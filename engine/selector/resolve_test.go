package selector

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
)

func TestTextAndID(t *testing.T) {
	screen := screenOf(device.Android,
		label("text", "Order 12\nshipped", row(0)),
		&node{Type: "hint", Hint: "Email", Bounds: row(40)},
		&node{Type: "label", Label: "Total ($5)", Bounds: row(80)},
		&node{Type: "prefixed", IDs: []string{"com.shop:id/pay"}, Text: "Pay", Bounds: row(120)},
		&node{Type: "bracketed", IDs: []string{"items[0]", "first"}, Bounds: row(160)},
	)
	expect(t, screen, map[*Query]string{
		text("order 12 SHIPPED"): "text", text(`Order \d+\n.*`): "text", text("shipped"): "", text(".*shipped"): "text",
		text("email"): "hint", text("Total ($5)"): "label", text("first"): "",
		id("pay"): "prefixed", id("com.shop:id/PAY"): "prefixed", id("id/pay"): "", id("p.y"): "prefixed",
		id("items[0]"): "bracketed", id("first"): "bracketed",
		{ID: new("pay"), Text: new("Pay")}: "prefixed", {ID: new("pay"), Text: new("Email")}: "",
	})
}

func TestStatesSizesTraitsAndCSS(t *testing.T) {
	on, off := device.True, device.False
	screen := screenOf(device.Web,
		&node{Type: "a", Enabled: on, Checked: off, Selected: on, Bounds: box(0, 0, 100, 102), CSS: []string{".card"}},
		&node{Type: "b", Enabled: off, Checked: on, Focused: on, Bounds: box(0, 200, 104, 100), Text: strings.Repeat("😀", 101)},
		&node{Type: "unknown", Bounds: box(0, 400, 50, 20), Text: strings.Repeat("é", 200)},
	)
	expect(t, screen, map[*Query]string{
		{Enabled: on}: "a", {Enabled: off}: "b", {Checked: on}: "b", {Checked: off}: "a",
		{Selected: on}: "a", {Selected: off}: "", {Focused: on}: "b", {Enabled: on, Checked: on}: "",
		{Width: new(100)}: "a", {Width: new(100), Tolerance: 4}: "a b", {Width: new(100), Tolerance: 3}: "a",
		{Width: new(100), Height: new(100)}: "", {Height: new(20)}: "unknown",
		{Traits: []string{"square"}}: "a", {Traits: []string{"long-text"}}: "b", {Traits: []string{"text"}}: "a b unknown",
		{Traits: []string{"square", "long-text"}}: "", {CSS: new(".card")}: "a", {CSS: new(".other")}: "",
	})
	q := &Query{CSS: new("b"), Below: &Query{CSS: new("a")}, ContainsDescendants: []*Query{{ChildOf: &Query{CSS: new("b")}}}}
	if got := q.CSSQueries(); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the capture is asked for %q", got)
	}
}

func TestTheDeepestMatchOfAllOwnFieldsWins(t *testing.T) {
	screen := screenOf(device.Android, fixture{Type: "outer", Label: "Save", Enabled: device.True, Bounds: row(0)}.holding(
		fixture{Type: "middle", Bounds: row(0)}.holding(label("inner", "Save", row(0))),
	))
	expect(t, screen, map[*Query]string{text("Save"): "inner", {Text: new("Save"), Enabled: device.True}: "outer"})
}

func TestOrderAndIndex(t *testing.T) {
	screen := screenOf(device.Android,
		label("last", "Add", row(300)),
		&node{Type: "inert", Text: "Add", Clickable: device.False, Bounds: box(200, 100, 50, 40)},
		&node{Type: "button", Text: "Add", Clickable: device.True, Bounds: box(0, 200, 50, 40)},
		label("first", "Add", box(0, 100, 50, 40)),
		label("first", "Add", box(0, 100, 50, 40)), // nothing tells it from the one before
		label("away", "Add", row(-100)),
	)
	nth := func(i int) *Query { return &Query{Text: new("Add"), Index: &i} }
	expect(t, screen, map[*Query]string{
		text("Add"): "button inert last first",
		nth(0):      "first", nth(1): "inert", nth(2): "button", nth(3): "last", nth(4): "", nth(-1): "last", nth(-4): "first", nth(-5): "",
	})
}

func basket() *device.Screen {
	line := func(name string, y int) *node {
		return fixture{Type: name, IDs: []string{"line"}, Bounds: row(y)}.holding(
			label(name+"-name", name, box(0, y, 100, 40)),
			fixture{Type: name + "-actions", Bounds: box(300, y, 100, 40)}.holding(label(name+"-remove", "Remove", box(300, y, 90, 40))),
		)
	}
	return screenOf(device.Android, fixture{Type: "list", IDs: []string{"list"}, Bounds: box(0, 0, 400, 400)}.holding(line("Tea", 0), line("Jam", 100), line("Rye", 200)))
}

func TestRelations(t *testing.T) {
	remove := func(q Query) *Query { q.Text = new("Remove"); return &q }
	expect(t, basket(), map[*Query]string{
		remove(Query{Below: text("Tea")}):                                  "Jam-remove Rye-remove",
		remove(Query{Above: text("Rye")}):                                  "Tea-remove Jam-remove", // tree order, not nearest first
		remove(Query{Below: text("Tea"), Above: text("Rye")}):              "Jam-remove",
		remove(Query{Below: text("Jam|Rye")}):                              "Rye-remove",
		remove(Query{Below: remove(Query{Index: new(1)})}):                 "Rye-remove",
		remove(Query{Below: text("Tea"), Index: new(0)}):                   "Jam-remove",
		remove(Query{Below: text("Nothing")}):                              "",
		remove(Query{RightOf: text("Jam")}):                                "Tea-remove Jam-remove Rye-remove", // no alignment is asked for
		remove(Query{LeftOf: text("Jam")}):                                 "",
		{Text: new("Jam"), LeftOf: text("Remove")}:                         "Jam-name",
		{ContainsChild: text("Jam")}:                                       "Jam",
		{ID: new("line"), ContainsChild: text("Remove")}:                   "",
		{ContainsDescendants: []*Query{text("Jam"), text("Remove")}}:       "root list Jam",
		{ID: new("line"), ContainsDescendants: []*Query{id("line")}}:       "",
		{ContainsDescendants: []*Query{{ContainsChild: text("Jam")}}}:      "root list",
		{ContainsDescendants: []*Query{remove(Query{Below: text("Tea")})}}: "",
	})
}

func TestChildOfSearchesTheFirstParentOnly(t *testing.T) {
	jam := &Query{ContainsChild: text("Jam")}
	expect(t, basket(), map[*Query]string{
		{Text: new("Remove"), ChildOf: id("line")}:                                                  "Tea-remove",
		{Text: new("Jam"), ChildOf: id("line")}:                                                     "",
		{Text: new("Remove"), ChildOf: &Query{ID: new("line"), Index: new(2), ChildOf: id("list")}}: "Rye-remove",
		{ID: new("line"), ChildOf: jam}:                                                             "Jam",
		{Text: new("Remove"), ChildOf: jam, Below: text("Tea")}:                                     "", // the anchor is outside
		{Text: new("Rye"), Below: &Query{Text: new("Tea"), ChildOf: jam}}:                           "Rye-name",
		{Text: new("Remove"), ChildOf: id("nothing")}:                                               "",
	})
}

func TestWhatIsVisible(t *testing.T) {
	nodes := func() []*node {
		return []*node{
			label("tenth", "x", box(0, 790, 100, 100)), label("less", "x", box(0, 791, 100, 100)),
			label("covering", "x", box(-5000, -5000, 10000, 10000)), label("point", "x", box(5, 5, 0, 0)), label("line", "x", box(0, 5, 9, 0)),
			fixture{Type: "holder", Text: "x", Bounds: row(900)}.holding(label("held", "y", row(0))),
		}
	}
	expect(t, screenOf(device.Android, nodes()...), map[*Query]string{text("x"): "tenth covering line holder"})
	expect(t, screenOf(device.Web, append(nodes(),
		fixture{Type: "hidden", Text: "x", Hidden: true, Bounds: row(0)}.holding(label("unhidden", "z", row(0))),
		fixture{Scrollable: true, Bounds: row(100)}.holding(label("clipped", "x", row(140))),
	)...), map[*Query]string{text("x"): "tenth covering holder", text("z"): "unhidden"})
	expect(t, &device.Screen{}, map[*Query]string{{}: "", text(".*"): ""})
}

func TestACatastrophicPatternEndsTheLookup(t *testing.T) {
	var nodes []*node
	for i := range 100 {
		nodes = append(nodes, label("", strings.Repeat("a", 80), row(i)))
	}
	_, err := Find(screenOf(device.Android, nodes...), &Query{Below: text(`(?=a)(a|aa|a?)+\1b`)})
	if !strings.Contains(fmt.Sprint(err), "within the limit of 1s") {
		t.Errorf("got %v", err)
	}
}
