//go:build unix

package process

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"syscall"
)

// janitorScript reads the group's id and waits for its input to end, which
// happens only if we die. Its arguments are the grace in seconds, the folder,
// and the words of Options.IfKilled.
const janitorScript = `
grace=$1 folder=$2; shift 2
read -r group || exit
read -r _
[ "$grace" -gt 0 ] && kill -s INT -- "-$group"
"$@" &
while [ "$grace" -gt 0 ] && kill -s 0 -- "-$group"; do sleep 1; grace=$((grace - 1)); done
kill -s KILL -- "-$group"
[ -z "$folder" ] || rm -rf -- "$folder" || { sleep 1; rm -rf -- "$folder"; }`

// group is a program's process group, and the shell that ends it if we cannot.
type group struct {
	id      int
	janitor *exec.Cmd // it holds the janitor's input open until release
}

func startGroup(cmd *exec.Cmd, options Options) (*group, error) {
	grace := fmt.Sprint(math.Ceil(options.Grace.Seconds()))
	janitor := exec.Command("/bin/sh", append([]string{"-c", janitorScript, "sh", grace, options.Folder}, options.IfKilled...)...)
	// A group of its own spares the janitor from a signal to ours.
	janitor.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// Our own PATH may lack sleep and rm.
	janitor.Env = append(janitor.Environ(), "PATH="+os.Getenv("PATH")+":/usr/bin:/bin")
	lifeline, err := janitor.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := janitor.Start(); err != nil {
		return nil, err
	}
	g := &group{janitor: janitor}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		g.release()
		return nil, err
	}
	g.id = cmd.Process.Pid
	fmt.Fprintln(lifeline, g.id)
	return g, nil
}

func (g *group) interrupt() { _ = syscall.Kill(-g.id, syscall.SIGINT) }
func (g *group) kill()      { _ = syscall.Kill(-g.id, syscall.SIGKILL) }

// release dismisses the janitor.
func (g *group) release() {
	_ = g.janitor.Process.Kill()
	_ = g.janitor.Wait()
}
