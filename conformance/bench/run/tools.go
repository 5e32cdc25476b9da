package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/ours"
)

// job is one case, served and ready for a tool.
type job struct {
	benchCase
	url, browser string
}

func (j job) question() maestro.Flow {
	return maestro.Flow{
		Path: j.flow, Env: map[string]string{"MAESTRO_SERVE_URL": j.url}, Output: ".cache/bench", ScreenSize: fmt.Sprintf("%dx%d", j.app.width, j.app.height),
	}
}

// tool is one runner: how to start it on a flow, and how to read what it prints.
type tool struct {
	name    string
	command func(j job) (*exec.Cmd, error)
	read    func(out []byte) (result maestro.Result, captures int, err error)
}

var maestroRun = tool{
	"maestro-run",
	func(j job) (*exec.Cmd, error) {
		cmd := ours.Command(j.question())
		cmd.Args = append(cmd.Args, "--browser", j.browser)
		return cmd, nil
	},
	func(out []byte) (maestro.Result, int, error) {
		result, metrics, err := ours.Read(out)
		// A repeat's time is that of its steps, which are listed too.
		result.Steps = slices.DeleteFunc(result.Steps, func(step maestro.Step) bool { return step.Command == "repeat" })
		return result, metrics.HierarchyCaptures, err
	},
}

var realMaestro = tool{
	"Maestro " + maestro.Version,
	func(j job) (*exec.Cmd, error) { return maestro.Command("run", []maestro.Flow{j.question()}) },
	readResult,
}

var playwright = tool{
	"Playwright",
	func(j job) (*exec.Cmd, error) {
		path, _ := filepath.Abs(j.flow)
		parsed, err := workspace.New("").Flow(path)
		if err != nil {
			return nil, err
		}
		argument, err := json.Marshal(map[string]any{
			"browser": j.browser, "app": j.app.name, "url": j.url, "width": j.app.width, "height": j.app.height, "steps": translate(parsed.Steps),
		})
		return exec.Command("node", filepath.Join(here, "playwright.mjs"), string(argument)), err
	},
	readResult,
}

func readResult(out []byte) (result maestro.Result, captures int, err error) {
	err = json.Unmarshal(out, &result)
	return result, result.Calls["contentDescriptor"], err
}

// translate writes steps for playwright.mjs, so that all three tools run the one flow.
func translate(steps []*flow.Step) (list []map[string]string) {
	for _, step := range steps {
		fields := map[string]string{"command": step.Command.Name}
		switch a := step.Args.(type) {
		case *flow.RepeatArgs:
			times, _ := a.Times.Constant()
			for range times {
				list = append(list, translate(a.Commands)...)
			}
			continue
		case *flow.Selector:
			fields["text"], fields["id"] = a.Text.Authored(), a.ID.Authored()
		case *flow.TextArgs:
			fields["text"] = a.Text.Authored()
		}
		list = append(list, fields)
	}
	return list
}
