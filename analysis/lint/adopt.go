package lint

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// A suite that was written for Maestro needs at most two settings. This file finds
// which, and where they belong, for the quick fixes, the editor's prompt and `init`.

const javaScriptSetting = `expressions = "javascript"`

// Needs is what one settings file lacks.
type Needs struct {
	Path string
	// Settings are the defaults if there is no file yet.
	Settings   *workspace.Settings
	JavaScript bool
	// Outside holds the names that must come from outside, sorted.
	Outside []string
}

// NeedsJavaScript is true for an error that the `javascript` mode clears.
func NeedsJavaScript(d *source.Diagnostic) bool { return d.Code == expressionInLookupMode.Code }

// Needs returns what the settings of some files lack, in order of path.
func (l *Linter) Needs(paths ...string) []*Needs {
	defer l.lock()()
	all := needsByPath{}
	for _, path := range paths {
		p := l.open(path, l.ws.NamedKind(path), l.ws.Settings(path))
		p.alone = true
		if slices.ContainsFunc(p.adjust(p.run(func(r *Rule) bool { return r == expressionInLookupMode })), NeedsJavaScript) {
			p.needJavaScript(all)
		}
		for _, u := range p.unknowns() {
			if u.isOutside() {
				for _, run := range p.runs() {
					needs := all.of(p, run)
					needs.Outside = append(needs.Outside, u.Name)
				}
			}
		}
	}
	return all.sorted()
}

// isOutside is true for a name that nothing suggests to be a mistake.
func (u unknown) isOutside() bool {
	return !strings.Contains(u.Name, ".") && !u.explained() && u.meant == "" && u.advice == "" && !u.fromShell()
}

type needsByPath map[string]*Needs

// of returns the needs of the settings that a run of a flow has, or should have.
func (all needsByPath) of(p *pass, run string) *Needs {
	settings := p.ws.SettingsIn(filepath.Dir(run))
	var path string
	if settings.File != nil {
		path = settings.File.Path
	} else {
		path = filepath.Join(p.suites.Of(run), workspace.SettingsName)
	}
	if all[path] == nil {
		all[path] = &Needs{Path: path, Settings: settings}
	}
	return all[path]
}

func (all needsByPath) sorted() (list []*Needs) {
	for _, path := range slices.Sorted(maps.Keys(all)) {
		slices.Sort(all[path].Outside)
		all[path].Outside = slices.Compact(all[path].Outside)
		list = append(list, all[path])
	}
	return list
}

// runs returns the flows whose settings a run of the file may have. A subflow
// with no settings takes its callers', so it is not among them.
func (p *pass) runs() []string {
	if p.runPaths != nil {
		return p.runPaths
	}
	paths := []string{p.file.Path}
	for _, caller := range p.ws.Above(p.file.Path) {
		paths = append(paths, caller.File.Path)
	}
	p.runPaths = slices.DeleteFunc(paths, func(path string) bool {
		return p.ws.IsNamed(path) && (p.ws.SettingsIn(filepath.Dir(path)).File == nil || path == p.file.Path && p.flow == nil)
	})
	if len(p.runPaths) == 0 { // all are in a cycle
		p.runPaths = []string{p.file.Path}
	}
	return p.runPaths
}

// lookupRun returns a flow that runs the file in lookup mode, or "".
func (p *pass) lookupRun() string {
	if i := slices.IndexFunc(p.runs(), p.isInLookupMode); i >= 0 {
		return p.runs()[i]
	}
	return ""
}

func (p *pass) isInLookupMode(run string) bool {
	return p.ws.SettingsIn(filepath.Dir(run)).Expressions == flow.LookupMode
}

func (p *pass) needJavaScript(all needsByPath) {
	for _, run := range p.runs() {
		if p.isInLookupMode(run) {
			all.of(p, run).JavaScript = true
		}
	}
}

// javaScriptFix switches the mode for every run of the file. It is empty if a flag sets the mode.
func (p *pass) javaScriptFix() (fix source.Fix) {
	if p.ws.OverridesMode() {
		return fix
	}
	all := needsByPath{}
	p.needJavaScript(all)
	return Settle("Allow JavaScript in this suite: set `"+javaScriptSetting+"`", all.sorted())
}

// Settle returns the fix that writes what settings lack. A list of `variables`
// that is there already stays as it is: a name that it lacks may be a mistake.
func Settle(title string, all []*Needs) source.Fix {
	fix := source.Fix{Title: title, Preferred: true}
	for _, needs := range all {
		var lines []string
		file := needs.Settings.File
		if needs.JavaScript && file != nil && needs.Settings.IsSet("expressions") {
			fix.Edits = append(fix.Edits, needs.Settings.Value("expressions").Replace(string(flow.JavaScriptMode)))
		} else if needs.JavaScript {
			lines = append(lines, javaScriptSetting)
		}
		if needs.Outside != nil && needs.Settings.Variables == nil {
			var quoted []string
			for _, name := range needs.Outside {
				quoted = append(quoted, strconv.Quote(name))
			}
			lines = append(lines, "variables = ["+strings.Join(quoted, ", ")+"]")
		}
		switch {
		case lines == nil:
		case file == nil:
			fix.Creates = append(fix.Creates, source.NewFile(needs.Path, strings.Join(lines, "\n")+"\n"))
		default:
			fix.Edits = append(fix.Edits, file.Span(file.Start(), file.Start()).Replace(strings.Join(lines, file.Newline())+file.Newline()))
		}
	}
	return fix
}

// Advice is the line that closes a list of diagnostics if one setting clears some of them, or "".
func Advice(found source.Diagnostics) string {
	count, folder := 0, ""
	for _, d := range found {
		if !NeedsJavaScript(d) || d.Severity != source.Error {
			continue
		}
		count++
		if len(d.Fixes) > 0 && d.Fixes[0].Preferred {
			for _, file := range d.Fixes[0].Files() {
				folder = workspace.CommonFolder(folder, filepath.Dir(file.Path))
			}
		}
	}
	if folder == "" {
		return ""
	}
	command := "maestro-run init"
	if shown := source.DisplayPath(folder); !filepath.IsLocal(shown) && strings.Contains(shown, " ") {
		command += " " + strconv.Quote(shown)
	} else if !filepath.IsLocal(shown) {
		command += " " + shown
	}
	errors := fmt.Sprintf("%d errors are", count)
	if count == 1 {
		errors = "1 error is"
	}
	return fmt.Sprintf("%s valid Maestro that needs JavaScript. To allow it in the whole suite, run `%s`, which sets `%s` in %s.",
		errors, command, javaScriptSetting, workspace.SettingsName)
}
