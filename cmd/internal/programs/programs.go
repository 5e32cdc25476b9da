// Package programs gives tests the real maestro-ls and maestro-run.
package programs

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// Build returns the folder that holds both programs, built from the present source.
func Build(t testing.TB) string {
	t.Helper()
	folder, output := build()
	if folder == "" {
		t.Fatalf("building the programs: %s", output)
	}
	return folder
}

// build shares one folder between test packages, so that only the first links.
var build = sync.OnceValues(func() (folder, output string) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err.Error()
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	folder = filepath.Join(root, "bin", "test")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err.Error()
	}
	lock := flock.New(folder + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err.Error()
	}
	defer lock.Close()
	command := exec.Command("go", "build", "-ldflags=-s -w", "-o", folder+string(filepath.Separator), "./cmd/...")
	command.Dir = root
	if text, err := command.CombinedOutput(); err != nil {
		return "", string(text)
	}
	return folder, ""
})
