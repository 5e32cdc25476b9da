package main

import (
	"os"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/cmd/maestro-run/internal/mcp"
)

func mcpCommand() *cobra.Command {
	var options mcp.Options
	command := &cobra.Command{Use: "mcp", Short: "Serve a coding agent over the Model Context Protocol, on standard input and output", Args: cobra.NoArgs}
	finish := flags.Devices(command.Flags(), &options.Devices)
	folder := command.Flags().String("working-dir", ".", "the project's `FOLDER`, which paths start from")
	command.Flags().StringVar(&options.Profile, "profile", "", "take defaults from this `NAME` under [profiles] in maestro-run.toml")
	command.RunE = func(*cobra.Command, []string) error {
		if err := finish(); err != nil {
			return err
		}
		if err := os.Chdir(*folder); err != nil {
			return err
		}
		options.Version, options.Drivers = buildVersion(), drivers
		return failed(command, mcp.Serve(command.Context(), options))
	}
	return command
}
