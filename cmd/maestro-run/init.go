package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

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
		Use:     "init [DIR]",
		Short:   "Write a first flow and its settings (in .maestro by default)",
		Example: "  maestro-run init --url http://localhost:3000\n  maestro-run init --app-id com.example.shop",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			folder := append(args, ".maestro")[0]
			flow := fmt.Sprintf(firstFlow, "url", syntax.Scalar(cmp.Or(url, "http://localhost:3000")))
			if app != "" {
				flow = fmt.Sprintf(firstFlow, "appId", syntax.Scalar(app))
			}
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return failed(command, err)
			}
			if err := cmp.Or(create(command, filepath.Join(folder, "start.yaml"), flow), create(command, filepath.Join(folder, workspace.SettingsName), firstSettings)); err != nil {
				return failed(command, err)
			}
			fmt.Fprintf(command.OutOrStdout(), "Start your app, then: maestro-run test %q\n", filepath.ToSlash(folder))
			return nil
		},
	}
	command.Flags().StringVar(&url, "url", "", "the `URL` of a web app (default http://localhost:3000)")
	command.Flags().StringVar(&app, "app-id", "", "the package name or bundle `ID` of a phone app")
	command.MarkFlagsMutuallyExclusive("url", "app-id")
	return command
}

// create never overwrites.
func create(command *cobra.Command, path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		fmt.Fprintf(command.OutOrStdout(), "Kept %s, which exists\n", path)
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintf(command.OutOrStdout(), "Wrote %s\n", path)
	}
	return err
}
