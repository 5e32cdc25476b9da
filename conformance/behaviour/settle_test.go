package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestSettleInvariant(t *testing.T) {
	for _, c := range []struct {
		name, trace string // kind, then milliseconds
		timeouts    int
		want        string
	}{
		{"the next input waits", "input 0 moving 10 rest 500 input 520", 0, ""},
		{"the next input overtakes", "input 0 moving 10 input 300 rest 500", 0, "overtook a transition after 290ms"},
		{"one of two transitions is over", "moving 0 moving 10 rest 100 input 200 rest 500", 0, "overtook"},
		{"a later transition has its own budget", "moving 0 rest 100 moving 5000 input 5100", 0, "overtook"},
		{"a transition outlasts the budget", "input 0 moving 10 input 2050", 1, ""},
		{"a wait burns its budget on a page at rest", "input 0 moving 10 rest 100 input 2050", 1, "ran out"},
	} {
		var trace []moment
		for in := strings.NewReader(c.trace); in.Len() > 0; {
			var kind string
			var ms int64
			if _, err := fmt.Fscan(in, &kind, &ms); err != nil {
				t.Fatal(err)
			}
			trace = append(trace, moment{kind, time.UnixMilli(ms)})
		}
		if err := checkSettling(trace, c.timeouts); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
