package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"maestro-tools/engine/devices"
	"maestro-tools/engine/session"
)

func doctorCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check what each platform needs, and say how to fix what is missing",
		Long: `Check what each platform needs, and say how to fix what is missing.

The exit status is 1 if no platform is ready, or the one given with --platform is not.`,
		Args: cobra.NoArgs,
	}
	return withDevices(command, func(_ []string, providers *devices.Providers) error {
		out, status := command.OutOrStdout(), session.ExitFailed
		for _, platform := range devices.Platforms {
			if providers.Platform != "" && providers.Platform != platform {
				continue
			}
			fmt.Fprintln(out, platform)
			ready := true
			for _, check := range providers.Of(platform).Doctor(command.Context()) {
				sign := "✓"
				if !check.OK {
					sign, ready = "✗", false
				}
				fmt.Fprintf(out, "  %s %s: %s\n", sign, check.Name, providers.Secrets.Mask(check.Detail))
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
