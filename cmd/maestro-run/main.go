// Command maestro-run runs Maestro flows on Android, iOS and the web.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/report"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// version is set by the linker in a release.
var version string

// exit ends the program with a status, once all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// exitGrace is the time after a signal for releasing devices and writing reports. A
// device that hangs, or a pipe that nobody reads, holds the program up no longer.
const exitGrace = 20 * time.Second

func main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C ends the program at once
		time.Sleep(exitGrace)
		os.Exit(session.ExitInterrupted)
	})
	// A reader that goes away, such as `head`, must not keep a device from being released.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	arguments, files, err := flags.Expand(os.Args[1:])
	root := rootCommand(files)
	command := root
	arguments = commandFirst(root, arguments)
	if err == nil {
		root.SetArgs(arguments)
		command, err = root.ExecuteContextC(ctx)
	}
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		os.Exit(int(status))
	}
	abandon(root, arguments)
	fmt.Fprintf(os.Stderr, "maestro-run: %v\nRun `%s --help` for usage.\n", err, command.CommandPath())
	os.Exit(session.ExitUsage)
}

// abandon leaves nothing green where a command line that is wrong would have written.
func abandon(root *cobra.Command, arguments []string) {
	command, rest, _ := root.Find(arguments)
	switch given := flags.Salvage(rest); {
	case given.List:
	case command.Name() == "report":
		report.Output(given.Report).Withdraw()
	case command.Name() == "test" || command == root:
		runner.Abandon(given.Request)
	}
}

// rootCommand takes the files that the arguments were read from, which no output may overwrite.
func rootCommand(argumentFiles []string) *cobra.Command {
	root := &cobra.Command{
		Use:           "maestro-run",
		Short:         "Run Maestro flows on Android, iOS and the web",
		Example:       "  maestro-run test .maestro\n  maestro-run test -e USER=ann checkout.yaml:12\n  maestro-run doctor",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("maestro-run {{.Version}}\n")
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return flags.Explain(err) })
	root.AddCommand(testCommand(argumentFiles), reportCommand(argumentFiles), devicesCommand(), hierarchyCommand(), doctorCommand(), setupCommand(), initCommand(), dapCommand(), mcpCommand(), sessionCommand(), recallCommand())
	return root
}

// commandFirst moves the command ahead of the flags that Maestro takes before it.
func commandFirst(root *cobra.Command, args []string) []string {
	known := testCommand(nil).Flags()
	for i := 0; i < len(args); i++ {
		if slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == args[i] }) {
			return slices.Concat(args[i:i+1], args[:i], args[i+1:])
		}
		if len(args[i]) < 2 || args[i][0] != '-' || args[i] == "-h" || args[i] == "--help" {
			break
		} else if _, takesNext := errors.AsType[*pflag.ValueRequiredError](known.Parse(args[i : i+1])); takesNext {
			i++
		}
	}
	return args
}

// failed prints an error that is not one of usage.
func failed(command *cobra.Command, err error) error {
	if err == nil {
		return nil
	} else if command.Context().Err() != nil {
		return exit(session.ExitInterrupted)
	}
	command.PrintErrf("maestro-run: %v\n", err)
	return exit(session.ExitFailed)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
