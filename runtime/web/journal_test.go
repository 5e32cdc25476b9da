package web

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheJournalHasAddressesRequestsAndErrors(t *testing.T) {
	f := show(t, `<button onclick="fetch('/gone', {method: 'POST'}).then(() => {
		history.pushState(null, '', '/cart#top'); console.error('no cart'); setTimeout(() => { setTimeout(() => textContent = 'Done'); boom() })
	})">Pay</button>`)
	f.see("Pay")
	f.Entries()
	f.tap("Pay")
	f.see("Done")
	var got []string
	for _, e := range f.Entries() {
		line, _, _ := strings.Cut(strings.ReplaceAll(e.Text, f.url, ""), "\n")
		got = append(got, fmt.Sprintf("%s %s [%s] %t", e.Kind, line, e.Outcome, e.Failed))
	}
	want := []string{
		"address /cart#top [] false", "error no cart [] true", "request POST /gone [404 Not Found] true", "request POST /gone [] false",
		"uncaught ReferenceError: boom is not defined [] true",
	}
	// The network and the page report apart, so their order is open.
	if diff := cmp.Diff(want, slices.Sorted(slices.Values(got))); diff != "" || f.Address() != f.url+"/cart#top" {
		t.Errorf("at %s, the journal has (-want +got):\n%s", f.Address(), diff)
	}
}
