// Package parser is layer 1 of the oracle: our parse of a file against Maestro's.
package parser

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed testdata
var testdata embed.FS

// File is one input. A Config is read as a workspace's, a Flow as a flow, and
// any other is only there to be named.
type File struct {
	Name, Text   string
	Flow, Config bool
}

// support is what the one-step flows may name.
var support = []File{
	{Name: "sub.yaml", Text: "appId: other\nenv: {INNER: one}\n---\n- launchApp\n"},
	{Name: "script.js", Text: "output.x = 1\n"},
	{Name: "photo.png"},
}

// stepFlows makes a flow of each step.
func stepFlows(folder string, steps []string) (files []File) {
	for i, step := range steps {
		files = append(files, File{Name: fmt.Sprintf("%s/%04d.yaml", folder, i+1), Text: "appId: app\n---\n- " + step + "\n", Flow: true})
	}
	for _, f := range support {
		files = append(files, File{Name: folder + "/" + f.Name, Text: f.Text})
	}
	return files
}

// Corpus is our own inputs: each line of a .txt is the one step of a flow, and
// each member of a .txtar is a whole file.
func Corpus() (files []File) {
	entries, _ := fs.ReadDir(testdata, "testdata")
	for _, entry := range entries {
		data, _ := testdata.ReadFile("testdata/" + entry.Name())
		folder, kind, _ := strings.Cut(entry.Name(), ".")
		if kind == "txt" {
			var steps []string
			for line := range strings.Lines(string(data)) {
				line = strings.TrimSpace(line)
				if line != "" && line[0] != '#' {
					steps = append(steps, line)
				}
			}
			files = append(files, stepFlows(folder, steps)...)
			continue
		}
		for _, member := range txtar.Parse(data).Files {
			isYAML, isConfig := path.Ext(member.Name) == ".yaml", path.Base(member.Name) == "config.yaml"
			files = append(files, File{folder + "/" + member.Name, visible.Replace(string(member.Data)), isYAML && !isConfig, isConfig})
		}
	}
	return files
}

// visible spells the bytes that an editor or Git would change.
var visible = strings.NewReplacer("<BOM>", "\uFEFF", "<CR>", "\r", "<TAB>", "\t")

// Unpack writes files under dir.
func Unpack(dir string, files []File) error {
	for _, f := range files {
		target := filepath.Join(dir, filepath.FromSlash(f.Name))
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, []byte(f.Text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// title names a file in a report; a generated one goes by what it tries.
func (f File) title() string {
	if step, ok := strings.CutPrefix(f.Text, "appId: app\n---\n- "); ok && strings.Count(step, "\n") == 1 {
		return "`" + strings.TrimSpace(step) + "`"
	}
	if first, _, _ := strings.Cut(f.Text, "\n"); strings.HasPrefix(f.Name, "sweep/") {
		return "`" + first + "`"
	}
	return f.Name
}
