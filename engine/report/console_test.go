package report

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rivo/uniseg"

	"maestro-tools/engine/event"
)

func (r *record) console(options ConsoleOptions) string {
	var b strings.Builder
	c := NewConsole(&b, options)
	for _, e := range r.events {
		c.Observe(e)
	}
	return b.String()
}

func summary(run *Run) string {
	var b strings.Builder
	Summary(&b, run, false)
	return b.String()
}

func TestAPipeGetsPlainLines(t *testing.T) {
	equal(t, sample("").console(ConsoleOptions{}), `
Login  login.yaml on Pixel 8
  ok    launchApp (10 ms)
  >     runScript: seed.js
    log: seeded 3 users
  ok    runScript: seed.js (20 ms)
ok    Login (60 ms)
Orders  orders.yaml on Pixel 8
  ok    launchApp (10 ms)
  >     runFlow: sub.yaml
    ok    tapOn: Orders (10 ms)
    FAIL  assertVisible: shipped (10 ms)
      sub.yaml:6:3: nothing matches `+"`shipped`"+`
FAIL  Orders (90 ms) at sub.yaml:6:3
Search  search.yaml on Pixel 8
  FAIL  tapOn: Go (10 ms)
    search.yaml:3:3: nothing matches `+"`Go`"+`
FAIL  Search (30 ms) at search.yaml:3:3
Search  search.yaml on Pixel 8, again
  ok    tapOn: Go (10 ms)
flaky Search (30 ms)
Banner  banner.yaml on Pixel 8
  warn  tapOn: Close (10 ms)
    banner.yaml:3:3: nothing matches `+"`Close`"+`
warn  Banner (30 ms)
skip  Basket (an earlier flow failed)
`)
}

func TestTheSummaryEndsWithTheFailuresInFull(t *testing.T) {
	equal(t, summary(sample("").run()), `

flaky Search  search.yaml, passed on attempt 2
  search.yaml:3:3: nothing matches `+"`Go`"+`

FAIL  Orders  orders.yaml
  sub.yaml:6:3: nothing matches `+"`shipped`"+`
    6 | - assertVisible: shipped
  included from orders.yaml:4:3
  nearest on the screen:
    "Order 12 shipped" matches only part of the text
  screenshot: out/orders/failure.png
  device log: out/orders/device.log

Failed: 1 failed, 3 passed (1 flaky, 1 with warnings), 1 skipped, in 320 ms
`)
}

func TestParallelFlowsDoNotMix(t *testing.T) {
	r := begin(event.Event{Total: 3})
	a, b, c := r.flow("A", event.Event{Device: pixel}), r.flow("B", event.Event{Device: iphone}), r.flow("C", event.Event{})
	a.pass("a1")
	b.pass("b1")
	c.pass("c1")
	b.pass("b2").succeed()
	a.pass("a2").succeed()
	c.pass("c2")
	equal(t, regexp.MustCompile(` \(\d+ ms\)`).ReplaceAllString(r.console(ConsoleOptions{}), ""), `
A  a.yaml on Pixel 8
  ok    a1
B  b.yaml on iPhone 15
  ok    b1
  ok    b2
ok    B
A  a.yaml on Pixel 8, continued
  ok    a2
ok    A
C  c.yaml
  ok    c1
  ok    c2
`)
}

// terminal keeps what a terminal would show.
type terminal struct {
	sync.Mutex
	rows []string
}

var (
	erase   = regexp.MustCompile(`^\r\x1b\[K(\x1b\[A\x1b\[K)+`)
	styling = regexp.MustCompile(`\x1b\[([\d;]+m|\?7[lh])`)
)

func (s *terminal) Write(p []byte) (int, error) {
	s.Lock()
	defer s.Unlock()
	text := string(p)
	erasing := erase.FindString(text)
	s.rows, text = s.rows[:len(s.rows)-strings.Count(erasing, "A")], text[len(erasing):]
	for row := range strings.Lines(styling.ReplaceAllString(text, "")) {
		s.rows = append(s.rows, row)
	}
	return len(p), nil
}

func (s *terminal) String() string {
	s.Lock()
	defer s.Unlock()
	return strings.Join(s.rows, "")
}

// watch plays events on a terminal at their own pace, and returns a function that plays those added since.
func watch(r *record, width int) (screen *terminal, catchUp func()) {
	time.Sleep(time.Until(epoch))
	screen, played := &terminal{}, 0
	c := NewConsole(screen, ConsoleOptions{Live: true, Colour: true, Width: width})
	return screen, func() {
		for ; played < len(r.events); played++ {
			time.Sleep(time.Until(r.events[played].Time))
			c.Observe(r.events[played])
		}
	}
}

func TestALiveSuiteShowsRunningStepsAndLeavesALineAFlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := begin(event.Event{Total: 4})
		screen, catchUp := watch(r, 40)
		r.flow("A", event.Event{}).pass("back").say(event.Warning, "mind").fail("tapOn: Go", event.Event{Message: "no"})
		b, c := r.flow("B", event.Event{}).enter("tapOn: Pay"), r.flow("C", event.Event{}).enter("inputText: "+strings.Repeat("長い", 20))
		catchUp()
		time.Sleep(2 * time.Second)
		equal(t, screen.String(), `
✗ A (60 ms) at a.yaml:4:3
  warning: mind
⠙ B › tapOn: Pay 2.0 s
⠙ C › inputText: 長い長い長い長… 2.0 s
████░░░░░░░░░░░░░░ 1/4, 1 failed, 2.1 s
`)
		b.leave(event.Event{Status: event.Passed}).succeed()
		c.leave(event.Event{Status: event.Passed}).succeed()
		r.flow("A", event.Event{RetryOf: 1}).succeed()
		catchUp()
		contains(t, screen.String(), " 3/4, 2.1 s\n")
		r.end(event.Passed)
		catchUp()
		time.Sleep(time.Second)
		equal(t, screen.String(), "✗ A (60 ms) at a.yaml:4:3\n  warning: mind\n✓ B (50 ms)\n✓ C (50 ms)\n↻ A (10 ms)\n")
	})
}

func TestOneLiveFlowKeepsItsSteps(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := begin(event.Event{Total: 1})
		screen, catchUp := watch(r, 80)
		r.flow("A", event.Event{}).pass("launchApp").enter("runFlow: sub.yaml").enter("tapOn: Pay")
		catchUp()
		equal(t, screen.String(), "A  a.yaml\n  ✓ launchApp (10 ms)\n  ▸ runFlow: sub.yaml\n    ⠋ tapOn: Pay\n")
	})
}

func TestTheLiveAreaFitsTheTerminal(t *testing.T) {
	for _, width := range []int{12, 40, 200} {
		synctest.Test(t, func(t *testing.T) {
			r := begin(event.Event{Total: 50})
			screen, catchUp := watch(r, width)
			for i := range 40 {
				r.flow(fmt.Sprint("Flow", i), event.Event{}).enter("inputText: " + strings.Repeat("👩‍👩‍👧字", 99))
			}
			catchUp()
			rows := strings.Split(screen.String(), "\n")
			for _, row := range rows {
				if uniseg.StringWidth(row) >= width || len(rows) > 12 {
					t.Fatalf("%d rows; this one does not fit %d columns: %q", len(rows), width, row)
				}
			}
		})
	}
}

func TestUsersTextCannotSteerTheTerminal(t *testing.T) {
	r := hostileRun()
	var b strings.Builder
	Metrics(&b, r.run())
	text := r.console(ConsoleOptions{}) + summary(r.run()) + b.String()
	if at := strings.IndexAny(text, "\x1b\x00\r\u009b\u202e\ufffe"); at >= 0 {
		t.Errorf("a control character got through: %q", text[max(at-80, 0):at+1])
	}
	contains(t, text, `\x1b[2J\x00\r\u009b\u202e`)
	if text := "naïve 日本語 👩‍👩‍👧 שלום\u200f"; oneLine(text+"\nb") != text+`\nb` {
		t.Errorf("ordinary text was changed: %q", oneLine(text))
	}
}
