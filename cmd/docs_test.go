package cmd_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/internal/programs"
)

// pages returns the manual by path.
func pages(t *testing.T) map[string]string {
	paths, _ := filepath.Glob("../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(paths, "../README.md", "../conformance/README.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func blocks(text, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// firstItem matches any text, and gives the name in the list item that it starts with.
var firstItem = regexp.MustCompile(`^(?:#.*\n)*(?:- (\w+))?`)

func TestTheManualsFlowsAndSettingsAreValid(t *testing.T) {
	tried := 0
	for path, text := range pages(t) {
		if filepath.Base(path) == "rules.md" {
			continue // it shows mistakes, and has a test of its own
		}
		for _, block := range slices.Concat(blocks(text, "yaml"), blocks(text, "toml")) {
			var faults source.Diagnostics
			switch file := source.NewFile(path, block); {
			case regexp.MustCompile(`(?m)^(appId|url): `).MatchString(block):
				faults = flow.Parse(file).Diagnostics
			case flow.Lookup(firstItem.FindStringSubmatch(block)[1]) != nil:
				faults = flow.ParseSteps(file).Diagnostics
			case regexp.MustCompile(`(?m)^(flows|executionOrder):`).MatchString(block):
				faults = flow.ParseConfig(file).Diagnostics
			case regexp.MustCompile(`(?m)^(expressions|serve|\[rules|\[profiles)`).MatchString(block):
				ws, folder := workspace.New(""), t.TempDir()
				ws.SetBuffer(filepath.Join(folder, workspace.SettingsName), block)
				faults = ws.SettingsIn(folder).Diagnostics
			default:
				continue
			}
			if tried++; len(faults) > 0 {
				t.Errorf("%s: %s, in:\n%s", path, faults[0].Message, block)
			}
		}
	}
	if tried < len(flow.Catalogue()) {
		t.Errorf("only %d examples were tried", tried)
	}
}

// A command on the example shop is run. Of any other, the command and its flags must exist.
func TestTheManualsCommandLinesWork(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "examples"), os.DirFS("../examples")); err != nil {
		t.Fatal(err)
	}
	commandLine := regexp.MustCompile(`(?m)^\s*(?:\$ |- run: |run: )?(?:bin/)?(maestro-(?:ls|run) [^#|>\n]*)`)
	var tried []string
	for path, text := range pages(t) {
		for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(blocks(text, "(?:sh|yaml|console)"), ""), "\\\n", ""), -1) {
			words := strings.Fields(regexp.MustCompile(`\$\{\{.*?\}\}`).ReplaceAllString(match[1], "1"))
			if !strings.Contains(match[1], "examples/shop") || strings.Contains(match[1], "://") {
				words = append(words, "--help")
			}
			if slices.Contains(tried, strings.Join(words, " ")) {
				continue
			}
			tried = append(tried, strings.Join(words, " "))
			command := exec.Command(filepath.Join(programs.Build(t), words[0]), words[1:]...)
			command.Dir, command.Env = folder, append(os.Environ(), "MAESTRO_RUN_CACHE="+folder, "XDG_STATE_HOME="+folder, "DISPLAY=", "WAYLAND_DISPLAY=")
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s: %s: %v\n%s", path, match[1], err, output)
			}
		}
	}
	if len(tried) < 20 {
		t.Errorf("only these were tried: %v", tried)
	}
}

func TestTheManualsLinksAndMakeTargetsExist(t *testing.T) {
	makefiles, _ := filepath.Glob("../*/*.mk")
	deeper, _ := filepath.Glob("../*/*/*.mk")
	var rules string
	for _, path := range slices.Concat(makefiles, deeper, []string{"../Makefile"}) {
		text, _ := os.ReadFile(path)
		rules += string(text)
	}
	all := pages(t)
	for path, text := range all {
		for _, target := range regexp.MustCompile("(?m)(?:^|`)make ([a-z-]+)").FindAllStringSubmatch(text, -1) {
			if !regexp.MustCompile(`(?m)^([a-z-]+ )*` + target[1] + `( [a-z-]+)*:`).MatchString(rules) {
				t.Errorf("%s: there is no `make %s`", path, target[1])
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(path), link[1]))
			}
			content, err := os.ReadFile(target)
			if _, statErr := os.Stat(target); statErr != nil || link[2] != "" && (err != nil || !slices.Contains(anchors(string(content)), link[2])) {
				t.Errorf("%s: the link %s leads nowhere", path, link[0])
			}
		}
		if name := filepath.Base(path); name != "README.md" && !strings.Contains(all["../README.md"], "(docs/"+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
}

func anchors(page string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return names
}
