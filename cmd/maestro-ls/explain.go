package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"maestro-tools/analysis/lint"
	"maestro-tools/analysis/source"
	"maestro-tools/cmd/maestro-ls/internal/manual"
)

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "explain [CODE]",
		Short:   "Describe a rule, or list the rules",
		Example: "  maestro-ls explain missing-file",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, codes []string) error {
			if len(codes) == 0 {
				for _, rule := range lint.Rules() {
					fmt.Fprintf(command.OutOrStdout(), "%-8s %s\n", rule.Severity, rule.Code)
				}
				return nil
			}
			entry := manual.Entry(source.Code(codes[0]))
			if entry == "" {
				return fmt.Errorf("no rule is called %q; `maestro-ls explain` lists them", codes[0])
			}
			_, err := fmt.Fprint(command.OutOrStdout(), entry)
			return err
		},
	}
	for _, rule := range lint.Rules() {
		command.ValidArgs = append(command.ValidArgs, string(rule.Code))
	}
	return command
}
