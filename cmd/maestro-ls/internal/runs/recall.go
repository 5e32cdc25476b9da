package runs

import (
	"bytes"
	"context"
	"encoding/json"
	"os/exec"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/engine/session"
)

// maxSightings is how many runs of a file are remembered. A run of one step must not push out that of the flow.
const maxSightings = 16

// sighting is one attempt's screens for the steps of one file.
type sighting struct {
	flow    *flow.Flow
	screens string
	ids     map[*flow.Step]int
}

// Saved names the screen that a step saw in a run.
type Saved struct {
	file  string
	step  int
	after bool // the step's result, for a new step below it
}

// keepArtifacts takes the trace and the screens from a flowEnd. It returns the files whose failures have changed.
func (r *Record) keepArtifacts(end event.Event) (changed []string) {
	for _, artifact := range end.Artifacts {
		if artifact.Kind == event.Screens {
			r.keepScreens(end.FlowID, r.path(artifact.Path))
		}
		for _, f := range r.failures.list {
			if artifact.Kind == event.Trace && f.run == r && f.end.FlowID == end.FlowID {
				f.Trace, changed = r.path(artifact.Path), append(changed, f.at.flow.File.Path)
			}
		}
	}
	return changed
}

func (r *Record) keepScreens(flowID int, screens string) {
	sightings := map[*flow.Flow]map[*flow.Step]int{}
	for key, at := range r.steps {
		if key.flow != flowID || at.step == nil || r.read[at.flow.File.Path] != at.flow {
			continue
		}
		if sightings[at.flow] == nil {
			sightings[at.flow] = map[*flow.Step]int{}
		}
		sightings[at.flow][at.step] = max(sightings[at.flow][at.step], key.step)
	}
	for f, ids := range sightings {
		older := r.failures.sightings[f.File.Path]
		r.failures.sightings[f.File.Path] = append(older[max(0, len(older)-maxSightings+1):], sighting{f, screens, ids})
	}
}

// SeenAt finds the screen that the step at an offset saw when it last ran, though
// it has been edited since. A new step gets that of the step whose place it takes.
func (fs *Failures) SeenAt(now *flow.Flow, offset int) (Saved, bool) {
	step := now.StepOn(now.File.LineAt(offset))
	if step == nil {
		return Saved{}, false
	}
	for _, s := range slices.Backward(fs.sightings[now.File.Path]) {
		list, index, _ := now.Follow(step, s.flow)
		if index < len(list) && s.ids[list[index]] > 0 {
			return Saved{s.screens, s.ids[list[index]], false}, true
		}
		if index == len(list) && index > 0 && s.ids[list[index-1]] > 0 {
			return Saved{s.screens, s.ids[list[index-1]], true}, true
		}
	}
	return Saved{}, false
}

// Recall asks about a saved screen. Matching is the runner's, so it starts one, which opens no device.
func Recall(ctx context.Context, settings Settings, saved Saved, request session.ScreenRequest) (screen session.Screen, err error) {
	program, err := settings.program()
	if err != nil {
		return screen, err
	}
	question, _ := json.Marshal(session.Recall{File: saved.file, StepID: saved.step, After: saved.after, ScreenRequest: request})
	command := exec.CommandContext(ctx, program, "recall")
	command.Stdin = bytes.NewReader(question)
	answer, err := command.Output()
	if err != nil {
		return screen, err
	}
	return screen, json.Unmarshal(answer, &screen)
}
