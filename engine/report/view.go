package report

import (
	"cmp"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"time"

	"maestro-tools/engine/event"
)

// flowView is a flow as the page shows it.
type flowView struct {
	*Flow
	Anchor     string
	Verdict    verdict
	Open       bool
	Deferred   bool // its steps stay unparsed text until it is unfolded
	ShowDevice bool
	FirstLine  string // of the failure
	Bar        bar    // against the slowest flow
	Failure    *evidenceView
	Evidence   evidenceView // of a flow that did not fail
	Trace      *traceView
	PassRate   string
	Steps      []stepView
	Earlier    []flowView
}

type traceView struct {
	Data    template.JS
	Problem string
}

type stepView struct {
	*Step
	Open     bool
	Bar      bar // on the flow's time line
	Evidence evidenceView
	Steps    []stepView
}

// bar is a stretch of a track, in per cent.
type bar struct{ Offset, Length float64 }

type evidenceView struct {
	Outcome
	Source   []sourceLine
	Pictures []pictureView
}

type pictureView struct {
	Caption, Path, Problem string
	URL                    template.URL
	// Frame is nil unless the picture is of the whole screen on which Misses were seen.
	Frame  *event.Bounds
	Misses []event.NearMiss
}

const (
	// maxOpenFailures is how many failures are unfolded at first. More would bury the list.
	maxOpenFailures = 3
	// maxEagerFlows keeps the page quick to load, as steps are most of its elements.
	maxEagerFlows = 50
)

// flowViews yields the flows, the most urgent first.
func flowViews(run *Run) func(yield func(flowView) bool) {
	flows := slices.Clone(run.Flows)
	slices.SortStableFunc(flows, func(a, b *Flow) int {
		return cmp.Or(cmp.Compare(a.verdict(), b.verdict()), cmp.Compare(a.File, b.File))
	})
	var slowest time.Duration
	for _, f := range flows {
		slowest = max(slowest, f.Duration)
	}
	return func(yield func(flowView) bool) {
		pictures, manyDevices := &album{pictureBudget, traceBudget}, run.manyDevices()
		rates := map[string]passRate{}
		for _, rate := range run.passRates() {
			rates[rate.first.File] = rate
		}
		for i, f := range flows {
			view := viewFlow(f, pictures)
			view.Anchor, view.ShowDevice, view.Bar = "flow-"+strconv.Itoa(i+1), manyDevices, bar{0, share(f.Duration, slowest)}
			if rate, repeated := rates[f.File]; repeated {
				view.PassRate = rate.String()
			}
			view.Open, view.Deferred = len(flows) == 1 || f.Failed() && i < maxOpenFailures, i >= maxEagerFlows
			if !yield(view) {
				return
			}
		}
	}
}

// share is a percentage from 0 to 100.
func share[N int | time.Duration](part, whole N) float64 {
	return min(max(100*float64(part)/float64(max(whole, 1)), 0), 100)
}

// viewer makes the views of one flow.
type viewer struct {
	flow     *Flow
	pictures *album
	culprit  *Step
}

func viewFlow(f *Flow, pictures *album) flowView {
	v, view := viewer{flow: f, pictures: pictures}, flowView{Flow: f, Verdict: f.verdict()}
	if f.Failed() {
		fault := f.failure()
		v.culprit, view.Failure = fault.Step, new(v.evidence(fault.Outcome, fault.Step))
		view.FirstLine, _, _ = strings.Cut(harmless(f.Message), "\n")
	} else {
		view.Evidence = v.evidence(f.Outcome, nil)
	}
	for _, a := range f.Artifacts {
		if a.Kind == event.Trace {
			view.Trace = &traceView{}
			view.Trace.Data, view.Trace.Problem = pictures.embedTrace(f.origin, a.Path)
		}
	}
	view.Steps = v.steps(f.Steps)
	for _, earlier := range f.Earlier {
		view.Earlier = append(view.Earlier, viewFlow(earlier, pictures))
	}
	return view
}

func (v viewer) steps(steps []*Step) []stepView {
	views := make([]stepView, len(steps))
	for i, s := range steps {
		outcome := s.Outcome
		outcome.Stack = nil // the nesting shows it
		if s == v.culprit {
			outcome.Artifacts, outcome.NearMisses = nil, nil // they stand above the steps
		} else if last := len(s.Steps) - 1; last >= 0 && s.Steps[last].Message == s.Message {
			outcome.Message = ""
		}
		view := stepView{Step: s, Evidence: v.evidence(outcome, s), Steps: v.steps(s.Steps)}
		view.Bar = bar{share(s.Start.Sub(v.flow.Start), v.flow.Duration), share(s.Duration, v.flow.Duration)}
		view.Open = s != v.culprit && (s.Status == event.Failed || s.Status == event.Warned) ||
			len(s.Logs)+len(view.Evidence.Pictures) > 0 || slices.ContainsFunc(view.Steps, func(inner stepView) bool { return inner.Open })
		views[i] = view
	}
	return views
}

var comparisonCaptions = map[event.ArtifactKind]string{event.Reference: "Expected", event.Screenshot: "Actual", event.Diff: "Difference"}

var pictureOrder = []event.ArtifactKind{event.Reference, event.Screenshot, event.Diff}

func (v viewer) evidence(o Outcome, s *Step) evidenceView {
	view := evidenceView{Outcome: o}
	if s != nil {
		view.Source = s.sourceLines()
	}
	compared := slices.ContainsFunc(o.Artifacts, func(a event.Artifact) bool { return a.Kind == event.Reference || a.Kind == event.Diff })
	for _, kind := range pictureOrder {
		for _, a := range o.Artifacts {
			if a.Kind != kind {
				continue
			}
			picture := pictureView{Caption: "Screenshot", Path: a.Path}
			picture.URL, picture.Problem = v.pictures.embed(v.flow.origin, a.Path)
			if compared {
				picture.Caption = comparisonCaptions[kind]
			} else if len(o.NearMisses) > 0 {
				picture.Frame, picture.Misses = o.Viewport, o.NearMisses
			}
			view.Pictures = append(view.Pictures, picture)
		}
	}
	return view
}

// outline places a near miss on its screenshot. It is nil for one that is out of the picture.
func outline(frame *event.Bounds, box event.Bounds) *struct{ Across, Down bar } {
	across, down := stretch(box.X-frame.X, box.Width, frame.Width), stretch(box.Y-frame.Y, box.Height, frame.Height)
	if across.Length <= 0 || down.Length <= 0 {
		return nil
	}
	return &struct{ Across, Down bar }{across, down}
}

func stretch(start, length, whole int) bar {
	from, to := share(start, whole), share(start+length, whole)
	return bar{from, to - from}
}
