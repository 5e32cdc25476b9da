//go:build unix

package process_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"maestro-tools/runtime/process"
)

// stubborn notes an interrupt and goes on, and so does its child.
const stubborn = `trap '' INT; sleep 600 & trap 'echo > interrupted' INT; echo started; while :; do wait; done`

// TestMain plays a runner if asked: it starts a program, and stops it when its own input ends.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_RUNNER") == "" {
		os.Exit(m.Run())
	}
	cmd := exec.Command("sh", "-c", stubborn)
	cmd.Stdout = os.Stdout
	p, err := process.Start(cmd, process.Options{Grace: time.Second, Folder: "a folder", IfKilled: []string{"touch", "if killed"}})
	if err != nil {
		panic(err)
	}
	fmt.Println("guarded")
	io.Copy(io.Discard, os.Stdin)
	p.Stop()
}

func TestNothingOutlivesTheRunner(t *testing.T) {
	for end, want := range map[string]string{"stopped": "interrupted", "killed": "if killed,interrupted"} {
		t.Run(end, func(t *testing.T) {
			t.Parallel()
			self, _ := os.Executable()
			runner := exec.Command(self)
			runner.Dir, runner.Env = t.TempDir(), append(os.Environ(), "PLAY_RUNNER=1")
			runner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			input, _ := runner.StdinPipe()
			output, _ := runner.StdoutPipe()
			if err := errors.Join(os.Mkdir(filepath.Join(runner.Dir, "a folder"), 0o700), runner.Start()); err != nil {
				t.Fatal(err)
			}
			defer runner.Wait()
			// The program may speak before Start has returned, so wait for a line from each.
			lines := bufio.NewReader(output)
			for range 2 {
				if _, err := lines.ReadString('\n'); err != nil {
					t.Fatal(err)
				}
			}
			if end == "killed" {
				syscall.Kill(-runner.Process.Pid, syscall.SIGKILL)
			}
			input.Close()
			// The output ends only when the program and its child both have.
			deadline := time.Now().Add(time.Minute)
			output.(*os.File).SetReadDeadline(deadline)
			if _, err := io.ReadAll(output); err != nil {
				t.Fatal(err)
			}
			for files(runner.Dir) != want {
				if time.Now().After(deadline) {
					t.Fatalf("the folder holds %q, want %q", files(runner.Dir), want)
				}
				time.Sleep(10 * time.Millisecond)
			}
		})
	}
}

func files(dir string) string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, ",")
}

func TestRun(t *testing.T) {
	if output, err := process.Run(t.Context(), time.Minute, "sh", "-c", `echo "$1"; echo noise >&2`, "sh", "$(a) b"); output != "$(a) b\n" || err != nil {
		t.Errorf("got %q, %v", output, err)
	}
	_, err := process.Run(t.Context(), time.Minute, "sh", "-c", "echo error: first; seq 100; exit 3")
	if !process.Said(err, "error: first\n95\n") {
		t.Errorf("a failure gave %v", err)
	}
	if _, err := process.Run(t.Context(), time.Millisecond, "sleep", "600"); err == nil || err.Error() != "sleep did not finish within 1ms" {
		t.Errorf("a hang gave %v", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := process.Run(ctx, time.Hour, "sleep", "600"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an ended context gave %v", err)
	}
	if _, err := process.Run(t.Context(), time.Minute, "no-such-program"); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gave %v", err)
	}
}
