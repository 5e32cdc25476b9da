package runner

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"maestro-tools/engine/devices"
	"maestro-tools/engine/event"
	"maestro-tools/engine/report"
	"maestro-tools/engine/suite"
	"maestro-tools/runtime/device"
)

// flagged gives the places that the flags alone ask for.
func (t *test) flagged() []place { return placesOf(t.Devices.Platform, t.Devices.IDs) }

// askedFor gives the places that the flags and the profile ask of a flow, before any device is looked for.
func (t *test) askedFor(entry suite.Entry) []place {
	choice := t.choiceFor(entry)
	if choice.Platform != "" && devices.IsWeb(choice, entry.Flow) {
		return placesOf(string(device.Web), "")
	}
	return placesOf(choice.Platform, choice.IDs)
}

// placesOn gives a flow's places on a platform. All browsers are one place.
func (t *test) placesOn(platform device.Platform) []place {
	if platform == device.Web {
		return placesOf(string(platform), "")
	}
	return placesOf(string(platform), t.runner.providers.IDs)
}

// markTargets comes before all else that a run does.
func (t *test) markTargets() {
	if t.Step || t.LastFailed {
		return
	}
	for _, target := range t.Targets {
		_ = markUnplanned.set(target.Path, t.flagged())
	}
}

// markFlows fails the plan's flows in advance, wherever they may run. settle takes that back for those that have passed.
func (t *test) markFlows(lanes []*suite.Lane) (settle func(*report.Run)) {
	if t.Step || t.plan == nil {
		return func(*report.Run) {}
	}
	standing, before := map[string]bool{}, map[string][]place{}
	for _, path := range t.plan.Paths() {
		before[path] = markFailed.places(path)
	}
	marked := map[string][]place{}
	for _, entry := range t.plan.Entries {
		path, places := entry.Flow.File.Path, t.placesAmong(lanes, entry)
		// A part of a flow says nothing of a failure in the rest. Nor does a debugger's run, which can jump.
		standing[path] = standing[path] || (entry.Line > 0 || t.Stepper != nil) && slices.ContainsFunc(before[path], within(places))
		marked[path] = places
		_ = markFailed.set(path, places)
	}
	for _, target := range t.Targets {
		markUnplanned.clear(target.Path, within(t.flagged()))
	}
	return func(run *report.Run) {
		passed := map[string][]place{}
		for _, f := range run.Flows {
			path, _ := filepath.Abs(f.File)
			if f.Failed() || f.Status == event.Skipped || t.FailOnFlaky && len(f.Earlier) > 0 {
				standing[path] = true
			} else if f.Device != nil {
				passed[path] = append(passed[path], t.placesOn(device.Platform(f.Device.Platform))...)
			}
		}
		for path, places := range passed {
			if standing[path] {
				continue
			}
			_ = markPassed.set(path, places)
			markFailed.clear(path, func(at place) bool {
				isInAdvance := slices.Contains(marked[path], at) && !slices.Contains(before[path], at)
				return isInAdvance || within(places)(at)
			})
		}
	}
}

// placesAmong gives the places of the lanes that may take a flow. A run that cannot start has none.
func (t *test) placesAmong(lanes []*suite.Lane, entry suite.Entry) (places []place) {
	platforms := map[device.Platform]bool{}
	for _, lane := range lanes {
		if lane.IsWeb() == entry.Web && !platforms[lane.Platform] {
			platforms[lane.Platform], places = true, append(places, t.placesOn(lane.Platform)...)
		}
	}
	if places == nil {
		return t.askedFor(entry)
	}
	return places
}

// keepLastFailed keeps every flow if it cannot tell which have failed, since to run none would pass.
func (t *test) keepLastFailed() {
	if doubt := t.doubtOfMarks(); doubt != nil {
		t.plan.Warn(event.Position{}, "`--last-failed` runs every flow, because %v", doubt)
		return
	}
	t.plan.Entries = slices.DeleteFunc(t.plan.Entries, func(e suite.Entry) bool { return !markFailed.isOn(e.Flow.File.Path, t.askedFor(e)) })
}

func (t *test) doubtOfMarks() error {
	const probe = "." // a folder, so it is no flow
	if err := markFailed.set(probe, t.flagged()); err != nil {
		return fmt.Errorf("failures cannot be recorded: %w", err)
	}
	markFailed.clear(probe, within(t.flagged()))
	for _, target := range t.Targets {
		if markUnplanned.isOn(target.Path, t.flagged()) {
			return fmt.Errorf("the last run of `%s` ended before it had chosen its flows", target.Path)
		}
	}
	hasRun := func(e suite.Entry) bool {
		return markFailed.isOn(e.Flow.File.Path, t.askedFor(e)) || markPassed.isOn(e.Flow.File.Path, t.askedFor(e))
	}
	if len(t.plan.Entries) > 0 && !slices.ContainsFunc(t.plan.Entries, hasRun) {
		return errors.New("none of them is known to have run on this machine, on that platform and device")
	}
	return nil
}
