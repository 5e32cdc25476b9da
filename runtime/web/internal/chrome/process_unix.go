//go:build unix

package chrome

import (
	"os"
	"os/exec"
)

// prepare hands the browser its pipes.
func prepare(browser *exec.Cmd, commands, answers *os.File) error {
	browser.ExtraFiles = []*os.File{commands, answers}
	// The browser's own temporary files go with the profile. The path is
	// relative because one of them is a socket, whose name must be short.
	browser.Env = append(browser.Environ(), "TMPDIR=.")
	return nil
}
