package behaviour

import (
	_ "embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"

	"maestro-tools/conformance/maestro"
)

// pageHead starts every page, and gives it note().
//
//go:embed page.html
var pageHead string

// site serves a scenario's pages to one tool, and keeps what they report.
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
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Cache-Control", "no-store")
	switch text, _ := url.PathUnescape(r.URL.RawQuery); path.Base(r.URL.Path) {
	case "note":
		s.notes = append(s.notes, text)
	case "moment":
		s.trace = append(s.trace, moment{text, time.Now()})
	default:
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, pageHead+s.scenario.file(path.Base(r.URL.Path)))
	}
}

func (s *site) env() map[string]string {
	return map[string]string{"BASE": s.URL, "FLAG": "flag", "RAW": "${1 + 1}"}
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
