package live

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// Session is a warm runner that this process started. It ends when its
// standard input closes, so it cannot outlive us.
type Session struct {
	*Client
	command *exec.Cmd
	stdin   io.Closer
	done    chan struct{}
	err     error
}

// Start runs `program session` in dir. The runner opens no device until it is
// asked for a run, and closes it after idle without one.
func Start(ctx context.Context, program, dir string, idle time.Duration) (*Session, error) {
	s := &Session{command: exec.Command(program, "session", "--idle", idle.String()), done: make(chan struct{})}
	var stderr bytes.Buffer
	s.command.Dir, s.command.Stderr, s.command.WaitDelay = dir, &stderr, time.Second
	stdin, err := s.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := s.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	s.stdin = stdin

	socket := make(chan string, 1)
	go func() {
		if line, err := bufio.NewReader(stdout).ReadString('\n'); err == nil {
			socket <- strings.TrimSpace(line)
		}
		_ = s.command.Wait() // the process's state says the same
		reason, _, _ := strings.Cut(strings.TrimSpace(stderr.String()), "\n")
		s.err = fmt.Errorf("maestro-run ended: %s", cmp.Or(reason, s.command.ProcessState.String()))
		close(s.done)
	}()
	select {
	case path := <-socket:
		s.Client = dial(path)
		return s, nil
	case <-s.done:
		return nil, s.err
	case <-ctx.Done():
		s.Close()
		return nil, ctx.Err()
	}
}

// Done is closed once the process has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Err waits for the process to end, and says how it did.
func (s *Session) Err() error {
	<-s.done
	return s.err
}

// Close lets the runner release its device and waits for it to end.
func (s *Session) Close() {
	s.stdin.Close()
	select {
	case <-s.done:
	case <-time.After(stopGrace):
		_ = s.command.Process.Kill() // it may just have ended
		<-s.done
	}
}
