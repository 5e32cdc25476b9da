package main

import (
	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/debugger"
)

func dapCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dap",
		Short: "Debug a flow: speak the Debug Adapter Protocol on standard input and output",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return failed(command, debugger.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), newRunner()))
		},
	}
}
