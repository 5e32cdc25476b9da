package selector

import (
	"fmt"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
)

func TestNearMissesSayWhy(t *testing.T) {
	screen := screenOf(device.Web,
		label("", "Order 12 shipped", row(0)),
		&node{Text: "Pay", IDs: []string{"pay-button"}, Enabled: device.False, Bounds: row(40)},
		label("", "Checkout", row(80)), label("", "Sign in…", row(120)), label("", "Total (2)", row(160)),
		label("", "Imprint", row(2000)),
		&node{Text: "Error", Hidden: true, Bounds: row(200)},
		label("", "Empty", box(0, 0, 0, 0)),
		&node{Text: "hunter22", Hint: "Password", Password: true, Bounds: row(240)},
		&node{Text: "Folded", Bounds: row(280)},
	)
	screen.Root.Children[9].Shown = box(0, 0, 0, 0)
	for q, want := range map[*Query]string{
		text("shipped"):    "Order 12 shipped: matches only part of the text; try `.*shipped.*` [text .*shipped.*]",
		text(`Order \d+`):  "Order 12 shipped: matches only part of the text; try `.*Order \\d+.*` [text .*Order \\d+.*]",
		text("Chekout"):    "Checkout: has a similar text; try `Checkout` [text Checkout]",
		text("Sign in"):    "Sign in…: differs in spaces or punctuation; try `Sign in…` [text Sign in…]",
		text("total (2)"):  "Total (2): has that text, but the selector is read as a pattern; try `Total (2)` [text Total (2)]",
		text("Checkout 2"): "Checkout: has a similar text; try `Checkout` [text Checkout]",
		text("pay-button"): "Pay: has that as its id; try `id: pay-button` [id pay-button]",
		id("Checkout"):     "Checkout: has that as its text; try `text: Checkout` [text Checkout]",
		id("pay_button"):   "Pay: differs in spaces or punctuation; try `pay-button` [id pay-button]",
		text("Imprint"):    "Imprint: is scrolled out of view",
		text("Error"):      "Error: is hidden",
		text("Empty"):      "Empty: has no size",
		text("Folded"):     "Folded: is cut off by an element around it",
		text("hunter2"):    "",
		text("Zebra"):      "",
		text("Checkout"):   "",

		{ID: new("pay-button"), Text: new("Buy now")}: "Pay: has the right id but another text; try `Pay` [text Pay]",
		{Text: new("Pay"), Enabled: device.True}:      "Pay: is disabled",
		{Text: new("Pay"), Checked: device.False}:     "Pay: does not report whether it is checked",
		{Text: new("Pay"), Width: new(10)}:            "Pay: is 400 wide and 40 high",
		{Text: new("Pay"), Index: new(1)}:             "Pay: is index 0 of 1; index 1 is out of range",
		{Text: new("Pay"), Below: text("Checkout")}:   "Pay: is not below `Checkout`",
		{Text: new("Pay"), ChildOf: text("Checkout")}: "Pay: is not inside `Checkout`",
		{Text: new("Pay"), Above: id("zebra")}:        "Pay: matches, but nothing matches `above: { id: zebra }`",
		{Text: new("Password"), Index: new(3)}:        "Password: is index 0 of 1; index 3 is out of range",
	} {
		var lines []string
		for _, miss := range NearMisses(screen, q) {
			lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s: %s [%s %s]", miss.Text, miss.Reason, miss.Field, miss.Value), " [ ]"))
		}
		if got := strings.Join(lines, "\n"); got != want {
			t.Errorf("%v:\n got %s\nwant %s", q, got, want)
		}
	}
}

func TestTheLikeliestNearMissesComeFirst(t *testing.T) {
	var nodes []*node
	for i := range 9 {
		nodes = append(nodes, label("", "Save"+strings.Repeat(" it", 9-i), row(40*i)))
	}
	misses := NearMisses(screenOf(device.Android, append(nodes, label("", "Save", row(900)))...), text("Save"))
	if len(misses) != maxNearMisses || misses[0].Reason != "is scrolled out of view" || misses[1].Text != "Save it" || misses[1].Bounds.Y != 320 {
		t.Errorf("%+v", misses)
	}
}
