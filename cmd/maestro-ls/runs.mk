.PHONY: bench-warm
bench-warm: ## Time a warm run from the editor to its first step, against a cold one
	go test ./cmd/maestro-ls/internal/lsp -run '^$$' -bench WarmRun -benchtime 9x
