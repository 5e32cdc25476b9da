package report

import (
	"html/template"
	"os"
	"path/filepath"
	"strings"

	"maestro-tools/engine/picture"
	"maestro-tools/engine/trace"
)

const (
	// The budgets keep a report with hundreds of failures small enough to open and to send.
	pictureBudget    = 48 << 20
	traceBudget      = 48 << 20
	maxArtifactBytes = 64 << 20
)

// album embeds pictures and traces until their budgets are spent.
type album struct{ budget, traceBudget int }

// embed returns a picture as a data URL, or else why it cannot.
func (a *album) embed(o *origin, path string) (url template.URL, problem string) {
	if a.budget <= 0 {
		return "", "left out to keep this report small"
	}
	content := o.read(path)
	if content == nil {
		return "", "not found when this report was written"
	}
	data, err := picture.DataURL(content)
	if err != nil {
		return "", "not a picture that can be shown"
	}
	a.budget -= len(data)
	return template.URL(data), ""
}

// embedTrace returns the data of a trace, or else why it cannot.
func (a *album) embedTrace(o *origin, path string) (data template.JS, problem string) {
	if a.traceBudget <= 0 {
		return "", "left out to keep this report small"
	}
	content := trace.Data(o.read(path))
	if content == nil {
		return "", "not found when this report was written"
	}
	a.traceBudget -= len(content)
	return template.JS(content), ""
}

// read returns an artifact, or nil. A log that was downloaded from CI with its
// artifacts has them beside it, under some tail of the path they once had.
func (o *origin) read(path string) []byte {
	var places []string
	if o.logDir != "" {
		parts := strings.Split(strings.ReplaceAll(path, `\`, "/"), "/")
		// A bare name could be another flow's file, so a tail keeps its folder.
		for i := range max(len(parts)-1, 1) {
			places = append(places, filepath.Join(o.logDir, filepath.Join(parts[i:]...)))
		}
	}
	for _, place := range append(places, filepath.Join(o.dir, path), path) {
		if info, err := os.Stat(place); err == nil && info.Mode().IsRegular() && info.Size() <= maxArtifactBytes {
			if content, err := os.ReadFile(place); err == nil {
				return content
			}
		}
	}
	return nil
}
