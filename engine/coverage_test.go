package engine

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/runtime/devicetest/fake"
)

func TestEveryCommandHasAHandler(t *testing.T) {
	for _, command := range flow.Catalogue() {
		if _, handled := handlers[command]; handled == (command.AI || command.ParseOnly) {
			t.Errorf("`%s`: handled is %v", command.Name, handled)
		}
	}
}

// Each field that takes `${...}` gets, in turn, a name that nobody has set. The
// fields come from the catalogue, so a new one is tried without a change here.
func TestEveryFieldThatTakesAPlaceholderIsEvaluated(t *testing.T) {
	tried := 0
	for _, command := range flow.Catalogue() {
		if command.AI || command.ParseOnly {
			continue
		}
		for _, value := range withUnknown(command.Shape, false) {
			step := completed(command, value)
			tried++
			t.Run(step, func(t *testing.T) {
				mode := with(func(*Options) {})
				if command == flow.EvalScript.Command {
					step, mode = strings.Replace(step, "NOBODY", "NOBODY.x", 1), javaScript
				}
				// Only one command needs a picture; for the rest, leaving it out saves time.
				first, dev := "assertTrue: x", failing(fake.New("x"), "screenshot", errors.New("none"))
				if command == flow.AssertScreenshot.Command {
					first, dev = "takeScreenshot: x", fake.New("x")
				}
				tr := play(t, dev, "- "+first+"\n- "+step+"\n-- x --\n- back", mode)
				if end := tr.end(); !strings.Contains(end.Message, "flow.yaml:4:") {
					t.Errorf("the flow %s: %s", end.Status, end.Message)
				}
			})
		}
	}
	if tried < 200 {
		t.Errorf("only %d fields were tried", tried)
	}
}

// withUnknown lists values of a shape, each with one placeholder in it and the keys that it needs.
// A selector inside a relation is read by the same code as any other, so one field of it is enough.
func withUnknown(shape *flow.Shape, related bool) (values []string) {
	switch {
	case shape.Kind == flow.Object:
		for _, field := range shape.Fields {
			// A label is shown as it was written.
			if field.Name == "label" || field.Ignored != "" || related && field.Name != "text" {
				continue
			}
			for _, value := range withUnknown(field.Shape, shape.Field("childOf") != nil) {
				entries := []string{field.Name + ": " + value}
				for _, other := range shape.Fields {
					if other.Required && other != field {
						entries = append(entries, other.Name+": "+map[flow.Kind]string{flow.Number: "1", flow.Commands: "[back]", flow.Map: "{all: allow}", flow.Text: "x", flow.Object: "x"}[other.Shape.Kind])
					}
				}
				values = append(values, "{"+strings.Join(entries, ", ")+"}")
			}
		}
	case shape.Kind == flow.List || shape.Kind == flow.Map:
		for _, value := range withUnknown(shape.Elem, related) {
			values = append(values, fmt.Sprintf(map[flow.Kind]string{flow.List: "[%s]", flow.Map: "{a: %s}"}[shape.Kind], value))
		}
	case shape.Evaluated:
		values = []string{`"${NOBODY}"`}
	}
	return values
}

// completed adds what a command needs beside its required keys.
func completed(command *flow.Command, value string) string {
	extra := map[string]string{"swipe": "direction: UP", "runFlow": "commands: [back]", "retry": "commands: [back]"}[command.Name]
	if command == flow.ExtendedWaitUntil.Command && strings.HasPrefix(value, "{timeout") {
		extra = "visible: x"
	}
	return command.Name + ": " + strings.Replace(value, "{", "{"+extra+", ", min(len(extra), 1))
}
