package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// prepare hands the browser its pipes. If we are killed, the profile stays
// until the next start sweeps it away.
func prepare(browser *exec.Cmd, commands, answers *os.File) error {
	sweep()
	in, out := syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())
	for _, handle := range []syscall.Handle{in, out} {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	browser.Args = append(browser.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
	browser.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{in, out}}
	return nil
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
