// Command maestro-ls is the language server for Maestro flows, and checks them in CI.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"maestro-tools/analysis/reference"
	"maestro-tools/cmd/maestro-ls/internal/lsp"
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
		RunE: func(command *cobra.Command, _ []string) error {
			if stdio, _ := command.Flags().GetBool("stdio"); !stdio && isTerminal(command.InOrStdin()) {
				return command.Help()
			}
			return exit(lsp.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), buildVersion()))
		},
	}
	root.SetVersionTemplate("maestro-ls {{.Version}}\n")
	root.Flags().Bool("stdio", false, "serve an editor on standard input and output (the default)")
	// Some clients add this to the command line of every server.
	root.Flags().String("clientProcessId", "", "")
	root.Flags().Lookup("clientProcessId").Hidden = true
	root.AddCommand(checkCommand(), explainCommand(), schemaCommand())
	return root
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of a flow",
		Example: "  maestro-ls schema > flow.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := command.OutOrStdout().Write(reference.Schema())
			return err
		},
	}
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok {
		return info.Main.Version
	}
	return version
}
