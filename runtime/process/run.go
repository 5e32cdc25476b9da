package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Grace is long enough for a tool to finish a video or to end a test session.
const Grace = 8 * time.Second

// Error says that a program ran and failed. Output is a summary of what it printed.
type Error struct{ Program, Output string }

func (e *Error) Error() string { return e.Program + ": " + e.Output }

// Said reports whether err is an Error whose output has any of the phrases.
func Said(err error, phrases ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(failure.Output, phrase) })
}

// Run runs a program to its end, with no shell, and returns its standard output.
func Run(ctx context.Context, timeout time.Duration, program string, args ...string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	var stdout, stderr Tail
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	p, err := Start(cmd, Options{Grace: Grace})
	if err != nil {
		return "", err
	}
	defer p.Stop()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case <-time.After(timeout):
		return "", fmt.Errorf("%s did not finish within %s", program, timeout)
	case <-p.Done():
	}
	if err := p.Wait(); err != nil {
		return "", &Error{program, cmp.Or(Summary(stdout.Take()+"\n"+stderr.Take()), err.Error())}
	}
	return stdout.Take(), nil
}
