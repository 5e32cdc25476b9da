package main

import (
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"maestro-tools/runtime/android"
	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/ios"
)

func setupCommand() *cobra.Command {
	var platform string
	command := &cobra.Command{
		Use:   "setup [TARBALL...]",
		Short: "Fetch, verify and cache the helpers that run on phones",
		Long: fmt.Sprintf(`Fetch the helpers that run on phones with "npm pack", verify them and cache them.
A first run on a phone does this by itself.

Without a network, give the tarballs that these commands make elsewhere:

  npm pack %s
  npm pack %s`, android.Helper, ios.Helper),
		RunE: func(command *cobra.Command, tarballs []string) error {
			helpers := []helper.Package{android.Helper, ios.Helper}
			switch strings.ToLower(platform) {
			case "":
			case "android":
				helpers = helpers[:1]
			case "ios":
				helpers = helpers[1:]
			default:
				return fmt.Errorf("`--platform` takes android or ios, not `%s`", platform)
			}
			for _, tarball := range tarballs {
				if err := unpackAny(command, helpers, tarball); err != nil {
					return failed(command, err)
				}
			}
			for _, p := range helpers {
				if len(tarballs) == 0 && (p == android.Helper || platform != "" || runtime.GOOS == "darwin") {
					if err := getHelper(command, p, ""); err != nil {
						return failed(command, err)
					}
				}
			}
			return nil
		},
	}
	command.Flags().StringVarP(&platform, "platform", "p", "", "only the helper of `NAME`: android or ios (default: both on a Mac, else android)")
	return command
}

// unpackAny tells which helper a tarball is by its checksum.
func unpackAny(command *cobra.Command, helpers []helper.Package, tarball string) error {
	for _, p := range helpers {
		if err := getHelper(command, p, tarball); !errors.Is(err, helper.ErrWrongFile) {
			return err
		}
	}
	return fmt.Errorf("`%s` has the checksum of none of %v", tarball, helpers)
}

func getHelper(command *cobra.Command, p helper.Package, tarball string) error {
	folder, err := p.Get(command.Context(), tarball)
	if err == nil {
		fmt.Fprintf(command.OutOrStdout(), "%s is ready in %s\n", p, folder)
	}
	return err
}
