// Package edits tests that the editor's changes keep what a suite does: after
// any rename, move, extract or safe fix, its flows send a device the same actions.
package edits

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/ide"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/variables"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/fake"
)

var seeds = flag.Int("seeds", 20, "how many suites to edit")

// project is a suite on disk, as an editor sees it.
type project struct {
	t *testing.T
	*rand.Rand
	root string
	// tests holds the paths of the flows to run.
	tests []string

	ws     *workspace.Workspace
	linter *lint.Linter
	ide    *ide.IDE
	files  []string
}

// An edit says what it did, or is empty if it was refused.
var edits = []struct {
	kind string
	make func(*project) string
}{
	{"rename", (*project).rename}, {"rename", (*project).rename}, {"rename", (*project).rename},
	{"move", (*project).move}, {"extract", (*project).extract}, {"fix", (*project).slipAndFix},
}

func TestEditsKeepWhatFlowsDo(t *testing.T) {
	tried, made, suites, passed := map[string]int{}, map[string]int{}, 0, 0
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			p := &project{t: t, Rand: rand.New(rand.NewPCG(seed, 16)), root: t.TempDir()}
			for name, text := range (&generator{Rand: p.Rand}).suite() {
				p.write(filepath.Join(p.root, name), text)
			}
			p.tests = []string{filepath.Join(p.root, "tests", "one.yaml"), filepath.Join(p.root, "tests", "two.yaml")}
			p.load()
			want, masked := p.run()
			if suites++; !slices.Contains(want, string(event.Failed)) {
				passed++
			}
			for _, edit := range slices.Repeat(edits, 2) {
				before := p.texts()
				did := edit.make(p)
				if tried[edit.kind]++; did == "" {
					continue
				}
				made[edit.kind]++
				p.load()
				got, maskedNow := p.run()
				if diff := cmp.Diff(want, got); diff != "" {
					t.Fatalf("%s changes the actions (-before +after):\n%s\nof\n%s\nto\n%s", did, diff, before, p.texts())
				}
				for i := range masked {
					if masked[i] && !maskedNow[i] {
						t.Fatalf("%s unmasks %q in\n%s", did, got[i], before)
					}
				}
			}
		})
	}
	// To refuse everything, or to fail at the first step, would keep the property too.
	for kind, n := range tried {
		if made[kind] < n/4 {
			t.Errorf("only %d of %d tries to %s were made", made[kind], n, kind)
		}
	}
	if passed < suites*3/4 {
		t.Errorf("only %d of %d suites pass", passed, suites)
	}
	t.Logf("made %v of %v", made, tried)
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *project) write(path, text string) {
	p.must(os.MkdirAll(filepath.Dir(path), 0o755))
	p.must(os.WriteFile(path, []byte(text), 0o644))
}

func (p *project) load() {
	p.ws = workspace.New("")
	if p.IntN(2) == 0 {
		p.ws.SetBudget(20) // as in a workspace too large to keep whole
	}
	p.files, p.linter = p.ws.Scan(p.root), lint.New(p.ws)
	p.ws.Trim()
	p.ide = ide.New(p.ws, p.linter.Variables(), slices.Values(p.files))
}

func (p *project) texts() (all string) {
	for _, path := range p.files {
		file, _ := p.ws.File(path)
		all += "-- " + strings.TrimPrefix(path, p.root) + " --\n" + file.Text
	}
	return all
}

// run returns each test's actions and verdict, and says which of them hold a secret.
func (p *project) run() (actions []string, masked []bool) {
	for _, path := range p.tests {
		f, err := p.ws.Flow(path)
		p.must(err)
		if fault := f.Diagnostics.FirstError(); fault != nil {
			p.t.Fatalf("%s: %s\n%s", fault.Span, fault.Message, f.File.Text)
		}
		dev, settings, secrets := fake.New("Go"), p.ws.Settings(path), p.ws.Secrets(path)
		var result engine.Result
		synctest.Test(p.t, func(*testing.T) {
			result = engine.Run(context.Background(), dev, f, engine.Options{
				Library: p.ws, Mode: settings.Expressions, Env: settings.Env, Secrets: secrets,
				ArtifactDir: filepath.Join(p.root, ".artifacts"), Observer: func(event.Event) {},
			})
		})
		for _, call := range dev.Calls {
			if call.Name == "media" { // which takes a path, and that may have moved
				call.Args = fmt.Sprint(p.ws.Stat(strings.Trim(call.Args, "[]")))
			}
			if call.Mutates() {
				actions, masked = append(actions, call.String()), append(masked, secrets.Mask(call.Args) != call.Args)
			}
		}
		actions, masked = append(actions, string(result.Status)), append(masked, false)
	}
	return actions, masked
}

func (p *project) apply(edits []source.Edit, creates ...*source.File) {
	byFile := map[*source.File][]source.Edit{}
	for _, edit := range edits {
		byFile[edit.Span.File] = append(byFile[edit.Span.File], edit)
	}
	for file, edits := range byFile {
		p.write(file.Path, file.Apply(edits))
	}
	for _, file := range creates {
		p.write(file.Path, file.Text)
	}
}

func (p *project) rename() string {
	var mentions []*variables.Mention
	for _, path := range p.files {
		mentions = append(mentions, p.linter.Variables().In(path)...)
	}
	m, fresh := pick(p.Rand, mentions), fmt.Sprint("fresh", p.IntN(1000))
	name := pick(p.Rand, []string{fresh, fresh, fresh + "_token", pick(p.Rand, names), pick(p.Rand, keys), "local", "local", "String"})
	change, err := p.ide.Rename(m.Span.File, m.Span.Start, name)
	if err != nil || change.Edits == nil {
		return ""
	}
	p.apply(change.Edits)
	return fmt.Sprintf("renaming %s at %s to %s", m.Name, m.Span, name)
}

// move leaves the settings where they are, since they hold for what lies under them.
func (p *project) move() string {
	paths := map[string]bool{}
	p.must(filepath.WalkDir(p.root, func(path string, _ os.DirEntry, err error) error {
		paths[path] = true
		return err
	}))
	for _, fixed := range []string{"", "maestro-run.toml", "config.yaml"} {
		delete(paths, filepath.Join(p.root, fixed))
	}
	from := pick(p.Rand, slices.Sorted(maps.Keys(paths)))
	to := filepath.Join(p.root, pick(p.Rand, []string{"", "new #1", "tests", "a/b"}), fmt.Sprint("m", p.IntN(1000), filepath.Ext(from)))
	change := p.ide.Move(map[string]string{from: to})
	if paths[to] || workspace.Within(from, to) || change.Notes != nil {
		return ""
	}
	p.apply(change.Edits)
	p.must(os.MkdirAll(filepath.Dir(to), 0o755))
	p.must(os.Rename(from, to))
	for i, test := range p.tests {
		if workspace.Within(from, test) {
			p.tests[i] = to + test[len(from):]
		}
	}
	return fmt.Sprintf("moving %s to %s", from, to)
}

func (p *project) flow() *flow.Flow { return pick(p.Rand, p.ws.Flows()) }

func (p *project) extract() string {
	file := p.flow().File
	start := p.IntN(len(file.Text))
	selection := file.Span(start, start+p.IntN(len(file.Text)-start))
	fix, _ := p.ide.Extract(selection)
	if fix == nil {
		return ""
	}
	p.apply(fix.Edits, fix.Creates...)
	return fmt.Sprintf("extracting %q at %s", selection.Text(), selection)
}

// slips are mistakes that leave no doubt about what was meant.
var slips = []struct{ pattern, replacement string }{
	{`inputText:`, `inputtext:`}, {`runScript:`, `RunScript:`}, {`onFlowStart:`, `onflowstart:`}, {`file:`, `File:`},
	{`---`, `--`}, {`---\r?\n`, ``}, {`- back`, `- back:`}, {`- back`, `-back`}, {`- (\w)`, "-\u00a0$1"},
	{`# maestro-ls`, `// maestro-ls`}, {`inputText: \$`, `inputText:$$`}, {`  (index: 0)`, `$1`}, {`  (clearState: true)`, `$1`},
}

// slipAndFix makes a mistake, and lets the safe fixes fix it. If they leave an error, it is undone.
func (p *project) slipAndFix() string {
	file, slip := p.flow().File, pick(p.Rand, slips)
	pattern := regexp.MustCompile(slip.pattern)
	matches := pattern.FindAllStringSubmatchIndex(file.Text, -1)
	if matches == nil {
		return ""
	}
	m := pick(p.Rand, matches)
	slipped := file.Text[:m[0]] + string(pattern.ExpandString(nil, slip.replacement, file.Text, m)) + file.Text[m[1]:]
	text, fixes := slipped, 0
	for range 10 {
		p.ws.SetBuffer(file.Path, text)
		if fixed, n := p.linter.Check(file.Path).ApplySafeFixes(); n > 0 {
			text, fixes = fixed, fixes+n
		}
	}
	if fixes == 0 || flow.Parse(source.NewFile(file.Path, text)).Diagnostics.FirstError() != nil {
		p.load()
		return ""
	}
	p.write(file.Path, text)
	return "fixing\n" + slipped
}
