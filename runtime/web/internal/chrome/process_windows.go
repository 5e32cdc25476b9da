package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
)

// start relies on the browser to quit when its pipe closes. If we are killed,
// the profile stays until the next start sweeps it away.
func start(browser *exec.Cmd, commands, answers *os.File) (kill func(), err error) {
	sweep()
	in, out := syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())
	for _, handle := range []syscall.Handle{in, out} {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return nil, err
		}
	}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
	browser.SysProcAttr = &syscall.SysProcAttr{
		AdditionalInheritedHandles: []syscall.Handle{in, out},
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
	}
	if err := browser.Start(); err != nil {
		return nil, err
	}
	return func() {
		exec.Command("taskkill", "/F", "/T", "/PID", strconv.Itoa(browser.Process.Pid)).Run()
		browser.Process.Kill()
	}, nil
}

// sweep removes the folders of browsers that have ended. Windows does not
// delete the output file while a browser still has it open.
func sweep() {
	outputs, _ := filepath.Glob(filepath.Join(os.TempDir(), folderPrefix+"*", "output"))
	for _, output := range outputs {
		if os.Remove(output) == nil {
			os.RemoveAll(filepath.Dir(output))
		}
	}
}
