package ios

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	listTimeout    = 30 * time.Second
	toolTimeout    = 2 * time.Minute
	installTimeout = 10 * time.Minute
	stopGrace      = 8 * time.Second // to finish a video or end a test before it is killed
	maxOutput      = 1 << 20         // of a log, the last so many bytes are kept
)

// toolError says that a program ran and failed.
type toolError struct{ program, output string }

func (e *toolError) Error() string { return e.program + ": " + e.output }

// said reports whether err is a program's failure with any of the phrases.
func said(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*toolError](err)
	return ok && slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(failure.output, p) })
}

// prepare makes a command that is interrupted, and later killed, when ctx ends.
func prepare(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = stopGrace
	isolate(cmd)
	return cmd
}

// run runs a program to its end, with no shell, and returns what it printed.
func run(ctx context.Context, timeout time.Duration, program string, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr tail
	cmd := prepare(limited, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case limited.Err() != nil:
		return "", fmt.Errorf("%s did not finish within %s", program, timeout)
	case exited:
		return "", &toolError{program, cmp.Or(gist(stdout.take()+"\n"+stderr.take()), err.Error())}
	}
	return stdout.take(), err
}

// process is a program that runs until it is stopped.
type process struct {
	program string
	output  tail
	cancel  context.CancelFunc
	done    chan struct{}
}

func start(env []string, program string, args ...string) (*process, error) {
	ctx, cancel := context.WithCancel(context.Background())
	p := &process{program: program, cancel: cancel, done: make(chan struct{})}
	cmd := prepare(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &p.output, &p.output
	if err := cmd.Start(); err != nil {
		cancel()
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // any end is unexpected, and the output says more than the status
		close(p.done)
	}()
	return p, nil
}

func (p *process) stop() {
	p.cancel()
	<-p.done
}

// lastWords completes a message about a process that has ended.
func (p *process) lastWords() string {
	return strings.TrimRight(fmt.Sprintf("; %s ended\n%s", p.program, gist(p.output.take())), "\n")
}

// gist picks the last lines of a tool's output, and errors that came before them.
func gist(output string) string {
	const most = 6
	lines := strings.FieldsFunc(output, func(c rune) bool { return c == '\n' || c == '\r' })
	cut := max(len(lines)-most, 0)
	earlier := slices.DeleteFunc(slices.Clone(lines[:cut]), func(line string) bool { return !strings.Contains(line, "error:") })
	return strings.Join(append(earlier[:min(len(earlier), most)], lines[cut:]...), "\n")
}

// tail keeps the last maxOutput bytes that are written to it.
type tail struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.buffer.Write(data)
	t.buffer.Next(max(t.buffer.Len()-maxOutput, 0))
	return len(data), nil
}

func (t *tail) contains(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Contains(t.buffer.Bytes(), []byte(text))
}

// take returns the text and forgets it.
func (t *tail) take() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.buffer.Reset()
	return t.buffer.String()
}
