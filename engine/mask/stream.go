package mask

import (
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
)

// Stream guards an observer that cannot take back what it has shown, such as the console.
//
// A value that a step has yet to type may turn out to be a password. A script's line
// that holds one waits until the value is typed, and then comes out masked or whole.
// If the flow ends first, the value is masked. Other events cannot wait without
// holding up all that follow, so they have such a value masked at once.
func Stream(secrets *secret.Set, next event.Observer) event.Observer {
	waiting := map[int][]event.Event{} // by flow
	return func(e event.Event) {
		lines := waiting[e.FlowID]
		if len(lines) == 0 && (len(e.Untyped) == 0 || e.Message == "" && e.Target == nil && e.Properties == nil && !setsValues(e)) {
			next(e)
			return
		}
		untyped := setOf(e.Untyped)
		isLine := e.Kind == event.Log && e.Level == event.Info
		follows := len(lines) > 0 && lines[len(lines)-1].StepID == e.StepID
		if isLine && (follows || untyped.Mask(e.Message) != e.Message) {
			waiting[e.FlowID] = append(lines, e)
			return
		}
		ready := slices.IndexFunc(lines, func(line event.Event) bool { return untyped.Mask(line.Message) != line.Message })
		if ready < 0 || e.Kind == event.FlowEnd {
			ready = len(lines)
		}
		for _, line := range lines[:ready] {
			next(Event(untyped, Event(secrets, line)))
		}
		waiting[e.FlowID] = lines[ready:]
		next(Untyped(e, e.Untyped))
	}
}

// Untyped masks values that may yet turn out to be passwords.
func Untyped(e event.Event, values []string) event.Event {
	untyped := setOf(values)
	for _, word := range strings.Fields(e.Source) {
		if path := strings.Trim(word, `"',{}`); slices.Contains([]string{".yaml", ".yml", ".js"}, filepath.Ext(path)) {
			untyped.KeepPath(path)
		}
	}
	masked := Event(untyped, e)
	if !setsValues(e) {
		masked.Title, masked.Source = e.Title, e.Source
	}
	return masked
}

func setOf(values []string) *secret.Set {
	set := secret.NewSet()
	for _, value := range values {
		set.Add(value)
	}
	return set
}

// setsValues is true of a step that may spell out a variable's value. In any other, a match is chance.
func setsValues(e event.Event) bool {
	return e.Command == "setClipboard" || strings.Contains(e.Source, "env:")
}
