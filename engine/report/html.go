package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/lazy"
	"maestro-tools/engine/event"
	"maestro-tools/engine/trace"
)

var (
	//go:embed page/report.html
	pageMarkup string
	//go:embed page/report.css
	pageStyle string
	//go:embed page/report.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"text": harmless, "line": oneLine, "place": place, "duration": duration, "count": count,
		"device": deviceName, "element": element, "artifact": artifactName, "next": func(i int) int { return i + 1 },
		"outline": outline, "prose": prose,
	}).Parse(pageMarkup))
})

// page is what the template shows.
type page struct {
	*Run
	Title, Headline string
	Verdicts        []verdictCount
	Devices         []string
	Measures        measures
	// Flows are made one at a time, so that only one flow's pictures are in memory.
	Flows func(yield func(flowView) bool)

	Style      template.CSS
	Script     template.JS
	ScriptHash string
	// Viewer is nil if no flow has a trace.
	Viewer *trace.Viewer
}

type verdictCount struct {
	Verdict verdict
	Count   int
}

// HTML writes the run as one page that needs no other file, and no script to be read.
func HTML(w io.Writer, run *Run) error {
	// A browser hashes the script after it has normalised the line ends.
	script := strings.ReplaceAll(pageScript, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	p := page{
		Run: run, Title: oneLine(cmp.Or(run.Name, "Maestro test report")), Headline: run.headline(),
		Devices: devices(run), Measures: measure(run), Flows: flowViews(run),
		Style: template.CSS(pageStyle), Script: template.JS(script), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for f := range run.attempts() {
		if slices.ContainsFunc(f.Artifacts, func(a event.Artifact) bool { return a.Kind == event.Trace }) {
			p.Viewer = new(trace.Shell())
		}
	}
	for v, n := range run.tally() {
		if n > 0 {
			p.Verdicts = append(p.Verdicts, verdictCount{verdict(v), n})
		}
	}
	buffered := bufio.NewWriter(w)
	return cmp.Or(pageTemplate().Execute(buffered, p), buffered.Flush())
}

var backquoted = lazy.Regexp("`([^`\n]+)`")

// prose shows what a message puts in backquotes as code.
func prose(text string) template.HTML {
	return template.HTML(backquoted().ReplaceAllString(template.HTMLEscapeString(harmless(text)), "<code>$1</code>"))
}

func devices(run *Run) []string {
	var names []string
	for _, f := range run.Flows {
		if name := deviceName(f.Device); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
