package chrome

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
)

// TestMain plays a runner if asked: it starts a browser, says so, and closes it when its input ends.
func TestMain(m *testing.M) {
	if os.Getenv("PLAY_RUNNER") == "" {
		os.Exit(m.Run())
	}
	path, err := Find("")
	check(err)
	p, err := Start(path, Flags(true))
	check(err)
	check(p.Pipe.Write(context.Background(), &cdproto.Message{ID: 1, Method: "Target.createTarget", Params: []byte(`{"url":"about:blank"}`)}))
	check(p.Pipe.Read(context.Background(), new(cdproto.Message)))
	fmt.Println("started")
	io.Copy(io.Discard, os.Stdin)
	check(p.Close())
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestNothingOutlivesTheRunner(t *testing.T) {
	for _, end := range []string{"closed", "killed"} {
		t.Run(end, func(t *testing.T) {
			// The name is too long for a socket below it.
			temp := filepath.Join(t.TempDir(), strings.Repeat("long name ", 12))
			check(os.Mkdir(temp, 0o700))
			runner := exec.Command(os.Args[0])
			runner.Env, runner.Stderr = append(os.Environ(), "PLAY_RUNNER=1", "TMPDIR="+temp), os.Stderr
			runner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			input, _ := runner.StdinPipe()
			output, _ := runner.StdoutPipe()
			check(runner.Start())
			if _, err := bufio.NewReader(output).ReadString('\n'); err != nil || len(traces(temp)) < 3 {
				t.Fatalf("the browser did not start: %v, %q", err, traces(temp))
			}
			if end == "killed" {
				syscall.Kill(-runner.Process.Pid, syscall.SIGKILL)
			}
			input.Close()
			runner.Wait()
			for deadline := time.Now().Add(20 * time.Second); len(traces(temp)) > 0; time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Fatalf("left behind: %q", traces(temp))
				}
			}
		})
	}
}

// traces lists what is in a folder, and the processes that name it.
func traces(folder string) []string {
	found, _ := filepath.Glob(filepath.Join(folder, "*"))
	commands, _ := filepath.Glob("/proc/*/cmdline")
	for _, path := range commands {
		if command, _ := os.ReadFile(path); bytes.Contains(command, []byte(folder)) {
			found = append(found, path)
		}
	}
	return found
}
