YAML_LS := .cache/yaml-language-server/node_modules/.bin/yaml-language-server
LSP_BENCH := go test ./cmd/maestro-ls/internal/lsp -run '^$$' -benchtime 1x -v -bench

.PHONY: bench-ls soak-ls

bench-ls: $(YAML_LS) ## Measure the language server beside yaml-language-server, and among 10,000 flows (needs npm)
	YAML_LANGUAGE_SERVER="$(CURDIR)/$(YAML_LS)" $(LSP_BENCH) 'BesidePeer|WorkspaceSize|SharedSubflow'

soak-ls: ## Make 100,000 edits, and check that the language server's memory stays flat
	$(LSP_BENCH) Soak

$(YAML_LS):
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix .cache/yaml-language-server yaml-language-server@1.25.0
