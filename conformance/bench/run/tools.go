package main

import (
	"encoding/json"
	"os/exec"
	"path/filepath"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/workspace"
	"maestro-tools/conformance/maestro"
	"maestro-tools/conformance/ours"
)

const width, height = 1280, 900

// tool is one runner: how to start it on a flow, and how to read what it prints.
type tool struct {
	name    string
	command func(f maestro.Flow, browser string) (*exec.Cmd, error)
	read    func(out []byte) (result maestro.Result, captures int, err error)
}

var maestroRun = tool{
	"maestro-run",
	func(f maestro.Flow, browser string) (*exec.Cmd, error) {
		cmd := ours.Command(f)
		cmd.Args = append(cmd.Args, "--browser", browser)
		return cmd, nil
	},
	func(out []byte) (maestro.Result, int, error) {
		result, metrics, err := ours.Read(out)
		return result, metrics.HierarchyCaptures, err
	},
}

var realMaestro = tool{
	"Maestro " + maestro.Version,
	func(f maestro.Flow, _ string) (*exec.Cmd, error) { return maestro.Command("run", []maestro.Flow{f}) },
	readResult,
}

var playwright = tool{
	"Playwright",
	func(f maestro.Flow, browser string) (*exec.Cmd, error) {
		path, _ := filepath.Abs(f.Path)
		parsed, err := workspace.New("").Flow(path)
		if err != nil {
			return nil, err
		}
		job, err := json.Marshal(map[string]any{"browser": browser, "url": f.Env["SHOP"], "width": width, "height": height, "steps": translate(parsed.Steps)})
		return exec.Command("node", filepath.Join(here, "playwright.mjs"), string(job)), err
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
