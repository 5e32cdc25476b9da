VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local

# Nothing here needs the C library, and loading it costs each run 1.4 MiB.
export CGO_ENABLED = 0

# What ships is built without local paths. Other builds share the tests' cache.
RELEASE = GOFLAGS=-trimpath
GOBUILD = $(BUILDENV) go build -ldflags "-s -w -X main.version=$(VERSION)"
vsix: BUILDENV = $(if $(filter host,$(VSIX_TARGETS)),,$(RELEASE))

NEED_CHROMEDRIVER = @.ci/need browser $(if $(shell command -v chromedriver),,chromium-driver)

.PHONY: build demo test test-race lint lint-go lint-js generate bench-suite bench install dist help

build: ## Build both programs into bin/
	$(GOBUILD) -o bin/ ./cmd/...

demo: build ## Check the example shop's flows, then run them in a browser
	@.ci/need browser
	bin/maestro-ls check examples/shop
	bin/maestro-run test examples/shop

test: ## Run the Go tests, installing Chromium, adb and ffmpeg if they are missing
	@.ci/need browser adb ffmpeg
	go test ./...

test-race: ## Run them, and the programs that they start, under the race detector
	@.ci/need browser adb ffmpeg
	CGO_ENABLED=1 GOFLAGS="-race $$(go env GOFLAGS)" go test ./...

lint: lint-go lint-vscode lint-js lint-workflows ## Run every linter

lint-go:
	@unformatted=$$(gofmt -l analysis cmd conformance engine runtime); [ -z "$$unformatted" ] || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet ./...
	go tool staticcheck ./...

# Files that share a scope are linted as one script.
ESLINT = editors/vscode/node_modules/.bin/eslint --config editors/vscode/eslint.plain.mjs
WEB_HOOKS = runtime/web/inpage/hooks.js
lint-js: editors/vscode/node_modules/.package-lock.json
	$(ESLINT) --ignore-pattern engine/trace/viewer engine examples/shop/scripts conformance/bench/run/*.mjs conformance/bench/run/twins $(WEB_HOOKS)
	cat $(filter-out $(WEB_HOOKS),$(wildcard runtime/web/inpage/*.js)) | $(ESLINT) --stdin --stdin-filename runtime/web/inpage/all.js
	cat examples/shop/app/*.js | $(ESLINT) --stdin --stdin-filename examples/shop/app/all.js
	cat engine/trace/viewer/*.js | $(ESLINT) --stdin --stdin-filename engine/trace/viewer/all.js

generate: conformance-docs ## Write the pages that come from the code
	go test ./engine/script/faker -run Listed -update
	go test ./analysis/lint ./analysis/reference -run Page -update

bench-suite: ## Time a suite and weigh its heap, per flow, at 100 and 1,000 flows
	go test -run '^$$' -bench Suite -benchtime 3x ./engine/runner

# One at a time, even under -j, since each needs a quiet machine.
bench: ## Print the figures of docs/performance.md (Linux, about 15 minutes)
	$(MAKE) -j1 bench-run bench-warm bench-suite bench-trace $(if $(MAESTRO_CORPUS),bench-counts) bench-ls soak-ls bench-check

install: build ## Copy both programs to PREFIX/bin (~/.local/bin)
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install bin/maestro-ls bin/maestro-run "$(DESTDIR)$(PREFIX)/bin"

dist: build ## Build the archives, the .vsix files and their checksums into dist/
	@.ci/need zip
	rm -rf dist
	$(MAKE) vsix
	VERSION=$(VERSION) .ci/dist

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /|/' | awk -F'|' '{ printf "  %-24s %s\n", $$1, $$2 }'

include $(filter-out .cache/% node_modules/%,$(wildcard */*.mk */*/*.mk))
