package trace

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPhonesLogIsPlacedWhateverItsZone(t *testing.T) {
	for name, log := range map[string]string{
		"logcat, at +5:45": "01-01 05:44:00.000  1  1 I Old: flow\n01-01 05:45:02.000  1  1 I App: a\n01-01 05:45:07.500  1  1 E App: b\n01-01 05:45:09.000  1  1 I App: c\n",
		"log show, at -8":  "1999-12-31 15:59:00.000 Df Old\n1999-12-31 16:00:02.000 Df App a\n1999-12-31 16:00:07.500 E  App b\n1999-12-31 16:00:09.000 Df App c\n",
		"syslog":           "Dec 31 23:59:00 iPhone Old\r\nJan  1 00:00:02 iPhone App <Notice>: a\r\nJan  1 00:00:07.5 iPhone App <Error>: b\r\nJan  1 00:00:09 iPhone App <Notice>: c\r\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			r := NewRecorder()
			time.Sleep(10 * time.Second)
			r.DeviceLog(strings.Repeat(strings.SplitAfter(log, "\n")[0], 200) + log)
			var got []string
			for _, e := range r.entries[len(r.entries)-3:] {
				got = append(got, fmt.Sprint(e.Text[len(e.Text)-1:], " ", r.since(e.Time), e.Failed))
			}
			if got := strings.Join(got, ", "); got != "a 2000 false, b 7500 true, c 9000 false" || len(r.entries) != minLogLines {
				t.Errorf("%s: %d lines, ending in %s", name, len(r.entries), got)
			}
		})
	}
}
