package ios

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
)

// How long each kind of call to xcrun, xcodebuild or ios may take.
const (
	listTimeout    = 30 * time.Second
	toolTimeout    = 2 * time.Minute
	installTimeout = 10 * time.Minute
)

// toolFailure is webdriver.Refusal for a program: only a message that matches
// known is a refusal, and any other is a fault.
func toolFailure(err error, what string, known *regexp.Regexp) error {
	failure, ok := errors.AsType[*process.Error](err)
	switch {
	case !ok:
		return err
	case known != nil && known.MatchString(failure.Output):
		return device.Refused("cannot %s: %s", what, failure.Output)
	}
	return fmt.Errorf("cannot %s: %s", what, failure.Output)
}

// service is a program that runs until it is stopped, with what it has printed.
type service struct {
	*process.Process
	program string
	output  process.Tail
}

func startService(cmd *exec.Cmd, options process.Options) (s *service, err error) {
	s = &service{program: cmd.Args[0]}
	cmd.Stdout, cmd.Stderr = &s.output, &s.output
	options.Grace = process.Grace
	s.Process, err = process.Start(cmd, options)
	return s, err
}

func (s *service) stop() { _ = s.Stop() }

// lastWords completes a message about a service that has ended.
func (s *service) lastWords() string {
	return strings.TrimRight(fmt.Sprintf("; %s ended\n%s", s.program, process.Summary(s.output.Take())), "\n")
}
