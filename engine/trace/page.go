package trace

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"strings"
	"sync"
)

var (
	//go:embed viewer/viewer.html
	markup string
	//go:embed viewer/viewer.css
	style string
	//go:embed viewer/stage.js
	stageScript string
	//go:embed viewer/panels.js
	panelsScript string
	//go:embed viewer/viewer.js
	viewerScript string
)

// document is the data of one page.
type document struct {
	// Attempts has a second if the flow is flaky: one that passed.
	Attempts    []*attempt   `json:"attempts"`
	Differences []difference `json:"differences,omitzero"`
}

// Viewer is a trace's page without its data, which goes between Head and Tail.
type Viewer struct {
	Head, Tail string
	// ScriptHash is for the policy of a page that shows the viewer in a frame.
	ScriptHash string
}

// Shell gives the viewer.
var Shell = sync.OnceValue(func() Viewer {
	// A browser hashes the script after it has normalised the line ends.
	script := strings.ReplaceAll(stageScript+panelsScript+viewerScript, "\r\n", "\n")
	sum := sha256.Sum256([]byte(script))
	hash := base64.StdEncoding.EncodeToString(sum[:])
	page := strings.NewReplacer("{{style}}", style, "{{script}}", script, "{{hash}}", hash).Replace(markup)
	head, tail, _ := strings.Cut(page, "{{data}}")
	return Viewer{head, tail, hash}
})

// page relies on json.Marshal, which leaves no `<` that could end the data's element.
func (d document) page() []byte {
	data, _ := json.Marshal(d)
	return []byte(Shell().Head + string(data) + Shell().Tail)
}

const dataStart, dataEnd = `<script type="application/json" id="trace">`, "</script>"

// WithData returns a trace's page with its JSON edited.
func WithData(page string, edit func(string) string) string {
	head, rest, _ := strings.Cut(page, dataStart)
	data, tail, isTrace := strings.Cut(rest, dataEnd)
	if !isTrace {
		return page
	}
	return head + dataStart + edit(data) + dataEnd + tail
}

// Data takes the JSON out of a trace's page, fit to stand in another. It is nil if the page is no trace.
func Data(page []byte) []byte {
	_, data, _ := bytes.Cut(page, []byte(dataStart))
	data, _, _ = bytes.Cut(data, []byte(dataEnd))
	if !json.Valid(data) {
		return nil
	}
	var escaped bytes.Buffer
	json.HTMLEscape(&escaped, data)
	return escaped.Bytes()
}
