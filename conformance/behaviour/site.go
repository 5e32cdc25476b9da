package behaviour

import (
	_ "embed"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"maestro-tools/conformance/maestro"
)

const screenSize = "1024x768"

// pageHead starts every page, and gives it note().
//
//go:embed page.html
var pageHead string

// site serves a scenario's files to one run, and keeps what its pages report.
// Whatever is under /slow/ comes a second late for each `slow/` in its path.
type site struct {
	*httptest.Server
	scenario Scenario

	mu    sync.Mutex
	notes []string
	trace []moment
}

func serve(s Scenario) *site {
	served := &site{scenario: s}
	served.Server = httptest.NewServer(served)
	return served
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "note" || name == "moment" {
		text, _ := url.PathUnescape(r.URL.RawQuery)
		s.record(name, text)
		return
	}
	if strings.HasPrefix(name, "slow/") {
		select {
		case <-time.After(time.Duration(strings.Count(name, "slow/")) * time.Second):
		case <-r.Context().Done():
		}
	}
	page, err := fs.ReadFile(s.scenario.files, name)
	if err != nil || path.Ext(name) != ".html" {
		http.ServeFileFS(w, r, s.scenario.files, name)
		return
	}
	w.Header().Set("Content-Type", "text/html")
	_, _ = io.WriteString(w, pageHead+string(page))
}

func (s *site) record(kind, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kind == "note" {
		s.notes = append(s.notes, text)
	} else {
		s.trace = append(s.trace, moment{text, time.Now()})
	}
}

func (s *site) moments() []moment {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.trace)
}

// env holds the flow's variables.
func (s *site) env() map[string]string {
	env := maps.Clone(s.scenario.env)
	env["BASE"] = s.URL
	return env
}

var marks = map[string]string{"passed": "+", "warned": "?", "skipped": "-", "failed": "!"}

// outcome is what is compared: the flow's status, a mark for each step in the
// order in which they ended, and what the pages noted.
func (s *site) outcome(result maestro.Result) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var steps strings.Builder
	for _, step := range result.Steps {
		steps.WriteString(marks[step.Status])
	}
	return fmt.Sprintf("%s %s %q", result.Status, &steps, s.notes)
}
