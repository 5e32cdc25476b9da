package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/engine/bundle"
	"maestro-tools/engine/event"
	"maestro-tools/engine/hierarchy"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/selector"
	"maestro-tools/runtime/device"
)

// artifactName turns a name from a flow into a path within the artifact folder.
func (r *run) artifactName(folder string, authored flow.Value[string], extension string) (string, error) {
	name, err := eval(r, authored)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(name) == "" || strings.HasSuffix(name, "/") || !filepath.IsLocal(name) || filepath.Clean(name) == "." {
		return "", fmt.Errorf("%q is not the name of a file inside the run's artifact folder", name)
	}
	return filepath.Join(folder, name+extension), nil
}

// artifactPath makes room for an artifact. Failing to only warns: it says nothing of the app.
func (r *run) artifactPath(name string) (string, bool) {
	path := filepath.Join(r.ArtifactDir, name)
	return path, r.stored(os.MkdirAll(filepath.Dir(path), 0o755))
}

func (r *run) stored(err error) bool {
	if err != nil {
		r.vars.log(event.Warning, fmt.Sprintf("an artifact could not be saved: %v", err))
	}
	return err == nil
}

func (r *run) save(kind event.ArtifactKind, name string, content []byte) (saved bool) {
	path, saved := r.artifactPath(name)
	saved = saved && r.stored(os.WriteFile(path, content, 0o644))
	if saved {
		r.attach(kind, path)
	}
	return saved
}

// attach gives an artifact to the current step, or to the flow.
func (r *run) attach(kind event.ArtifactKind, path string) {
	list := &r.artifacts
	if r.current != nil {
		list = &r.current.artifacts
	}
	path = shownPath(path)
	r.Secrets.KeepPath(path) // the step's message may name it too
	*list = append(*list, event.Artifact{Kind: kind, Path: path})
}

// shownPath starts from the working directory if the file is within it.
func shownPath(path string) string {
	path, _ = filepath.Abs(path)
	if shown := source.DisplayPath(path); !strings.HasPrefix(shown, "../") {
		return shown
	}
	return path
}

// explain adds what helps to understand a step's own failure. Only one that
// ends the flow is worth asking the device for more.
func (r *run) explain(end *event.Event, err error) {
	began := time.Now()
	var shown *device.Screen
	if miss, ok := errors.AsType[*screen.Failure](err); ok && miss.Screen != nil {
		shown = mask.Screen(r.Secrets, miss.Screen)
		search := selector.Search{Screen: shown, Query: mask.Query(r.Secrets, miss.Query), Asserts: isAssertion(r.current.step)}
		for _, passed := range miss.Passed {
			search.Passed = append(search.Passed, mask.Screen(r.Secrets, passed))
		}
		end.NearMisses = search.NearMisses()
		end.Viewport = new(hierarchy.Bounds(shown.Viewport))
	}
	if end.Status == event.Failed && r.endsFlow(err) && !is[*device.LostError](err) && !r.screen.Lost() {
		r.keepEvidence(shown)
		r.flushLogs()
	}
	r.metrics.FailureMs += event.Milliseconds(time.Since(began))
}

func isAssertion(step *flow.Step) bool {
	return step.Command == flow.AssertVisible.Command || step.Command == flow.ExtendedWaitUntil.Command
}

// deviceLogs holds Maestro's names, and one for a browser.
var deviceLogs = map[device.Platform]string{device.Android: "device-logcat.txt", device.IOS: "device-simulator.log", device.Web: "device-console.log"}

// keepEvidence saves what the device will give of a screenshot, the hierarchy and its log.
func (r *run) keepEvidence(screen *device.Screen) {
	ctx, cancel := context.WithTimeout(r.ctx, cleanUpTimeout)
	defer cancel()
	stem := fmt.Sprintf("step-%03d-%s", r.current.id, bundle.StepType(r.current.step))
	var picture []byte
	if !slices.ContainsFunc(r.current.artifacts, func(a event.Artifact) bool { return a.Kind == event.Screenshot }) {
		r.metrics.FailureScreenshots++
		if png, err := r.screen.Lend().Screenshot(ctx); err == nil {
			r.save(event.Screenshot, "screenshots/"+stem+".png", png)
			picture = png
		}
	}
	if screen == nil {
		r.metrics.FailureCaptures++
		if captured, err := r.screen.Lend().Capture(ctx, device.Want{}); err == nil {
			screen = mask.Screen(r.Secrets, captured)
			r.trace.Saw(captured, true)
		}
	}
	if picture != nil {
		r.trace.Pictured(picture)
	}
	if screen != nil {
		r.save(event.Hierarchy, "screen-hierarchy/"+stem+".json", hierarchy.JSON(screen, nil))
	}
	if log, err := r.screen.Lend().Log(ctx); err == nil {
		r.save(event.DeviceLog, "logs/"+deviceLogs[r.screen.Info().Platform], []byte(r.Secrets.MaskLog(log)))
		r.traceLog(log)
	}
}
