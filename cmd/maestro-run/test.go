package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/runner"
)

func testCommand() *cobra.Command {
	var flags runner.Flags
	command := &cobra.Command{
		Use:   "test [flags] PATH...",
		Short: "Run flows",
		Long: `Run flows, in place of "maestro test".

A PATH is a flow, a folder of flows, or FLOW:LINE to start at the step on that line.
Every flow is checked before any device starts.

The exit status is 0 if all flows passed, 1 for an error or a failed flow, 2 for
wrong usage and 130 after Ctrl-C.`,
		Example: "  maestro-run test .maestro\n  maestro-run test --format junit --shard-split 4 -e USER=ann flows",
		RunE: func(command *cobra.Command, _ []string) error {
			if err := flags.Validate(command.Flags()); err != nil {
				return err
			}
			ctx := command.Context()
			if flags.StopOnEOF {
				ctx = untilEOF(ctx, command.InOrStdin())
			}
			r := &runner.Runner{Version: buildVersion()}
			run := r.Test
			if flags.Continuous {
				run = r.Continuously
			}
			status := run(ctx, runner.Request{Flags: &flags, Out: command.OutOrStdout(), Err: command.ErrOrStderr()})
			if err := r.Release(); err != nil {
				command.PrintErrf("maestro-run: warning: a device was not released cleanly: %v\n", err)
			}
			return exit(status)
		},
	}
	flags.Register(command.Flags())
	return command
}

// untilEOF ends when input does, as when the program that started us dies.
func untilEOF(ctx context.Context, input io.Reader) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, input)
	}()
	return ctx
}
