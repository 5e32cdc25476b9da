package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/report"
	"maestro-tools/engine/session"
)

func reportCommand(argumentFiles []string) *cobra.Command {
	var output report.Output
	command := &cobra.Command{
		Use:   "report [flags] EVENTS...",
		Short: "Merge event logs into one summary or report",
		Long: `Merge the logs that "test --events" wrote into one summary, and a report if --format is given.

The exit status is that of the merged run: 1 if a flow failed, a log was cut off or
a shard is missing.`,
		Example: "  maestro-run report --format html --output report.html shard-*.jsonl",
		RunE: func(command *cobra.Command, logs []string) error {
			if err := output.Validate(); err != nil {
				return err
			}
			if report.IsAmong(output.Path(), slices.Concat(logs, argumentFiles)) {
				return report.WouldOverwrite("output", output.Path())
			}
			// From here on nothing needs cleaning up, and no earlier green report stands.
			output.SaveUnfinished()
			if len(logs) == 0 {
				return errors.New("name an event log to read")
			}
			context.AfterFunc(command.Context(), func() { os.Exit(session.ExitInterrupted) })
			var runs []*report.Run
			for _, log := range logs {
				run, err := readLog(log)
				if err != nil {
					return failed(command, err)
				}
				runs = append(runs, run)
			}
			run := report.Merge(runs...)
			output.Summarise(command.OutOrStdout(), run)
			err := output.Save(command.OutOrStdout(), run)
			if err != nil || !run.Failed() {
				return failed(command, err)
			}
			return exit(session.ExitFailed)
		},
	}
	flags.Report(command.Flags(), (*session.Report)(&output))
	return command
}

func readLog(path string) (*report.Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return report.Read(path, file)
}
