package bundle

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
)

// statuses holds Maestro's words.
var statuses = map[event.Status]string{event.Passed: "COMPLETED", event.Failed: "FAILED", event.Warned: "WARNED", event.Skipped: "SKIPPED"}

// LogName is that of the log in a run's folder, and in a flow's `logs`.
const LogName = "maestro.log"

const runStart, flowStart = "maestro-run ", "Running flow "

// OpenLog opens a folder's maestro.log. It adds to the log of an earlier run.
func OpenLog(folder string) (*os.File, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	return os.OpenFile(filepath.Join(folder, LogName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
}

// Logger writes a line for each event, at once, so that a run that is killed leaves a log.
func Logger(w io.Writer) event.Observer {
	return func(e event.Event) {
		level := "INFO"
		if e.Status == event.Failed || e.Level == event.Error {
			level = "ERROR"
		} else if e.Status == event.Warned || e.Level == event.Warning {
			level = "WARN"
		}
		var subject string
		switch e.Kind {
		case event.RunStart:
			subject = runStart + e.Version
		case event.FlowStart:
			subject = fmt.Sprintf(flowStart+"%s (%s)", e.Name, e.File)
		case event.StepStart, event.StepEnd:
			subject = e.Title + " " + cmp.Or(statuses[e.Status], "RUNNING")
		case event.FlowEnd:
			subject = "Flow " + statuses[e.Status]
		case event.RunEnd:
			subject = "Run " + statuses[e.Status]
		}
		if subject != "" && e.Message != "" {
			subject += ": "
		}
		if e.FlowID != 0 {
			subject = fmt.Sprintf("[flow %d] %s", e.FlowID, subject)
		}
		fmt.Fprintf(w, "%s [%5s] %s\n", e.Time.Local().Format("15:04:05.000"), level, strings.ReplaceAll(subject+e.Message, "\n", "\n\t"))
	}
}

// logEntry matches an entry's stamp, and then its text, which may go on in indented lines.
var logEntry = lazy.Regexp(`(?m)^([\d:.]+ \[[ A-Z]+\] (?:\[flow \d+\] )?)(.*(?:\n\t.*)*)`)

// MaskLog masks the text of a maestro.log.
func MaskLog(secrets *secret.Set, log string) string {
	return logEntry().ReplaceAllStringFunc(log, func(entry string) string {
		parts := logEntry().FindStringSubmatch(entry)
		if strings.HasPrefix(parts[2], flowStart) {
			return entry
		}
		return parts[1] + secrets.Mask(parts[2])
	})
}
