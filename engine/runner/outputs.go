package runner

import (
	"cmp"
	"os"
	"path/filepath"

	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/report"
	"maestro-tools/engine/session"
)

// Abandon is for a request that is refused as wrong usage. Like a run that is
// killed, it leaves nothing green for a CI server or `--last-failed` to find.
func Abandon(request session.Request) {
	t := &test{Request: request}
	t.markTargets()
	report.Output(t.Report).Withdraw()
	t.withdrawLog()
}

// withdrawOutputs comes before planning, so that a run that is killed at any point
// leaves no green report or log of an earlier one. It is not yet known which files
// the run reads, so it touches only those that are such outputs.
func (t *test) withdrawOutputs() {
	if output := report.Output(t.Report); output.Path() != "" {
		output.Withdraw()
	}
	t.withdrawLog()
}

func (t *test) withdrawLog() {
	if t.Events != "-" && report.IsLog(t.Events) {
		_ = os.Truncate(t.Events, 0) // creating the log says if this mattered
	}
}

// guardInputs refuses to write a report or a log over a file that the run reads, by any name or link.
func (t *test) guardInputs() error {
	outputs := []struct{ flag, path string }{{"output", report.Output(t.Report).Path()}, {"events", t.Events}}
	for _, output := range outputs {
		info, err := os.Stat(output.path)
		if err != nil || output.path == "-" || !info.Mode().IsRegular() || report.IsReport(output.path) || report.IsLog(output.path) {
			continue
		}
		// A script's name may come from a variable, and an error may have hidden the flow that names it.
		isScript := filepath.Ext(output.path) == ".js"
		if isScript || report.IsAmong(output.path, t.inputs()) || info.Size() > 0 && t.isServed(output.path) {
			return report.WouldOverwrite(output.flag, output.path)
		}
	}
	return nil
}

func (t *test) inputs() []string {
	paths := []string{t.Config, t.Devices.Capabilities, t.Devices.App, t.Devices.Browser, workspace.SettingsName}
	paths = append(paths, t.MadeFrom...)
	for _, target := range t.Targets {
		paths = append(paths, target.Path)
	}
	if t.plan == nil {
		return paths
	}
	for _, f := range t.Workspace.Reach(append(t.plan.Flows(), t.plan.Excluded...)...) {
		paths = append(paths, f.File.Path)
		for slot := range f.Refs() {
			paths = append(paths, slot.Ref.Path)
		}
	}
	return append(paths, t.sources()...)
}

// isServed is true of a file that the app may ask for. A report's default name is no such file.
func (t *test) isServed(path string) bool {
	if t.plan == nil || !fileExtension().MatchString(path) || path == (report.Output{Format: t.Report.Format}).Path() {
		return false
	}
	absolute, _ := filepath.Abs(path)
	for _, flow := range t.plan.Paths() {
		folder := cmp.Or(t.Serve, t.Workspace.Settings(flow).Serve)
		root, _ := filepath.Abs(folder)
		if folder != "" && workspace.Within(workspace.RealPath(root), workspace.RealPath(absolute)) {
			return true
		}
	}
	return false
}
