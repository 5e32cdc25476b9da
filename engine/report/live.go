package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"maestro-tools/engine/event"
)

const (
	frameInterval = 100 * time.Millisecond
	// maxLiveFlows keeps the live area lower than a terminal, which could not erase it otherwise.
	maxLiveFlows = 8
	maxBarWidth  = 30
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// liveArea is the state of the lines at the foot of a terminal that are redrawn.
type liveArea struct {
	event.Progress
	active bool
	start  time.Time
	height int // of what is on the screen
	timer  *time.Timer
}

func (l *liveArea) observe(e event.Event) {
	l.Observe(e)
	switch e.Kind {
	case event.RunStart:
		l.active, l.start = true, e.Time
	case event.RunEnd:
		l.active = false
	}
}

// flush writes the finished lines and the live area in one piece, so that nothing flickers.
func (c *Console) flush() {
	text := c.out.String()
	c.out.Reset()
	if c.options.Live {
		if c.live.height > 0 {
			// Row by row: tmux takes erasing down from its top row for a `clear`, and keeps each frame in its history.
			text = "\r\x1b[K" + strings.Repeat("\x1b[A\x1b[K", c.live.height) + text
		}
		lines := c.liveLines(time.Now())
		c.live.height = len(lines)
		if len(lines) > 0 {
			// With wrapping off, a terminal that has been narrowed still shows one row a line.
			text += "\x1b[?7l" + strings.Join(lines, "\n") + "\x1b[?7h\n"
			c.scheduleFrame()
		}
	}
	if text != "" {
		io.WriteString(c.w, text)
	}
}

func (c *Console) scheduleFrame() {
	if c.live.timer == nil {
		c.live.timer = time.AfterFunc(frameInterval, func() {
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.live.timer = nil
			c.flush()
		})
	}
}

func (c *Console) liveLines(now time.Time) (lines []string) {
	if !c.live.active {
		return nil
	}
	spin := c.paint(cyan, string(spinner[int(max(now.Sub(c.live.start), 0)/frameInterval)%len(spinner)]))
	for _, t := range c.running[:min(len(c.running), maxLiveFlows)] {
		lead, text, since := "", t.name(), t.start.Time
		if last := len(t.open) - 1; last >= 0 && c.brief() {
			text, since = text+" › "+t.open[last].title, t.open[last].start
		} else if last >= 0 {
			lead, text, since = margin(min(last, 8)), t.open[last].title, t.open[last].start
		}
		waited := ""
		if now.Sub(since) >= time.Second {
			waited = " " + duration(now.Sub(since))
		}
		room := c.options.Width - len(lead) - len("* ") - len(waited) - 1
		lines = append(lines, lead+spin+" "+clip(text, room)+c.paint(faint, waited))
	}
	if more := len(c.running) - maxLiveFlows; more > 0 {
		lines = append(lines, c.paint(faint, clip(fmt.Sprintf("  and %d more", more), c.options.Width-1)))
	}
	if c.brief() {
		lines = append(lines, c.progressBar(now))
	}
	return lines
}

func (c *Console) progressBar(now time.Time) string {
	l, rendition := &c.live, green
	figures := fmt.Sprintf(" %d/%d", l.Done, l.Total)
	if len(l.Failed) > 0 {
		figures, rendition = fmt.Sprintf("%s, %d failed", figures, len(l.Failed)), red
	}
	if spent := now.Sub(l.start); spent >= time.Second {
		figures += ", " + duration(spent)
	}
	width := min(max(c.options.Width-len(figures)-1, 0), maxBarWidth)
	filled := min(max(width*l.Done/l.Total, 0), width)
	return c.paint(rendition, strings.Repeat("█", filled)) + c.paint(faint, strings.Repeat("░", width-filled)) + clip(figures, c.options.Width-width-1)
}

// clip shortens text to a number of terminal columns.
func clip(text string, columns int) string {
	if uniseg.StringWidth(text) <= columns {
		return text
	}
	var b strings.Builder
	for characters := uniseg.NewGraphemes(text); characters.Next() && characters.Width() < columns; {
		columns -= characters.Width()
		b.WriteString(characters.Str())
	}
	return b.String() + "…"
}
