package ios

import (
	"os/exec"
	"syscall"
)

// isolate keeps Ctrl-C from a program, so the agent lives until the device is restored.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
