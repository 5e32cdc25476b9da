package main_test

import (
	"cmp"
	"encoding/xml"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"maestro-tools/engine/event"
)

// TestCases runs each archive in testdata/cases on Chromium. Its files are
// served as ${BASE}, and the lines above them say what must come of the run:
//
//	args: ...        the end of the command line (flow.yaml)
//	exit: N          the exit status (0)
//	says: TEXT       is printed
//	never: TEXT      is neither printed nor written to a text file under out/
//	file: PATH TEXT  is written, and holds TEXT
func TestCases(t *testing.T) { runCases(t) }

func TestExampleShop(t *testing.T) { runShop(t, "--shard-split", "2") }

func runShop(t *testing.T, arguments ...string) *deviceRun {
	shop, err := filepath.Abs("../../examples/shop")
	if err != nil {
		t.Fatal(err)
	}
	flows, _ := filepath.Glob(filepath.Join(shop, "flows", "*.yaml"))
	r := newDeviceRun(t, append(arguments, "--headless", shop)...).wantStatus(0)
	if ended := len(r.events(event.FlowEnd)); ended != len(flows) || ended == 0 {
		t.Errorf("%d of %d flows ran:\n%s", ended, len(flows), &r.console)
	}
	return r
}

func runCases(t *testing.T, arguments ...string) {
	files, _ := filepath.Glob("testdata/cases/*.txtar")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(file)
			if err != nil {
				t.Fatal(err)
			}
			runCase(t, archive, arguments)
		})
	}
}

func runCase(t *testing.T, archive *txtar.Archive, arguments []string) {
	rules := map[string][]string{}
	for line := range strings.Lines(string(archive.Comment)) {
		kind, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
		rules[kind] = append(rules[kind], text)
	}
	files, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.FileServerFS(files))
	defer server.Close()

	status, _ := strconv.Atoi(strings.Join(rules["exit"], ""))
	r := newDeviceRun(t, "--headless", "--optional-timeout", "300", "-e", "BASE="+server.URL)
	if status != 0 {
		r.Args = append(r.Args, "--timeout", "1000") // it will be waited out
	}
	r.Args = append(append(r.Args, arguments...), strings.Fields(cmp.Or(strings.Join(rules["args"], " "), "flow.yaml"))...)
	if err := os.CopyFS(r.Dir, files); err != nil {
		t.Fatal(err)
	}
	printed := r.wantStatus(status).console.String()
	for _, text := range rules["says"] {
		if !strings.Contains(filepath.ToSlash(printed), text) {
			t.Errorf("%q is not in the output:\n%s", text, printed)
		}
	}
	for _, text := range rules["never"] {
		if strings.Contains(printed+textUnder(filepath.Join(r.Dir, "out")), text) {
			t.Errorf("%q is shown", text)
		}
	}
	for _, rule := range rules["file"] {
		name, text, _ := strings.Cut(rule, " ")
		content, err := os.ReadFile(filepath.Join(r.Dir, name))
		if err == nil && filepath.Ext(name) == ".xml" {
			err = xml.Unmarshal(content, new(struct{}))
		}
		if err != nil || !strings.Contains(string(content), text) {
			t.Errorf("%s should hold %q: %v\n%s", name, text, err, content)
		}
	}
}

// textUnder joins all but the pictures and films in a folder.
func textUnder(folder string) string {
	var all strings.Builder
	filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if ext := filepath.Ext(path); ext != ".png" && ext != ".mp4" {
			content, _ := os.ReadFile(path)
			all.Write(content)
		}
		return nil
	})
	return all.String()
}
