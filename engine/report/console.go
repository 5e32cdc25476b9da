package report

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"maestro-tools/engine/event"
)

// OptionsFor describes where w leads. With plain set, a terminal is treated as a pipe.
func OptionsFor(w io.Writer, plain bool) (options ConsoleOptions) {
	file, isFile := w.(*os.File)
	if !isFile || plain || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return options
	}
	options.Live = enableEscapes(file)
	options.Colour = options.Live && os.Getenv("NO_COLOR") == ""
	options.Width, _, _ = term.GetSize(int(file.Fd()))
	return options
}

// ConsoleOptions describe where a Console writes.
type ConsoleOptions struct {
	// Live redraws the running steps and the suite's progress below the finished lines.
	Live   bool
	Colour bool
	// Width is the terminal's, in columns. Zero means 80.
	Width int
}

// maxHeldBytes is how much a parallel flow may have to say before it takes a turn.
const maxHeldBytes = 256 << 10

// Console shows a run as it happens; Summary follows it. The oldest running
// flow prints its steps as they end and the others hold theirs back, so
// parallel flows never mix. A live suite prints only what is worth a look.
type Console struct {
	w       io.Writer
	options ConsoleOptions
	palette

	mutex   sync.Mutex // the live area also redraws on a timer
	out     bytes.Buffer
	running []*track // oldest first
	speaker *track   // whose lines were printed last
	live    liveArea
}

// track is a running flow.
type track struct {
	id       int
	start    event.Event
	open     []shownStep // outermost first
	held     strings.Builder
	spoken   bool
	warnings int
}

type shownStep struct {
	id        int
	title     string
	start     time.Time
	announced bool // its title is printed, above its steps or logs
	nests     bool
}

// NewConsole returns a console that writes to w.
func NewConsole(w io.Writer, options ConsoleOptions) *Console {
	options.Width = cmp.Or(max(options.Width, 0), 80)
	return &Console{w: w, options: options, palette: palette(options.Colour)}
}

// Observe shows one event.
func (c *Console) Observe(e event.Event) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	defer c.flush()
	c.live.observe(e)
	at := slices.IndexFunc(c.running, func(t *track) bool { return t.id == e.FlowID })
	switch {
	case e.Kind == event.RunStart || e.Kind == event.RunEnd:
		for _, t := range c.running {
			c.release(t)
		}
		c.running = nil
	case e.Kind == event.FlowStart:
		c.running = append(c.running, &track{id: e.FlowID, start: e})
	case at < 0 && e.Kind == event.Log:
		c.out.WriteString(indent("", c.log(logOf(e))))
	case at < 0:
	case e.Kind == event.FlowEnd:
		c.endFlow(c.running[at], e)
		c.running = slices.Delete(c.running, at, at+1)
	default:
		c.progress(c.running[at], e)
		if t := c.running[at]; t.held.Len() > maxHeldBytes {
			c.release(t)
		}
	}
	if len(c.running) > 0 && !c.brief() {
		c.release(c.running[0])
	}
}

// brief is true where the live area shows the steps, and a flow leaves one line.
func (c *Console) brief() bool { return c.options.Live && c.live.Total > 1 }

func (c *Console) progress(t *track, e event.Event) {
	switch e.Kind {
	case event.StepStart:
		if len(t.open) > 0 {
			c.announce(t)
			t.open[len(t.open)-1].nests = true
		}
		t.open = append(t.open, shownStep{id: e.StepID, title: title(e), start: e.Time})
	case event.Log:
		if e.Level == event.Warning {
			t.warnings++
		}
		c.announce(t)
		c.say(t, c.log(logOf(e)))
	case event.StepEnd:
		s := shownStep{title: title(e), start: e.Time}
		if at := slices.IndexFunc(t.open, func(s shownStep) bool { return s.id == e.StepID }); at >= 0 {
			s, t.open = t.open[at], t.open[:at]
		}
		c.endStep(t, s, e)
	}
}

func title(e event.Event) string { return oneLine(cmp.Or(e.Title, e.Command)) }

// announce prints the title of the innermost running step, so that what follows is seen to be its own.
func (c *Console) announce(t *track) {
	last := len(t.open) - 1
	if last < 0 || t.open[last].announced || c.brief() {
		return
	}
	t.open[last].announced = true
	mark := ">    "
	if c.palette {
		mark = c.paint(faint, "▸")
	}
	t.held.WriteString(indent(margin(last), mark+" "+t.open[last].title))
}

func (c *Console) endStep(t *track, s shownStep, e event.Event) {
	v := verdictOf(e.Status)
	if v == warned {
		t.warnings++
	}
	line := c.mark(v) + " " + s.title + c.paint(faint, " ("+duration(elapsed(e, s.start))+")")
	switch {
	case c.brief() && v != warned, s.nests && (v == passed || v == failed):
		return
	case e.Message == "":
	case v == passed || v == skipped:
		line += c.paint(faint, ": "+oneLine(e.Message))
	default:
		line += "\n" + indent("  ", located(e.Position, e.Message))
	}
	c.say(t, line)
}

func (c *Console) say(t *track, text string) {
	depth := len(t.open)
	if c.brief() {
		depth = 0
	}
	t.held.WriteString(indent(margin(depth), text))
}

func margin(depth int) string { return strings.Repeat("  ", depth+1) }

func (t *track) name() string { return oneLine(cmp.Or(t.start.Name, t.start.File)) }

// release prints what a flow has held back, under its name.
func (c *Console) release(t *track) {
	if t.held.Len() == 0 {
		return
	}
	if c.speaker != t {
		note := whereabouts(&Flow{File: t.start.File, Device: t.start.Device}, true)
		if t.spoken {
			note += ", continued"
		} else if t.start.RetryOf != 0 {
			note += ", again"
		} else if t.start.Repeat != 0 {
			note += ", go " + strconv.Itoa(t.start.Repeat)
		}
		c.out.WriteString(c.paint(bold, t.name()) + c.paint(faint, note) + "\n")
	}
	c.out.WriteString(t.held.String())
	t.held.Reset()
	c.speaker, t.spoken = t, true
}

func (c *Console) endFlow(t *track, e event.Event) {
	v := verdictOf(e.Status)
	if v == passed && t.start.RetryOf != 0 {
		v = flaky
	} else if v == passed && t.warnings > 0 {
		v = warned
	}
	note := " (" + duration(elapsed(e, t.start.Time)) + ")"
	switch {
	case v == skipped && c.brief():
		return // hundreds of them would push the failure out of sight
	case v == skipped:
		note = " (" + oneLine(cmp.Or(e.Message, "it did not run")) + ")"
	case v == failed && e.File != "":
		note += " at " + place(e.Position)
	}
	line := c.mark(v) + " " + t.name() + c.paint(faint, note) + "\n"
	if c.brief() {
		line += t.held.String()
	} else {
		c.release(t)
	}
	c.out.WriteString(line)
	c.speaker = nil
}
