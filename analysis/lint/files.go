package lint

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/workspace"
)

var unreadableFile = &Rule{
	Code: "unreadable-file", Severity: source.Error,
	Doc: "A file that may be a flow cannot be opened, most often for lack of permission.",
}

var missingFile = &Rule{
	Code: "missing-file", Severity: source.Error, blocks: true,
	Doc: "A subflow, script or media file does not exist. Paths start from the folder of the file that holds them. " +
		"Maestro opens them before the run, even where a `when` would skip the step, so `${...}` cannot be part of one.",
	Example: steps("- runFlow: sign-im.yaml") + "-- sign-in.yaml --\n" + steps("- tapOn: Sign in"),
	run: func(p *pass) {
		for _, slot := range p.slots() {
			if slot.Ref != nil {
				p.checkFile(slot)
			}
		}
	},
}

func (p *pass) checkFile(slot *flow.Slot) {
	err := p.ws.Stat(slot.Ref.Path)
	if err == nil && slot.Shape.Role != flow.MediaFile {
		_, err = p.ws.File(slot.Ref.Path)
	}
	switch span, name := slot.Ref.Span, source.Short(slot.Node.Value); {
	case err == nil:
	case strings.TrimSpace(name) == "":
		p.report(span, "the file's name is empty")
	case strings.Contains(slot.Node.Value, "${"):
		p.report(span, "`${...}` is not evaluated in a path, because Maestro opens `%s` before the run; write one step for each file, with a `when`", name)
	case errors.Is(err, workspace.ErrNotFile):
		p.report(span, "`%s` is not a file; name one file", name)
	case !errors.Is(err, fs.ErrNotExist):
		p.report(span, "`%s` cannot be opened: %v", name, err)
	default:
		d := p.report(span, "`%s` does not exist", name)
		if p.isFlooded() {
			return
		} else if meant, ok := p.nearFile(slot.Node.Value); ok {
			suggest(d, meant, span.Replace(slot.Node.Replace(meant)))
		} else if others := p.namesakes(slot.Ref.Path); others != nil {
			suggest(d, others[0], span.Replace(slot.Node.Replace(others[0])))
			for _, other := range others[1:] {
				d.Offer("Change to `"+other+"`", span.Replace(slot.Node.Replace(other)))
			}
		} else if !filepath.IsAbs(slot.Node.Value) {
			d.Message += "; a path starts from this file's folder"
		}
	}
}

// nearFile finds a file that name may be a slip for: misspelt, without its
// extension, or written from a folder above or below this file's.
func (p *pass) nearFile(name string) (string, bool) {
	const levels = 4
	folder := filepath.Dir(p.file.Path)
	name = filepath.Clean(filepath.FromSlash(strings.ReplaceAll(name, `\`, "/")))
	guesses := []string{p.respell(folder, name), filepath.Join(folder, filepath.Base(name))}
	for up := range levels {
		guesses = append(guesses, filepath.Join(folder, strings.Repeat("../", up+1), name), filepath.Join(folder, strings.Repeat("x/", up+1), name))
	}
	for _, sibling := range p.namesIn(folder) {
		if filepath.Ext(sibling) == "" && len(guesses) < 50 {
			guesses = append(guesses, filepath.Join(folder, sibling, filepath.Base(name)))
		}
	}
	for _, guess := range guesses {
		if guess != p.file.Path && p.ws.Stat(guess) == nil {
			relative, err := filepath.Rel(folder, guess)
			return filepath.ToSlash(relative), err == nil
		}
	}
	return "", false
}

// maxSuiteFiles bounds the search for a file that lies in another folder.
const maxSuiteFiles = 20_000

// namesakes returns the ways from this file to those of its suite, or else to any flows, that have the name of a missing one, likeliest first.
func (p *pass) namesakes(missing string) (found []string) {
	suite := p.suites.Of(p.file.Path)
	if p.byName[suite] == nil {
		p.byName[suite] = map[string][]string{}
		count := 0
		for path := range workspace.Walk(suite, func(string, bool) bool { count++; return count <= maxSuiteFiles }) {
			p.byName[suite][filepath.Base(path)] = append(p.byName[suite][filepath.Base(path)], path)
		}
	}
	paths := p.byName[suite][filepath.Base(missing)]
	if paths == nil && workspace.IsYAML(missing) {
		if p.flows == nil {
			p.flows = p.ws.Flows()
		}
		for _, f := range p.flows {
			if filepath.Base(f.File.Path) == filepath.Base(missing) {
				paths = append(paths, f.File.Path)
			}
		}
	}
	for _, path := range paths {
		if relative, err := filepath.Rel(filepath.Dir(p.file.Path), path); err == nil && path != p.file.Path {
			found = append(found, filepath.ToSlash(relative))
		}
	}
	// One in a folder of the name that was written comes first, and then the nearest.
	distance := func(relative string) int {
		if path.Base(path.Dir(relative)) == filepath.Base(filepath.Dir(missing)) {
			return 0
		}
		return 1 + strings.Count(relative, "/")
	}
	slices.SortStableFunc(found, func(a, b string) int { return distance(a) - distance(b) })
	const most = 3
	return found[:min(len(found), most)]
}

// respell follows name from a folder, taking the closest entry for each part that is not there.
func (p *pass) respell(path, name string) string {
	for part := range strings.SplitSeq(name, string(filepath.Separator)) {
		if names := p.namesIn(path); part != ".." && !slices.Contains(names, part) {
			if i := slices.IndexFunc(names, func(other string) bool { return stem(other) == stem(part) }); i >= 0 {
				part = names[i]
			} else if meant, ok := closestStem(part, names); ok {
				part = meant
			} else {
				return ""
			}
		}
		path = filepath.Join(path, part)
	}
	return path
}

// closestStem leaves extensions out of the comparison, or all short names would be close.
func closestStem(name string, names []string) (string, bool) {
	var stems []string
	for _, other := range names {
		if filepath.Ext(other) == filepath.Ext(name) {
			stems = append(stems, stem(other))
		}
	}
	meant, ok := spelling.Closest(stem(name), stems)
	return meant + filepath.Ext(name), ok
}

func stem(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// maxNames bounds the cost of one suggestion.
const maxNames = 1000

func (l *Linter) namesIn(folder string) []string {
	names, ok := l.folders[folder]
	if info, err := os.Stat(folder); !ok && err == nil && info.IsDir() {
		if dir, err := os.Open(folder); err == nil {
			defer dir.Close()
			names, _ = dir.Readdirnames(maxNames)
			slices.Sort(names)
		}
	}
	l.folders[folder] = names
	return names
}
