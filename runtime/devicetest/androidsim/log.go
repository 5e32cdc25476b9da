package androidsim

import (
	"fmt"
	"slices"

	"maestro-tools/runtime/devicetest/app"
)

// now is the phone's clock, which stands still: all its log falls in one second.
const now = 1700000000

const crashTag = "AndroidRuntime"

type logLine struct{ tag, text string }

func (p *Phone) logf(tag, format string, args ...any) {
	prefix := fmt.Sprintf("11-14 22:13:20.000 %5d %5d I %-8s: ", 1000+len(p.log), 1000, tag)
	p.log = append(p.log, logLine{tag, prefix + fmt.Sprintf(format, args...)})
	if p.follower != nil {
		p.follower <- p.log[len(p.log)-1].text + "\n"
	}
}

// followLog is a logcat that keeps running.
func (p *Phone) followLog([]string) output {
	logcat := newProcess("logcat", func() { p.follower = nil })
	logcat.printed = make(chan string, 1<<16)
	logcat.printed <- "--------- beginning of main\n"
	p.follower = logcat.printed
	return output{process: logcat}
}

// noteCrash writes the report of a crash that is not in the log yet.
func (p *Phone) noteCrash() {
	crashed := p.App.State() == app.Crashed
	if crashed && !p.crashSeen {
		p.logf(crashTag, "FATAL EXCEPTION: main")
		p.logf(crashTag, "Process: %s, PID: %d", p.App.ID(), 1000+len(p.log))
		p.logf(crashTag, "java.lang.IllegalStateException: asked to crash")
		p.logf(crashTag, "\tat %s.Main.crash(Main.java:7)", p.App.ID())
	}
	p.crashSeen = crashed
}

func (p *Phone) readLog(w []string) output {
	if w[0] != fmt.Sprint(now, ".000") {
		return p.refuse("the time %q", w[0])
	}
	return p.printLog("main", func(tag string) bool { return !slices.Contains(w[1:], tag+":S") })
}

func (p *Phone) readCrashes([]string) output {
	return p.printLog("crash", func(tag string) bool { return tag == crashTag })
}

func (p *Phone) printLog(buffer string, shown func(tag string) bool) output {
	out := prints("--------- beginning of %s", buffer)
	for _, line := range p.log {
		if shown(line.tag) {
			out.stdout += line.text + "\n"
		}
	}
	return out
}
