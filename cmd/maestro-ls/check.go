package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"

	"github.com/spf13/cobra"

	"maestro-tools/analysis/drift"
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/cmd/maestro-ls/internal/findings"
)

type checkFlags struct {
	format, expressions, since string
	fix, hints                 bool
}

func checkCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check [flags] [PATH...]",
		Short: "Find mistakes in flows",
		Long: `Check flows, with their subflows, scripts, config.yaml and maestro-run.toml.

In a folder (by default this one) it takes every Maestro file, hidden folders
included, and leaves alone other YAML, node_modules and what .gitignore names.
A file that you name is always checked.

In a git repository it also reads the app's source, and warns of each selector
that the app had when the line was written and has since lost.

Exit status: 0 if there is no error (warnings do not count), 1 if there is one,
2 for wrong usage.`,
		Example: `  maestro-ls check .maestro
  maestro-ls check --expressions javascript --fix flows/sign-in.yaml
  maestro-ls check --since origin/main .maestro
  maestro-ls check --format sarif . > maestro.sarif`,
		RunE: func(command *cobra.Command, paths []string) error { return check(command, flags, paths) },
	}
	command.Flags().StringVar(&flags.format, "format", "text", "the `FORMAT` of the output: text, json, sarif or github")
	command.Flags().StringVar(&flags.expressions, "expressions", "", "the `MODE` of ${...}: lookup or javascript (default: as maestro-run.toml says, or lookup)")
	command.Flags().StringVar(&flags.since, "since", "", "of the stale selectors, report those that the changes since this git `REF` broke")
	command.Flags().BoolVar(&flags.fix, "fix", false, "apply the fixes that need no judgement, then report what is left")
	command.Flags().BoolVar(&flags.hints, "hints", false, "show hints in text and github output too")
	for flag, values := range map[string][]string{"format": {"text", "json", "sarif", "github"}, "expressions": {"lookup", "javascript"}} {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	return command
}

func check(command *cobra.Command, flags checkFlags, paths []string) error {
	write, mode := findings.Formats[flags.format], flow.Mode(flags.expressions)
	if write == nil {
		return fmt.Errorf("--format takes text, json, sarif or github, not %q", flags.format)
	} else if mode != "" && mode != flow.LookupMode && mode != flow.JavaScriptMode {
		return fmt.Errorf("--expressions takes lookup or javascript, not %q", mode)
	}
	if flags.since == "" && command.Flags().Changed("since") {
		return errors.New("--since takes a branch, a tag or a commit, and is empty")
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	ws := workspace.New(mode)
	ws.SetBudget(workspace.Budget)
	files, err := ws.Gather(paths)
	if err != nil {
		return err
	}
	stale, err := drift.FindStale(command.Context(), ws, files, flags.since)
	if err != nil && flags.since != "" {
		return fmt.Errorf("--since: %w", err)
	} else if err != nil {
		command.PrintErrln("maestro-ls: stale selectors may be missed:", err)
	}
	linter := lint.New(ws)
	linter.SetStale(stale)
	report := findings.Report{Files: len(files), Hints: flags.hints, Colour: wantsColour(command.OutOrStdout()), Version: buildVersion()}
	var unwritten error
	if flags.fix {
		report.Fixed, unwritten = fix(ws, linter, files, func(text string) { command.PrintErrln("maestro-ls:", text) })
	}
	var found source.Diagnostics
	secrets := secret.NewSet()
	for _, path := range files {
		secrets.Declare(ws.Settings(path).Secrets...)
	}
	for path := range withinBudget(ws, files) {
		found = append(found, linter.Check(path)...)
		// The linter masks a file's own secrets, but one file may spell out another's.
		ws.AddSecrets(secrets, path)
	}
	for _, d := range lint.FoldHints(found) {
		report.Diagnostics = append(report.Diagnostics, secrets.Diagnostic(d))
	}
	out := bufio.NewWriter(command.OutOrStdout())
	if err := errors.Join(write(out, report), out.Flush(), unwritten); err != nil {
		command.PrintErrln("maestro-ls:", err)
		return exit(exitErrors)
	} else if report.Diagnostics.FirstError() != nil {
		return exit(exitErrors)
	}
	return nil
}

// withinBudget yields the files, and trims the workspace now and then. To trim after
// each file could cost the linter what it knows across files every time.
func withinBudget(ws *workspace.Workspace, files []string) iter.Seq[string] {
	const batch = 500
	return func(yield func(string) bool) {
		for i, path := range files {
			if !yield(path) {
				return
			}
			if (i+1)%batch == 0 {
				ws.Trim()
			}
		}
	}
}

func wantsColour(out io.Writer) bool {
	return isTerminal(out) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
