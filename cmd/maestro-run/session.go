package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"maestro-tools/engine/host"
)

// sessionCommand is hidden: only a session.Hub starts it.
func sessionCommand() *cobra.Command {
	var idle time.Duration
	var agent bool
	command := &cobra.Command{
		Use:    "session",
		Short:  "Keep a device warm for the language server, until standard input closes",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			warm := host.NewWarm(newRunner(), idle, agent)
			// Without a socket, a debugger only cannot ask for the device.
			_ = warm.Server.Listen()
			select {
			case <-warm.Server.Serve(os.Stdin, os.Stdout):
			case <-command.Context().Done():
			}
			warm.Server.Stop()
			warm.Release()
			warm.Server.Close()
			return nil
		},
	}
	command.Flags().DurationVar(&idle, "idle", 10*time.Minute, "release the device after this long without use")
	command.Flags().BoolVar(&agent, "agent", false, "serve a coding agent")
	return command
}
