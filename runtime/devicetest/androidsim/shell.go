package androidsim

import (
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
)

// output is how a command ended, or the process that it goes on as.
type output struct {
	stdout, stderr string
	status         byte
	process        *process
}

func prints(format string, args ...any) output {
	return output{stdout: fmt.Sprintf(format, args...) + "\n"}
}

func fails(status byte, format string, args ...any) output {
	return output{stderr: fmt.Sprintf(format, args...) + "\n", status: status}
}

// process is a command that keeps running.
type process struct {
	line   string
	exit   chan output
	hangUp func()
	// printed carries what it prints as it runs, if anything.
	printed chan string
}

func newProcess(line string, hangUp func()) *process {
	return &process{line: line, exit: make(chan output, 1), hangUp: hangUp}
}

// command is one form of a program's arguments. In a form, _ is any one word
// and a final ... is any number; run gets the words that stand for them.
type command struct {
	form  string
	since int // API level
	run   func(p *Phone, words []string) output
}

func (c command) match(words []string) (open []string, ok bool) {
	form := strings.Fields(c.form)
	for i, want := range form {
		switch {
		case want == "...":
			return append(open, words[i:]...), true
		case i >= len(words):
			return nil, false
		case want == "_":
			open = append(open, words[i])
		case want != words[i]:
			return nil, false
		}
	}
	return open, len(words) == len(form)
}

// split has a real sh parse a command line, with no programs within its reach.
func (p *Phone) split(line string) []string {
	sh := exec.Command("sh", "-c", `printf '%s\0' `+line)
	sh.Env = []string{"PATH=/nonexistent", "HOME=/data"}
	words, err := sh.CombinedOutput()
	if err != nil || !strings.HasSuffix(string(words), "\x00") {
		p.reject("%q, which is not one simple command: %v %s", line, err, words)
		return []string{"false"}
	}
	return strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
}

// sh runs a command line.
func (p *Phone) sh(line string) output {
	if out, ok := p.runAppiumLine(line); ok {
		return out
	}
	words := p.split(line)
	if !p.arrive(strings.Join(words, " ")) {
		return output{process: newProcess(line, func() {})}
	}
	if len(words) == 4 && strings.Join(words[:3], " ") == "exec sh -c" {
		return p.runScript(words[3:])
	}
	return p.exec(words...)
}

func (p *Phone) exec(words ...string) output {
	p.mu.Lock()
	defer p.mu.Unlock()
	commands := slices.Concat(activityCommands, packageCommands, systemCommands)
	if p.underAppium {
		commands = append(commands, appiumCommands...)
	}
	for _, c := range commands {
		if open, ok := c.match(words); ok && p.options.APILevel >= c.since {
			return c.run(p, open)
		}
	}
	return p.refuse("the command %q at API level %d", words, p.options.APILevel)
}

// refuse fails the test and the command.
func (p *Phone) refuse(format string, args ...any) output {
	p.reject(format, args...)
	return fails(127, "not simulated")
}

func isNumber(text string, bits int) bool {
	_, err := strconv.ParseInt(text, 10, bits)
	return err == nil
}
