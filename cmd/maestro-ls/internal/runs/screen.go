package runs

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/event/live"
)

// ErrNoScreen says that no device is warm or paused. Nothing here starts one.
var ErrNoScreen = errors.New("no device is warm or paused")

// screenTimeout limits a question about the screen.
const screenTimeout = 10 * time.Second

// pausedDebugger finds one that works in, above or below any of the editor's folders.
func pausedDebugger(ctx context.Context, folders []string) *live.Found {
	for _, found := range live.Find(ctx) {
		near := func(folder string) bool {
			ours, theirs := realPath(folder), realPath(found.Status.Dir)
			return workspace.Within(ours, theirs) || workspace.Within(theirs, ours)
		}
		if found.Status.State == live.Paused && slices.ContainsFunc(folders, near) {
			return &found
		}
	}
	return nil
}

func realPath(folder string) string {
	resolved, _ := filepath.EvalSymlinks(folder)
	return cmp.Or(resolved, folder)
}

// holder returns the runner whose device is at rest: ours, or a debugger's.
func (r *Runner) holder(ctx context.Context, folders []string) (*live.Client, error) {
	if s := r.session(); s != nil {
		if status, _ := s.Status(ctx); status.State == live.Warm {
			return s.Client, nil
		}
	}
	if debugger := pausedDebugger(ctx, folders); debugger != nil {
		return debugger.Client, nil
	}
	return nil, ErrNoScreen
}

// Screen asks the device that is warm, or paused in one of the folders.
func (r *Runner) Screen(ctx context.Context, folders []string, request live.ScreenRequest) (live.Screen, error) {
	ctx, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	client, err := r.holder(ctx, folders)
	if err != nil {
		return live.Screen{}, err
	}
	return client.Screen(ctx, request)
}

// Pick writes a step for the element at a point of that same screen.
func (r *Runner) Pick(ctx context.Context, folders []string, request live.PickRequest) (live.Pick, error) {
	ctx, cancel := context.WithTimeout(ctx, screenTimeout)
	defer cancel()
	client, err := r.holder(ctx, folders)
	if err != nil {
		return live.Pick{}, err
	}
	return client.Pick(ctx, request)
}

// glance is the last list of elements, and the capture that will replace it.
type glance struct {
	elements []live.Element
	// pending is closed when that capture is in; nil if none is under way.
	pending chan struct{}
}

// patience is how long completion gives a fresh capture: less than a typist notices.
const patience = 80 * time.Millisecond

// Elements returns what is on the screen without waiting for the device. If a
// capture is not in at once, it returns the one before and stale is true.
func (r *Runner) Elements(folders []string) (elements []live.Element, stale bool) {
	select {
	case <-r.look(folders):
	case <-time.After(patience):
		stale = true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.screen.elements, stale
}

func (r *Runner) forgetScreen() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.screen = glance{}
}

// look starts a capture unless one is under way, and returns when it will be in.
func (r *Runner) look(folders []string) <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.screen.pending == nil {
		done := make(chan struct{})
		r.screen.pending = done
		go func() {
			defer close(done)
			screen, _ := r.Screen(context.Background(), folders, live.ScreenRequest{Elements: true}) // no screen has no elements
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.screen.pending == done {
				r.screen = glance{elements: screen.Elements}
			}
		}()
	}
	return r.screen.pending
}
