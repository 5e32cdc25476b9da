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
	gates := map[int]*gate{} // by flow
	return func(e event.Event) {
		if gates[e.FlowID] == nil {
			gates[e.FlowID] = &gate{secrets: secrets, next: next, untyped: secret.NewSet()}
		}
		gates[e.FlowID].pass(e)
		if e.Kind == event.FlowEnd {
			delete(gates, e.FlowID)
		}
	}
}

// gate is Stream for one flow.
type gate struct {
	secrets *secret.Set
	next    event.Observer
	values  []string
	untyped *secret.Set // of values
	waiting []event.Event
}

func (g *gate) pass(e event.Event) {
	if !slices.Equal(e.Untyped, g.values) {
		g.values, g.untyped = e.Untyped, setOf(e.Untyped)
	}
	mustWait := func(line event.Event) bool { return g.untyped.Mask(line.Message) != line.Message }
	// The lines of one script stay in their order.
	follows := len(g.waiting) > 0 && g.waiting[len(g.waiting)-1].StepID == e.StepID
	if e.Kind == event.Log && e.Level == event.Info && len(g.values) > 0 && (follows || mustWait(e)) {
		g.waiting = append(g.waiting, e)
		return
	}
	for len(g.waiting) > 0 && (e.Kind == event.FlowEnd || !mustWait(g.waiting[0])) {
		g.next(Event(g.untyped, Event(g.secrets, g.waiting[0])))
		g.waiting = g.waiting[1:]
	}
	if len(g.values) > 0 {
		e = withoutValues(g.untyped, e)
	}
	g.next(e)
}

// Untyped masks values that may yet turn out to be passwords.
func Untyped(e event.Event, values []string) event.Event { return withoutValues(setOf(values), e) }

func withoutValues(untyped *secret.Set, e event.Event) event.Event {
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
