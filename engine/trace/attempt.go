package trace

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// attempt is a recording as the viewer reads it, masked. Times are in
// milliseconds from the start of the flow.
type attempt struct {
	Name     string        `json:"name"`
	File     string        `json:"file"`
	Device   *event.Device `json:"device"`
	Began    time.Time     `json:"began"`
	Took     float64       `json:"took"`
	Status   event.Status  `json:"status"`
	Message  string        `json:"message,omitzero"`
	Steps    []stepView    `json:"steps"`
	Dropped  int           `json:"dropped,omitzero"` // the number of early steps that are not in Steps
	Entries  []entryView   `json:"entries"`
	Frames   []frameView   `json:"frames"`
	Elements []elementView `json:"elements"`
	Pictures []string      `json:"pictures"`
	// Sources holds the lines of each file.
	Sources map[string][]string `json:"sources"`
}

type stepView struct {
	ID    int `json:"id"`
	Depth int `json:"depth"`
	event.Position
	LastLine   int              `json:"lastLine"`
	Title      string           `json:"title"`
	Hook       string           `json:"hook,omitzero"`
	Status     event.Status     `json:"status"`
	Message    string           `json:"message,omitzero"`
	At         float64          `json:"at"`
	Took       float64          `json:"took"`
	Target     *event.Target    `json:"target,omitzero"`
	NearMisses []event.NearMiss `json:"nearMisses,omitzero"`
	Doings     []doingView      `json:"doings,omitzero"`
	Acts       bool             `json:"acts,omitzero"`
	// These index Frames, or are -1.
	First  int `json:"first"`
	Before int `json:"before"`
	After  int `json:"after"`
}

type doingView struct {
	At        float64       `json:"at"`
	Took      float64       `json:"took,omitzero"`
	WaitedFor string        `json:"waitedFor,omitzero"`
	Verb      string        `json:"verb,omitzero"`
	Object    string        `json:"object,omitzero"`
	Path      []event.Point `json:"path,omitzero"`
}

type entryView struct {
	At float64 `json:"at"`
	// Step is the id of the step that it belongs to, or 0.
	Step int    `json:"step"`
	Kind string `json:"kind"`
	Text string `json:"text"`
	// Outcome and Took are a request's. One without an outcome was never answered.
	Outcome string  `json:"outcome,omitzero"`
	Took    float64 `json:"took,omitzero"`
	Failed  bool    `json:"failed,omitzero"`
}

func (r *Recorder) since(t time.Time) float64 { return event.Milliseconds(t.Sub(r.began)) }

func (r *Recorder) view(secrets *secret.Set) *attempt {
	end := mask.Event(secrets, r.end)
	a := &attempt{
		Name: r.start.Name, File: r.start.File, Device: r.start.Device, Began: r.began, Took: *end.DurationMs,
		Status: end.Status, Message: end.Message, Dropped: r.dropped, Steps: []stepView{},
		Entries: r.entryViews(secrets), Sources: r.sources(secrets),
	}
	places := r.develop(a, secrets)
	place := func(f *frame) int { return places[f] - 1 }
	for _, s := range r.steps {
		e := mask.Event(secrets, s.end)
		if e.Status == event.Skipped {
			e.Title = mask.Untyped(e, r.end.Untyped).Title // as in the source
		}
		v := stepView{
			ID: s.id, Depth: s.depth, Position: e.Position, LastLine: e.Line + strings.Count(strings.TrimRight(s.end.Source, "\n"), "\n"),
			Title: clip(e.Title), Hook: e.Hook, Status: e.Status, Message: clip(e.Message), At: r.since(s.began), Took: *e.DurationMs,
			Target: e.Target, NearMisses: e.NearMisses, Acts: s.acts, First: place(s.first), Before: place(s.before), After: place(s.after),
		}
		if v.Target != nil {
			v.Target.Text = clip(v.Target.Text)
		}
		for _, d := range s.doings {
			v.Doings = append(v.Doings, doingView{
				At: r.since(d.began), Took: event.Milliseconds(d.took), WaitedFor: clip(secrets.Mask(d.waitedFor)),
				Verb: d.Verb, Object: clip(maskTyped(secrets, d.Object)), Path: points(d.Path),
			})
		}
		a.Steps = append(a.Steps, v)
	}
	r.explainSkips(a, secrets)
	a.assignEntries()
	return a
}

// explainSkips gives near misses to the last few steps whose condition found nothing.
func (r *Recorder) explainSkips(a *attempt, secrets *secret.Set) {
	left := 20
	for i, s := range slices.Backward(r.steps) {
		if left > 0 && s.end.Status == event.Skipped && s.missed != nil && s.after != nil && s.after.screen != nil {
			search := selector.Search{Screen: mask.Screen(secrets, s.after.screen), Query: mask.Query(secrets, s.missed)}
			a.Steps[i].NearMisses = search.NearMisses()
			left--
		}
	}
}

// assignEntries gives a script's line to the step that was running. What the app
// says goes to the last step that acted, since its answer outlasts that step.
func (a *attempt) assignEntries() {
	next, running, acted := 0, 0, 0
	var acting *stepView // begun, but perhaps still waiting to act
	for i := range a.Entries {
		e := &a.Entries[i]
		for ; ; next++ {
			if acting != nil && acting.actedAt() <= e.At {
				acted, acting = acting.ID, nil
			}
			if next == len(a.Steps) || a.Steps[next].At > e.At {
				break
			}
			running = a.Steps[next].ID
			if a.Steps[next].Acts {
				acting = &a.Steps[next]
			}
		}
		e.Step = cmp.Or(acted, running)
		if e.Kind == scriptEntry {
			e.Step = running
		}
	}
}

func (s *stepView) actedAt() float64 {
	for _, d := range s.Doings {
		if d.Verb != "" {
			return d.At
		}
	}
	return s.At
}

// maskTyped shows the text where a flow would have it, since a very short secret is masked only there.
func maskTyped(secrets *secret.Set, text string) string {
	const key = "inputText: "
	return strings.TrimPrefix(secrets.Mask(key+text), key)
}

func points(path []image.Point) (list []event.Point) {
	for _, p := range path {
		list = append(list, event.Point(p))
	}
	return list
}

// clip cuts a text that has been masked.
func clip(text string) string {
	const most = 1000
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// entryViews joins the two entries of each request.
func (r *Recorder) entryViews(secrets *secret.Set) []entryView {
	views, waiting := []entryView{}, map[string]int{}
	for _, e := range r.entries {
		if i, sent := waiting[e.Request]; sent && e.Outcome != "" {
			views[i].Outcome, views[i].Failed, views[i].Took = e.Outcome, e.Failed, r.since(e.Time)-views[i].At
			delete(waiting, e.Request)
			continue
		}
		if e.Kind == device.RequestEntry && e.Outcome == "" {
			waiting[e.Request] = len(views)
		}
		views = append(views, entryView{At: r.since(e.Time), Kind: e.Kind, Text: clip(secrets.MaskLog(e.Text)), Outcome: e.Outcome, Failed: e.Failed})
	}
	slices.SortStableFunc(views, func(a, b entryView) int { return cmp.Compare(a.At, b.At) })
	return views
}
