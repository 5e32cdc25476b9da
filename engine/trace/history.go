package trace

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"maestro-tools/analysis/secret"
)

// FileName is that of a trace in its flow's artifact folder.
const FileName = "trace.html"

// maxWaiting bounds the failed attempts that are held until one passes.
const maxWaiting = 3

// History sets a flow's failed attempts beside one that passed, whichever comes
// first. Its zero value is ready, and it is safe for concurrent use.
type History struct {
	mu     sync.Mutex
	passed *Recorder
	// passedView is made when a failure first needs it.
	passedView *attempt
	waiting    []saved
}

type saved struct {
	*attempt
	path string
}

// Save writes the trace of an attempt that has ended to path, unless that is
// empty. If the attempt passed, it adds itself to the traces of those that failed.
func (h *History) Save(r *Recorder, secrets *secret.Set, path string) (own, others error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r.failed() {
		failed := saved{r.view(secrets), path}
		if h.passed == nil {
			h.waiting = append(h.waiting[max(0, len(h.waiting)-maxWaiting+1):], failed)
			return write(path, document{Attempts: []*attempt{failed.attempt}}), nil
		}
		return h.writeBoth(failed, secrets), nil
	}
	h.passed, h.passedView = r, nil
	for _, failed := range h.waiting {
		others = errors.Join(others, h.writeBoth(failed, secrets))
	}
	h.waiting = nil
	if path != "" {
		own = write(path, document{Attempts: []*attempt{h.viewOfPassed(secrets)}})
	}
	return own, others
}

func (h *History) viewOfPassed(secrets *secret.Set) *attempt {
	if h.passedView == nil {
		h.passedView = h.passed.view(secrets)
	}
	return h.passedView
}

func (h *History) writeBoth(failed saved, secrets *secret.Set) error {
	passed := h.viewOfPassed(secrets)
	return write(failed.path, document{[]*attempt{failed.attempt, passed}, compare(failed.attempt, passed)})
}

func write(path string, d document) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, d.page(), 0o644)
}
