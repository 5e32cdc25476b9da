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

	"maestro-tools/analysis/secret"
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
	// maskAgain rewrites the logs, once they are closed, if the run has learnt of more secrets.
	maskAgain   func() error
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
	logFile := ""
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
			logFile, observers = t.Events, append(observers, s.logTo(file))
		} else {
			observers = append(observers, stream(s.logTo(file)))
		}
	}
	for _, folder := range t.folders {
		// A log that cannot be written changes no verdict, and the first flow's folder says why.
		// It is guarded like a stream, since a run that is killed cannot mask it again.
		if file, err := bundle.OpenLog(folder); err == nil {
			s.others, observers = append(s.others, file), append(observers, stream(bundle.Logger(file)))
		}
	}
	if t.Observer != nil {
		observers = append(observers, stream(t.Observer))
	}
	if showSteps {
		observers = append(observers, stream(report.NewConsole(s.console, report.OptionsFor(s.console, t.Report.NoColour)).Observe))
	}
	s.emitter, s.maskAgain = t.runner.Emitter(observers...), t.masksAgain(logFile)
	s.stopMasking = s.keepMasked(logFile, t.runner.Secrets)
	return s, nil
}

// keepMasked masks the event log again whenever the run learns of a secret.
func (s *sinks) keepMasked(eventLog string, secrets *secret.Set) (stop func()) {
	masked := secrets.Version()
	return mask.Repeat(func() {
		if version := secrets.Version(); version != masked {
			s.emitter.Flush() // events that wait were masked without it
			if mask.EventLog(eventLog, secrets, false) == nil {
				masked = version
			}
		}
	})
}

func (t *test) masksAgain(eventLog string) func() error {
	secrets := t.runner.Secrets
	version := secrets.Version()
	return func() error {
		if secrets.Version() == version {
			return nil
		}
		err := mask.EventLog(eventLog, secrets, true)
		for _, folder := range t.folders {
			err = errors.Join(err, bundle.MaskLog(folder, secrets))
		}
		return err
	}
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
	s.stopMasking()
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
	if err := s.maskAgain(); err != nil {
		fmt.Fprintf(s.console, "warning: a log may still show a secret: %v\n", err)
	}
	return s.collector.Run()
}
