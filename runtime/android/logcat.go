package android

import (
	"cmp"
	"context"
	"strings"

	"maestro-tools/runtime/device"
)

// logMark is where the last reading of the log ended.
type logMark struct {
	since string // the device's time, in whole seconds
	last  string // the last line, which a reading from that second repeats
}

func (s shell) clock(ctx context.Context) (string, error) {
	seconds, err := s.read(ctx, "date", "+%s")
	return seconds + ".000", err
}

// Log reads logcat without clearing it, which would rob other tools.
func (p *phone) Log(ctx context.Context) (string, error) {
	now, err := p.clock(ctx)
	if err != nil {
		return "", err
	}
	// The helper logs each request, and so every key that we type; adbd may log each command.
	output, err := p.read(ctx, "logcat", "-d", "-v", "threadtime", "-T", p.logged.since, "appium:S", "adbd:S", "*:V")
	if err != nil {
		return "", err
	}
	var lines []string
	for line := range strings.SplitSeq(output, "\n") {
		if line == p.logged.last && line != "" {
			lines = nil
		} else if line != "" && !strings.HasPrefix(line, "--------- ") {
			lines = append(lines, line)
		}
	}
	p.logged.since = now
	if len(lines) == 0 {
		return "", nil
	}
	p.logged.last = lines[len(lines)-1]
	return strings.Join(lines, "\n") + "\n", nil
}

// watch is the app that we started, and its last crash before that.
type watch struct {
	app   string
	known crash
}

// crash is one report in the crash log.
type crash struct {
	line   string // the one that names the app; its time and process id tell reports apart
	native bool
	cause  string
}

func (c crash) lacksCause() bool { return c.line != "" && c.cause == "" }

func (c crash) failure(app string) error {
	return device.Crashed("the app %s crashed: %s", app, cmp.Or(c.cause, "see the device log"))
}

func (p *phone) watch(ctx context.Context, app string) error {
	known, err := p.lastCrash(ctx, app)
	if err == nil {
		p.watched = watch{app, known}
	}
	return err
}

func (p *phone) unwatch(app string) {
	if p.watched.app == app {
		p.watched = watch{}
	}
}

// newCrash reports, once, that the app we started has crashed.
func (p *phone) newCrash(ctx context.Context) error {
	app := p.watched.app
	if app == "" {
		return nil
	}
	latest, err := p.lastCrash(ctx, app)
	if err != nil || latest.line == "" || latest.line == p.watched.known.line {
		return err
	}
	p.unwatch(app)
	return latest.failure(app)
}

func (p *phone) lastCrash(ctx context.Context, app string) (crash, error) {
	log, err := p.read(ctx, "logcat", "-d", "-b", "crash", "-v", "threadtime")
	if answered(err) {
		return crash{}, nil // some devices keep no log
	}
	return crash{}.after(log, app), err
}

// after reads on in the log, and returns the last Java or native crash of an app's main process.
func (c crash) after(log, app string) crash {
	for line := range strings.SplitSeq(log, "\n") {
		_, message, _ := strings.Cut(line, ": ")
		switch {
		case strings.HasPrefix(message, "Process: "+app+", PID:"):
			c = crash{line: line}
		case strings.HasSuffix(message, ">>> "+app+" <<<"):
			c = crash{line: line, native: true}
		case c.lacksCause() && (!c.native || strings.HasPrefix(message, "signal ")):
			c.cause = strings.TrimSpace(message)
		}
	}
	return c
}
