//go:build unix

package ios

import (
	"os/exec"
	"syscall"
)

// isolate gives a program its own process group. Ctrl-C then reaches us alone,
// so the agent lives until the device is restored; our signal reaches its children too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
