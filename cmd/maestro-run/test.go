package main

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/runner"
)

func testCommand(argumentFiles []string) *cobra.Command {
	var given flags.Test
	command := &cobra.Command{
		Use:   "test [flags] PATH...",
		Short: "Run flows",
		Long: `Run flows, in place of "maestro test".

A PATH is a flow, a folder of flows, or FLOW:LINE to start at the step on that line.
Every flow is checked before any device starts.

The exit status is 0 if all flows passed, 1 for an error or a failed flow, 2 for
wrong usage and 130 after Ctrl-C.`,
		Example: "  maestro-run test .maestro\n  maestro-run test --format junit --shard-split 4 -e USER=ann flows",
		RunE: func(command *cobra.Command, paths []string) error {
			given.MadeFrom = argumentFiles
			if err := given.Finish(command.Flags(), paths); err != nil {
				return err
			}
			ctx := command.Context()
			if given.StopOnEOF {
				ctx = untilEOF(ctx, command.InOrStdin())
			}
			r := newRunner()
			run := r.Test
			if given.List {
				run = r.List
			} else if given.Continuous {
				run = r.Continuously
			}
			status := run(ctx, given.Request, runner.Caller{Out: command.OutOrStdout(), Err: command.ErrOrStderr()})
			if err := r.Release(); err != nil {
				command.PrintErrf("maestro-run: warning: a device was not released cleanly: %s\n", r.Secrets.Mask(err.Error()))
			}
			return exit(status)
		},
	}
	given.Register(command.Flags())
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
