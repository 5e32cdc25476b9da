package bundle

import (
	"cmp"
	"path/filepath"
	"reflect"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/model"
	"maestro-tools/engine/event"
)

type object = map[string]any

// entry is one run of a step, in commands.json.
type entry struct {
	Command  object   `json:"command"`
	Metadata metadata `json:"metadata"`
}

type metadata struct {
	Status         string `json:"status"`
	Timestamp      int64  `json:"timestamp"`
	Duration       int64  `json:"duration"`
	Error          object `json:"error,omitzero"`
	SequenceNumber int    `json:"sequenceNumber"`
	Depth          int    `json:"depth"`
	// EvaluatedCommand is left out for a step that holds `${...}`, since values are never recorded.
	EvaluatedCommand object     `json:"evaluatedCommand,omitzero"`
	Artifacts        []artifact `json:"artifacts,omitzero"`
}

type artifact struct {
	Type string `json:"type"`
	Path string `json:"path"`
}

// artifactTypes goes by an artifact's folder.
var artifactTypes = map[string]string{
	"takeScreenshot": "TAKE_SCREENSHOT", "startRecording": "START_SCREEN_RECORDING",
	"screenshots": "SCREENSHOT", "screen-hierarchy": "SCREEN_HIERARCHY", "logs": "DEVICE_LOG",
}

// commands lists the steps in the order in which they began.
func (b *Bundle) commands() []*entry {
	entries, byID, known := []*entry{}, map[int]*entry{}, map[event.Position]object{}
	read := map[string]bool{}
	for _, e := range b.events {
		if e.Kind != event.StepStart && e.Kind != event.StepEnd {
			continue
		}
		if !read[e.File] {
			read[e.File] = true
			b.readSteps(e.File, known)
		}
		step := byID[e.StepID]
		if step == nil {
			step = &entry{known[e.Position], metadata{Timestamp: e.Time.UnixMilli(), SequenceNumber: len(entries)}}
			if parent := byID[e.ParentID]; parent != nil {
				step.Metadata.Depth = parent.Metadata.Depth + 1
			}
			if !strings.Contains(e.Source, "${") {
				step.Metadata.EvaluatedCommand = step.Command
			}
			byID[e.StepID], entries = step, append(entries, step)
		}
		b.update(&step.Metadata, e)
	}
	return entries
}

func (b *Bundle) update(m *metadata, e event.Event) {
	m.Status = cmp.Or(statuses[e.Status], "RUNNING")
	if e.DurationMs != nil {
		m.Duration = int64(*e.DurationMs)
	}
	if e.Status == event.Failed || e.Status == event.Warned {
		m.Error = object{"message": e.Message}
	}
	for _, made := range e.Artifacts {
		folder, _ := filepath.Abs(b.Folder)
		path, _ := filepath.Abs(made.Path)
		path, _ = filepath.Rel(folder, path)
		path = filepath.ToSlash(path)
		if first, _, _ := strings.Cut(path, "/"); artifactTypes[first] != "" {
			m.Artifacts = append(m.Artifacts, artifact{artifactTypes[first], path})
		}
	}
}

// readSteps adds the command of each step in a file.
func (b *Bundle) readSteps(file string, into map[event.Position]object) {
	path, _ := filepath.Abs(file)
	f, err := b.library.Flow(path)
	if err != nil {
		return
	}
	for step := range f.AllSteps() {
		line, column := step.Span.LineColumn()
		name, fields := model.Step(f, step)
		into[event.Position{File: file, Line: line, Column: column}] = object{key(name): b.tidy("", fields)}
	}
}

// StepType is the word for a step's command in the names of Maestro's files, such as "assertCondition".
func StepType(step *flow.Step) string {
	name, _ := model.Step(&flow.Flow{}, step)
	return lowerFirst(name)
}

func lowerFirst(name string) string { return strings.ToLower(name[:1]) + name[1:] }

var irregularKeys = map[string]string{
	"TapOnElement": "tapOnElement", "ScrollUntilVisible": "scrollUntilVisible", "CopyTextFrom": "copyTextCommand", "InputRandom": "inputRandomTextCommand",
}

func key(name string) string { return cmp.Or(irregularKeys[name], lowerFirst(name)+"Command") }

// tidy masks secrets, and leaves out what is empty, for which it gives nil.
func (b *Bundle) tidy(name string, value any) any {
	switch value := value.(type) {
	case string:
		return b.secrets.MaskNamed(name, value)
	case object:
		fields := object{}
		for name, member := range value {
			if member := b.tidy(name, member); member != nil {
				fields[name] = member
			}
		}
		if value == nil {
			return nil
		}
		return fields
	case []any:
		if name == "env" || name == "permissions" || name == "launchArguments" {
			return b.tidy("", unpair(value))
		}
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return value
	} else if list.Len() == 0 {
		return nil
	}
	var items []any
	for _, item := range list.Seq2() {
		items = append(items, b.tidy("", item.Interface()))
	}
	return items
}

func unpair(pairs []any) (members object) {
	if len(pairs) > 0 {
		members = object{}
	}
	for _, pair := range pairs {
		name, _ := pair.([]any)[0].(string)
		members[name] = pair.([]any)[1]
	}
	return members
}
