package androidsim

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

// amFunction stands in for `am`: it hands its words to the phone, and for
// `am instrument` prints what the phone writes back until the helper ends.
const amFunction = `am() { printf '%s\n' "$*" >&3; [ "$1" != instrument ] || while read -r line; do echo "$line"; done <&4; }; `

// runScript has a real sh run a script, with no program but `am` within its
// reach. As under adbd, a hang-up signals that shell and none of its children.
func (p *Phone) runScript(w []string) output {
	commands, commandsEnd, _ := os.Pipe()
	resultsEnd, results, _ := os.Pipe()
	printed, printedEnd, _ := os.Pipe()
	sh := exec.Command("sh", "-c", amFunction+w[0])
	sh.Env, sh.Stdout, sh.ExtraFiles = []string{"PATH=/nonexistent"}, printedEnd, []*os.File{commandsEnd, resultsEnd}
	err := sh.Start()
	for _, end := range []*os.File{commandsEnd, resultsEnd, printedEnd} {
		end.Close()
	}
	if err != nil {
		return p.refuse("a script without sh: %v", err)
	}
	script := newProcess(w[0], func() { sh.Process.Signal(syscall.SIGHUP) })
	p.tasks.Go(func() {
		defer commands.Close()
		for lines := bufio.NewScanner(commands); lines.Scan(); {
			if out := p.sh("am " + lines.Text()); strings.HasPrefix(lines.Text(), "instrument") {
				p.tasks.Go(func() { p.relay(out, results) })
			}
		}
		results.Close()
	})
	p.tasks.Go(func() {
		defer printed.Close()
		text, _ := io.ReadAll(printed)
		sh.Wait()
		script.exit <- output{stdout: string(text)}
	})
	return output{process: script}
}

// relay writes what a command prints once it has ended.
func (p *Phone) relay(out output, to *os.File) {
	defer to.Close()
	if out.process != nil {
		select {
		case out = <-out.process.exit:
		case <-p.unplugged:
		}
	}
	to.WriteString(out.stdout + out.stderr)
}
