package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/workspace"
)

func TestALongCheckLetsGoOfTheFlowsThatItHasRead(t *testing.T) {
	folder := t.TempDir()
	for i := range 501 {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("%03d.yaml", i)), []byte("appId: a\n---\n- tapOn: a\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	ws := workspace.New("")
	ws.SetBudget(10)
	files, _ := ws.Gather([]string{folder})
	linter, checked := lint.New(ws), 0
	for path := range withinBudget(ws, files) {
		linter.Check(path)
		checked++
	}
	if f, err := ws.Digest(files[100]); err != nil || !f.IsDigest || checked != 501 {
		t.Errorf("after %d files an early flow is still whole (%v)", checked, err)
	}
}
