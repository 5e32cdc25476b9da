package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/session"

	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine/devices"
	"maestro-tools/runtime/device"
)

// withDevices makes a command that takes the device flags.
func withDevices(command *cobra.Command, run func(args []string, providers *devices.Providers) error) *cobra.Command {
	var choice session.Devices
	finish := flags.Devices(command.Flags(), &choice)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := finish(); err != nil {
			return err
		}
		if here, err := os.Getwd(); err == nil && workspace.New("").SettingsIn(here).ExposeHelper {
			choice.ExposeHelper = true
		}
		providers, err := devices.New(drivers, choice, 0, secret.NewSet())
		if err != nil {
			return failed(command, err)
		}
		defer providers.Close()
		return run(args, providers)
	}
	return command
}

func devicesCommand() *cobra.Command {
	type entry struct {
		ID       string          `json:"id"`
		Name     string          `json:"name"`
		Platform device.Platform `json:"platform"`
		Problem  string          `json:"problem,omitempty"`
	}
	command := &cobra.Command{Use: "devices", Short: "List the devices that flows can run on", Args: cobra.NoArgs}
	asJSON := command.Flags().Bool("json", false, "print one JSON array")
	return withDevices(command, func(_ []string, providers *devices.Providers) error {
		list, fault := providers.List(command.Context(), devices.Platforms...)
		if fault != nil {
			command.PrintErrf("maestro-run: warning: %s\n", providers.Secrets.Mask(fault.Error()))
		}
		entries := []entry{}
		for _, d := range list {
			entries = append(entries, entry{d.ID, d.Name, d.Platform, d.Problem})
		}
		if *asJSON {
			return failed(command, json.NewEncoder(command.OutOrStdout()).Encode(entries))
		}
		if len(entries) == 0 {
			fmt.Fprintln(command.OutOrStdout(), "There are no devices; `maestro-run doctor` says what is missing.")
			return nil
		}
		table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tPLATFORM\tNAME\tSTATE")
		for _, e := range entries {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.ID, e.Platform, e.Name, cmp.Or(e.Problem, "ready"))
		}
		return failed(command, table.Flush())
	})
}
