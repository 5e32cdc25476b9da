package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

const firstFlow = `%s: %s
name: The app starts
---
- launchApp
- takeScreenshot: start
# Go on with steps such as these. "maestro-run hierarchy" lists what can be tapped.
# - tapOn: Sign in
# - inputText: ${USER_NAME}
# - assertVisible: Welcome
`

const firstSettings = `# Settings for maestro-run and maestro-ls. Maestro itself never reads this file.

# "lookup" allows variables and paths in ${...}; "javascript" allows any expression.
expressions = "lookup"

# Defaults for variables. A profile or -e overrides them.
env = { USER_NAME = "guest" }

# [profiles.staging]
# platform = "android"
# env = { USER_NAME = "tester" }
`

func initCommand() *cobra.Command {
	var app, url string
	command := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write the settings that a project's flows need, or else a first flow",
		Long: `In a folder that has flows (by default this one), write the settings that they
need, once for each suite, and list the variables that come from outside.

Where there is none, write a first flow and its settings, in DIR or .maestro.`,
		Example: "  maestro-run init\n  maestro-run init --url http://localhost:3000\n  maestro-run init --app-id com.example.shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			project, err := filepath.Abs(append(args, ".")[0])
			if err != nil {
				return failed(command, err)
			}
			ws := workspace.New("")
			if files := ws.Scan(project); len(ws.Flows()) > 0 {
				err = adopt(command.OutOrStdout(), ws, files)
			} else if app != "" {
				err = startSuite(command.OutOrStdout(), append(args, ".maestro")[0], "appId", app)
			} else {
				err = startSuite(command.OutOrStdout(), append(args, ".maestro")[0], "url", cmp.Or(url, "http://localhost:3000"))
			}
			if err != nil {
				return failed(command, err)
			}
			return nil
		},
	}
	command.Flags().StringVar(&url, "url", "", "the `URL` of a web app (default http://localhost:3000)")
	command.Flags().StringVar(&app, "app-id", "", "the package name or bundle `ID` of a phone app")
	command.MarkFlagsMutuallyExclusive("url", "app-id")
	return command
}

// startSuite overwrites nothing.
func startSuite(out io.Writer, folder, key, app string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, file := range [][2]string{{"start.yaml", fmt.Sprintf(firstFlow, key, syntax.Scalar(app))}, {workspace.SettingsName, firstSettings}} {
		path := filepath.Join(folder, file[0])
		switch err := workspace.Create(path, file[1]); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintf(out, "Kept %s, which exists\n", path)
		case err != nil:
			return fmt.Errorf("cannot write %s: %w", path, err)
		default:
			fmt.Fprintf(out, "Wrote %s\n", path)
		}
	}
	fmt.Fprintf(out, "Start your app, then: maestro-run test %q\n", filepath.ToSlash(folder))
	return nil
}

// adopt writes the settings that some flows need.
func adopt(out io.Writer, ws *workspace.Workspace, files []string) error {
	noun := "flows"
	if len(ws.Flows()) == 1 {
		noun = "flow"
	}
	fmt.Fprintf(out, "Kept the %d %s here, and added none.\n", len(ws.Flows()), noun)
	all := lint.New(ws).Needs(files...)
	if len(all) == 0 {
		fmt.Fprintln(out, "There are no settings to write.")
	}
	for _, needs := range all {
		if fault := needs.Settings.Diagnostics.FirstError(); fault != nil {
			return fmt.Errorf("%s: %s", fault.Span, ws.Secrets(needs.Path).Diagnostic(fault).Message)
		}
		fix := lint.Settle("", []*lint.Needs{needs})
		if err := workspace.Save(fix); err != nil {
			return err
		}
		verb := "Kept"
		if fix.Creates != nil {
			verb = "Wrote"
		} else if fix.Edits != nil {
			verb = "Changed"
		}
		fmt.Fprintf(out, "%s %s\n", verb, source.DisplayPath(needs.Path))
		if needs.JavaScript {
			fmt.Fprintln(out, `  expressions = "javascript", since the flows use JavaScript in ${...}`)
		}
		if names := strings.Join(needs.Outside, ", "); names != "" && needs.Settings.Variables == nil {
			fmt.Fprintf(out, "  These variables come from outside, as with -e NAME=VALUE: %s\n", names)
		} else if names != "" {
			fmt.Fprintf(out, "  Its `variables` lack these names, which no file defines: %s\n", names)
		}
	}
	return nil
}
