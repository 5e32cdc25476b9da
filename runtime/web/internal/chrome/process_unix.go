//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// janitor cleans up when its input ends: on Close, or because we were killed.
const janitor = `read -r _; kill -s KILL -- "-$1"; rm -rf -- "$2" || { sleep 1; rm -rf -- "$2"; }`

func start(browser *exec.Cmd, commands, answers *os.File) (kill func(), err error) {
	browser.ExtraFiles = []*os.File{commands, answers}
	// The browser's own temporary files go with the profile. The path is
	// relative because one of them is a socket, whose name must be short.
	browser.Env = append(browser.Environ(), "TMPDIR=.")
	// In groups of their own, neither hears the terminal's Ctrl-C.
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := browser.Start(); err != nil {
		return nil, err
	}
	shell := exec.Command("/bin/sh", "-c", janitor, "sh", strconv.Itoa(browser.Process.Pid), browser.Dir)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := shell.StdinPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		browser.Wait()
		return nil, err
	}
	return func() {
		lifeline.Close()
		shell.Wait()
	}, nil
}
