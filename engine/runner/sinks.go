package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"maestro-tools/engine/bundle"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/report"
)

// sinks are where a run's events go: the console, the event log, the reports and the caller.
type sinks struct {
	emitter *event.Emitter
	// lockstep keeps the observers level with the run, so that a debugger has shown a step when it stops after it.
	lockstep  bool
	began     time.Time
	console   io.Writer
	collector report.Collector
	log       io.Closer
	logFault  error
	others    []io.Closer
	// logFiles are masked again whenever the run learns of a secret, until stopMasking.
	logFiles    []*mask.Log
	stopMasking func()
}

func (t *test) openSinks(showSteps bool) (*sinks, error) {
	s := &sinks{console: t.Out, began: time.Now(), lockstep: t.Stepper != nil}
	observers := []event.Observer{s.collector.Observe}
	stream := func(next event.Observer) event.Observer {
		if s.lockstep {
			return next // a debugger shows each step's lines when it stops
		}
		return mask.Stream(t.runner.Secrets, next)
	}
	switch t.Events {
	case "":
	case "-":
		s.console, observers = t.Err, append(observers, stream(s.logTo(t.Out)))
	default:
		_ = os.MkdirAll(filepath.Dir(t.Events), 0o755) // Create says if this mattered
		file, err := os.Create(t.Events)
		if err != nil {
			return nil, fmt.Errorf("the event log cannot be written: %w", err)
		}
		s.log = file
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			observers = append(observers, s.logTo(file))
			s.logFiles = append(s.logFiles, mask.NewLog(t.Events, t.runner.Secrets, mask.JSON))
		} else {
			observers = append(observers, stream(s.logTo(file)))
		}
	}
	for _, folder := range t.folders {
		// A log that cannot be written changes no verdict, and the first flow's folder says why.
		if file, err := bundle.OpenLog(folder); err == nil {
			s.others, observers = append(s.others, file), append(observers, stream(bundle.Logger(file)))
			s.logFiles = append(s.logFiles, mask.NewLog(file.Name(), t.runner.Secrets, bundle.MaskLog))
		}
	}
	if t.Observer != nil {
		observers = append(observers, stream(t.Observer))
	}
	if showSteps {
		observers = append(observers, stream(report.NewConsole(s.console, report.OptionsFor(s.console, t.Report.NoColour)).Observe))
	}
	s.emitter = t.runner.Emitter(observers...)
	s.stopMasking = mask.Repeat(func() {
		for _, log := range s.logFiles {
			_ = log.Overwrite() // Finish reports a fault that lasts
		}
	})
	return s, nil
}

// logTo writes each line at once, so that a run that is killed leaves a log.
func (s *sinks) logTo(w io.Writer) event.Observer {
	lines := json.NewEncoder(w)
	lines.SetEscapeHTML(false)
	return func(e event.Event) {
		if s.logFault == nil {
			s.logFault = lines.Encode(e)
		}
	}
}

func (s *sinks) emit(e event.Event) {
	s.emitter.Emit(e)
	if s.lockstep {
		s.emitter.Flush()
	}
}

// end sends runEnd. An event log that was asked for and is not whole fails the run,
// unless its reader chose to leave, as `head` does.
func (s *sinks) end(passed, interrupted bool) *report.Run {
	s.emitter.Flush()
	if s.logFault != nil && !errors.Is(s.logFault, syscall.EPIPE) {
		passed = false
		s.emitter.Emit(event.Event{Kind: event.Log, Level: event.Error, Message: "the event log is not whole: " + s.logFault.Error()})
	}
	end := event.Event{Kind: event.RunEnd, Status: event.Failed, Interrupted: interrupted, DurationMs: new(event.Milliseconds(time.Since(s.began)))}
	if passed {
		end.Status = event.Passed
	}
	s.emitter.Emit(end)
	s.emitter.Close()
	for _, file := range s.others {
		_ = file.Close()
	}
	if s.log != nil {
		_ = s.log.Close() // a log that lacks its runEnd reads as that of a run that was killed
	}
	s.stopMasking()
	for _, log := range s.logFiles {
		if err := log.Finish(); err != nil {
			fmt.Fprintf(s.console, "warning: a log may still show a secret: %v\n", err)
		}
	}
	return s.collector.Run()
}
