package trace

import (
	"strings"
	"time"

	"maestro-tools/analysis/lazy"
	"maestro-tools/runtime/device"
)

// The kinds of entry that no driver makes.
const (
	scriptEntry = "script"
	deviceEntry = "device"
)

var (
	// timeOfDay follows the date in logcat, `log show` and syslog alike.
	timeOfDay = lazy.Regexp(`^.{0,12}?\b(\d\d:\d\d:\d\d(?:\.\d+)?)`)
	// errorLevel is logcat's E and F, the same of `log show`, and syslog's words.
	errorLevel = lazy.Regexp(`^.{0,40}?\d [EF] |<(Error|Fault)>`)
)

const (
	// zoneStep is what every time zone is a multiple of.
	zoneStep = 15 * time.Minute
	// minLogLines are kept though they seem to be from before the flow, in case the clocks differ.
	minLogLines = 50
	// maxLogLines leaves room for the other entries.
	maxLogLines = maxEntries * 3 / 4
)

// DeviceLog adds a phone's log, which has just been read. The lines have the
// phone's time of day and no zone, so the last is taken to be from about now.
func (r *Recorder) DeviceLog(log string) {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	lines = lines[max(0, len(lines)-maxLogLines):]
	now := time.Now()
	var last time.Time // the last line's time of day
	at, lastAt := now, now
	entries := make([]device.Entry, len(lines))
	kept := len(lines)
	for i := len(lines) - 1; i >= 0; i-- {
		if clock, stamped := clockOf(lines[i]); stamped {
			if last.IsZero() {
				ago := now.Sub(clock.AddDate(now.Year(), 0, 0))
				last, lastAt = clock, now.Add(-ageOf(ago))
			}
			// A line that seems much later than the last is from before midnight.
			earlier := last.Sub(clock)
			if earlier < -time.Hour {
				earlier += 24 * time.Hour
			}
			at = lastAt.Add(-earlier)
		}
		if at.Before(r.began) && len(lines)-kept >= minLogLines {
			break
		}
		if text := strings.TrimRight(lines[i], "\r"); text != "" {
			kept--
			entries[kept] = device.Entry{Time: at, Kind: deviceEntry, Text: text, Failed: errorLevel().MatchString(text)}
		}
	}
	r.Enter(entries[kept:]...)
}

// ageOf takes the zone out of a difference between two clocks. A line cannot be from the future.
func ageOf(difference time.Duration) time.Duration {
	return max(difference-difference.Round(zoneStep), 0)
}

func clockOf(line string) (time.Time, bool) {
	match := timeOfDay().FindStringSubmatch(line)
	if match == nil {
		return time.Time{}, false
	}
	clock, err := time.Parse(time.TimeOnly, match[1])
	return clock, err == nil
}
