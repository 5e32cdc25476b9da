package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"maestro-tools/engine/host"
	"maestro-tools/engine/session"
)

// recallCommand is hidden: only maestro-ls starts it.
func recallCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "recall",
		Short:  "Answer the language server's question, on standard input, about a screen of an earlier run",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var question session.Recall
			if err := json.NewDecoder(command.InOrStdin()).Decode(&question); err != nil {
				return err
			}
			screen, err := host.Recall(command.Context(), question)
			if err == nil {
				err = json.NewEncoder(command.OutOrStdout()).Encode(screen)
			}
			return failed(command, err)
		},
	}
}
