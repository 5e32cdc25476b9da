package parser

import (
	"fmt"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

// awkward holds a value of every type, and some that sit between types.
var awkward = []string{
	`~`, `""`, `" "`, `true`, `no`, `"true"`, `0`, `-1`, `7`, `010`, `"3"`, `" 3"`, `1_000`, `1.5`, `1e3`, `4294967296`,
	`word`, `"${X}"`, `[]`, `[word]`, `[~]`, `{}`, `{text: word}`, `{key: ~}`,
}

// minimal is what each command needs beside the field under test.
var minimal = map[string][]string{
	"addMedia":           {"files: [photo.png]"},
	"assertScreenshot":   {"path: a"},
	"assertWithAI":       {"assertion: a"},
	"extendedWaitUntil":  {"visible: a"},
	"extractTextWithAI":  {"query: a"},
	"openLink":           {"link: a"},
	"pressKey":           {"key: Enter"},
	"repeat":             {"commands: [back]"},
	"retry":              {"commands: [back]"},
	"runFlow":            {"commands: [back]"},
	"runScript":          {"file: script.js"},
	"scrollUntilVisible": {"element: a"},
	"setAirplaneMode":    {"value: enabled"},
	"setClipboard":       {"text: a"},
	"setLocation":        {"latitude: 1", "longitude: 2"},
	"setOrientation":     {"orientation: PORTRAIT"},
	"setPermissions":     {"permissions: {all: deny}"},
	"startRecording":     {"path: a"},
	"swipe":              {"direction: UP"},
	"takeScreenshot":     {"path: a"},
	"travel":             {`points: ["1,2"]`},
}

// Sweep gives every awkward value to every command and to each of its fields,
// and to the fields of a condition, a header and a config. It is too large for a fixture.
func Sweep() []File {
	var steps []string
	for _, command := range flow.Catalogue() {
		steps = append(steps, command.Name)
		for _, value := range append(variants(command.Shape, minimal[command.Name]...), awkward...) {
			steps = append(steps, command.Name+": "+value)
		}
	}
	for _, value := range variants(flow.Swipe.Shape, "direction: UP", "from: a") {
		steps = append(steps, "swipe: "+value)
	}
	for _, value := range variants(flow.RunFlow.Shape.Field("when").Shape) {
		steps = append(steps, "runFlow: {commands: [back], when: "+value+"}")
	}
	files := stepFlows("sweep", steps)
	for _, value := range variants(flow.HeaderShape(), "appId: app") {
		files = append(files, File{Name: fmt.Sprintf("sweep/header-%d.yaml", len(files)), Text: value + "\n---\n- launchApp\n", Flow: true})
	}
	for _, value := range variants(flow.ConfigShape()) {
		files = append(files, File{Name: fmt.Sprintf("sweep/config-%d/config.yaml", len(files)), Text: value + "\n", Config: true})
	}
	return files
}

func variants(shape *flow.Shape, needed ...string) (maps []string) {
	for _, field := range shape.Fields {
		others := slices.DeleteFunc(slices.Clone(needed), func(pair string) bool { return strings.HasPrefix(pair, field.Name+":") })
		for _, value := range awkward {
			maps = append(maps, "{"+strings.Join(slices.Concat(others, []string{field.Name + ": " + value}), ", ")+"}")
		}
	}
	return maps
}
