// Package process runs the programs that the drivers need, so that none of
// them outlives this program, however it ends.
//
// Each program gets a process group of its own. The terminal's Ctrl-C then
// reaches us alone, so a helper lives until its device has been restored. If we
// are killed, a janitor ends the group: a shell on Unix, a job object on Windows.
package process

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"time"
)

// pipeDelay bounds the wait for output that a program's own children hold open.
const pipeDelay = 5 * time.Second

// Options say how a program ends.
type Options struct {
	// Grace is how long the program has between an interrupt and the kill, as
	// to finish a video. With none, and on Windows, it is killed at once.
	Grace time.Duration
	// Folder is removed when the program has been stopped.
	Folder string
	// IfKilled is a command that the Unix janitor runs if we are killed. It ends
	// what the program started outside its group, such as an app on a simulator.
	IfKilled []string
}

// Process is a started program. Stop must be called, even after it has ended.
type Process struct {
	options Options
	group   *group
	done    chan struct{}
	err     error
	stop    func() error
}

// Start starts cmd, which must have no context. The janitor guards it from when Start returns.
func Start(cmd *exec.Cmd, options Options) (*Process, error) {
	cmd.WaitDelay = pipeDelay
	group, err := startGroup(cmd, options)
	if err != nil {
		return nil, err
	}
	p := &Process{options: options, group: group, done: make(chan struct{})}
	p.stop = sync.OnceValue(p.end)
	go func() {
		defer close(p.done)
		if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
			p.err = err
		}
	}()
	return p, nil
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for the program to end, and returns what exec.Cmd.Wait does.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop ends the program and its children, and removes its folder.
func (p *Process) Stop() error { return p.stop() }

func (p *Process) end() error {
	defer p.group.release()
	if p.options.Grace > 0 {
		p.group.interrupt()
		select {
		case <-p.done:
		case <-time.After(p.options.Grace):
		}
	}
	p.group.kill()
	<-p.done
	return removeFolder(p.options.Folder)
}

// removeFolder tries twice, as a child that was just killed may still be writing.
func removeFolder(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	time.Sleep(time.Second)
	return os.RemoveAll(folder)
}
