// Package bundle lays out a run's artifacts as Maestro does, so that the CI
// scripts which pick them up find them.
package bundle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// maxName is what file systems allow, in bytes.
const maxName = 255

// Claim makes a folder that no other run has, adding -2, -3 and so on to the name
// and its suffix. If it cannot be made, the first artifact says why.
func Claim(parent, name, suffix string) string {
	_ = os.MkdirAll(parent, 0o755)
	name = fileName(name)
	for n := 1; ; n++ {
		ending := suffix
		if n > 1 {
			ending += fmt.Sprint("-", n)
		}
		folder := filepath.Join(parent, strings.ToValidUTF8(name[:min(len(name), maxName-len(ending))], "")+ending)
		if !errors.Is(os.Mkdir(folder, 0o755), fs.ErrExist) {
			return folder
		}
	}
}

// fileName replaces only what the system would refuse, or take for a path.
func fileName(name string) string {
	if strings.Trim(name, ". ") == "" {
		return "_"
	}
	return strings.Map(func(c rune) rune {
		if c == '/' || c < ' ' || runtime.GOOS == "windows" && strings.ContainsRune(`\:*?"<>|`, c) {
			return '_'
		}
		return c
	}, name)
}
