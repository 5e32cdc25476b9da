package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/runner"
	"maestro-tools/cmd/maestro-run/internal/session"
)

// sessionCommand is hidden: only maestro-ls starts it.
func sessionCommand() *cobra.Command {
	var idle time.Duration
	command := &cobra.Command{
		Use:    "session",
		Short:  "Keep a device warm for the language server, until standard input closes",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			warm := session.NewWarm(&runner.Runner{Version: buildVersion()}, idle)
			socket, stopListening, err := session.Listen(warm)
			if err != nil {
				return failed(command, err)
			}
			defer stopListening()
			defer warm.Release()
			fmt.Fprintln(command.OutOrStdout(), socket)
			<-untilEOF(command.Context(), command.InOrStdin()).Done()
			return nil
		},
	}
	command.Flags().DurationVar(&idle, "idle", 10*time.Minute, "release the device after this long without use")
	return command
}
