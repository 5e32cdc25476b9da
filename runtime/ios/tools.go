package ios

import (
	"fmt"
	"os/exec"
	"strings"
	"time"

	"maestro-tools/runtime/process"
)

// How long each kind of call to xcrun, xcodebuild or ios may take.
const (
	listTimeout    = 30 * time.Second
	toolTimeout    = 2 * time.Minute
	installTimeout = 10 * time.Minute
)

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
