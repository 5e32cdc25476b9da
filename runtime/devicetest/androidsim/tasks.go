package androidsim

import (
	"time"

	"maestro-tools/runtime/devicetest/app"
)

// taskTimer is how long Android 14 lets the activity of a removed task close
// before it kills the package's processes by name.
const taskTimer = time.Second

// task is the demo app's, from when it is stopped until its activity has closed.
type task struct {
	closes time.Time
	// timer is when the timer on it runs out, if it was removed while it closed.
	timer time.Time
}

func (p *Phone) closing() bool { return time.Now().Before(p.task.closes) }

func (p *Phone) stopApp() {
	if p.App.State() == app.Foreground {
		p.task = task{closes: time.Now().Add(p.options.Closing)}
	}
	p.App.Stop()
}

// removeTask is a part of `pm clear`.
func (p *Phone) removeTask() {
	p.stopApp()
	if p.closing() && p.options.APILevel >= 34 {
		p.task.timer = time.Now().Add(taskTimer)
	}
}

// killsNewProcess reports whether a process that starts now is lost.
func (p *Phone) killsNewProcess() bool {
	if p.lostStarts > 0 {
		p.lostStarts--
		return true
	}
	return p.closing() && time.Now().Before(p.task.timer)
}

// LoseStarts has Android kill the app's next n processes before their first frame.
func (p *Phone) LoseStarts(n int) { p.locked(func() { p.lostStarts = n }) }

func (p *Phone) dumpActivities([]string) output {
	record := "ActivityRecord{de8acd0 u0 " + p.App.ID() + "/" + Activity + " t8}"
	dump := "ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)\n  mLastPausedActivity: " + record + "\n"
	if p.closing() || p.running() {
		dump += "  * Task{6ee242e #8 type=standard A=10209:" + p.App.ID() + " U=0}\n    * Hist  #0: " + record + "\n"
	}
	return output{stdout: dump + "    * Hist  #0: ActivityRecord{1832079 u0 com.android.launcher3/.Launcher t6}\n"}
}

func (p *Phone) running() bool { return p.App.State() >= app.Background }
