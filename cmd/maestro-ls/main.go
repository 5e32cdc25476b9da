// Command maestro-ls is the language server for Maestro flows, and checks them in CI.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is set by the linker in a release.
var version string

const (
	exitErrors = 1
	exitUsage  = 2
)

// exit ends the program with a status, once all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, in io.Reader, out, errOut io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetIn(in)
	root.SetOut(out)
	root.SetErr(errOut)
	command, err := root.ExecuteC()
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		return int(status)
	}
	fmt.Fprintf(errOut, "maestro-ls: %v\nRun `%s --help` for usage.\n", err, command.CommandPath())
	return exitUsage
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "maestro-ls",
		Short: "The language server and checker for Maestro flows",
		Long: `maestro-ls finds mistakes in Maestro flows without running them.

An editor starts it with no command, and speaks the Language Server Protocol on
its standard input and output. In a terminal or in CI, use "check".`,
		Example:       "  maestro-ls check .maestro\n  maestro-ls --stdio",
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("maestro-ls {{.Version}}\n")
	root.Flags().Bool("stdio", false, "serve an editor on standard input and output (the default)")
	root.AddCommand(checkCommand(), explainCommand())
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
