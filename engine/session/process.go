package session

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Launch says how to start a warm runner.
type Launch struct {
	Program, Dir string
	// Idle is how long it keeps a device that is not used. With zero it keeps none between runs.
	Idle time.Duration
	// Agent keeps the runner when it lets go of its device: a phone may still show a
	// secret that only the runner knows. Nor does a debugger close its browser.
	Agent bool
}

// process is a warm runner that this process started. It ends when its standard
// input closes, so it cannot outlive us.
type process struct {
	*Client
	launch  Launch
	command *exec.Cmd
	stderr  bytes.Buffer
}

// start opens no device: the first run does.
func start(ctx context.Context, launch Launch, l listener) (*process, error) {
	command := exec.Command(launch.Program, "session", "--idle", max(launch.Idle, time.Second).String(), fmt.Sprint("--agent=", launch.Agent))
	p := &process{launch: launch, command: command}
	p.command.Dir, p.command.Stderr, p.command.WaitDelay = launch.Dir, &p.stderr, time.Second
	stdin, err := p.command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := p.command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, err
	}
	p.Client, err = connect(ctx, stdio{stdout, stdin}, l)
	if err != nil {
		return nil, p.wait()
	}
	return p, nil
}

// wait follows Close. It kills a runner that does not end, and says how it ended.
func (p *process) wait() error {
	kill := time.AfterFunc(stopGrace, func() { _ = p.command.Process.Kill() }) // it may just have ended
	defer kill.Stop()
	_ = p.command.Wait() // the process's state says the same
	reason, _, _ := strings.Cut(strings.TrimSpace(p.stderr.String()), "\n")
	return fmt.Errorf("maestro-run ended: %s", cmp.Or(reason, p.command.ProcessState.String()))
}
