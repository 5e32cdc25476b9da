package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/devices"
	"maestro-tools/cmd/maestro-run/internal/runner"
)

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check what each platform needs, and say how to mend what is missing",
		Long: `Check what each platform needs, and say how to mend what is missing.

The exit status is 1 if no platform is ready, or the one given with --platform is not.`,
		Args: cobra.NoArgs,
	}
	return withDevices(command, func(_ []string, providers *devices.Providers) error {
		out, status := command.OutOrStdout(), runner.ExitFailed
		for _, platform := range devices.Platforms {
			if providers.Platform != "" && providers.Platform != platform {
				continue
			}
			fmt.Fprintln(out, platform)
			ready := true
			for _, check := range providers.Of(platform).Doctor(command.Context()) {
				ready = ready && check.OK
				fmt.Fprintf(out, "  %s %s: %s\n", map[bool]string{true: "✓", false: "✗"}[check.OK], check.Name, check.Detail)
				if check.Fix != "" {
					fmt.Fprintf(out, "      %s\n", check.Fix)
				}
			}
			if ready {
				status = 0
			}
		}
		return exit(status)
	})
}
