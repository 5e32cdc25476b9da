VSCODE := editors/vscode
# VS Code's names for the platforms. `make vsix VSIX_TARGETS=host` builds this machine's only.
VSIX_TARGETS ?= linux-x64 linux-arm64 darwin-x64 darwin-arm64 win32-x64 win32-arm64
VSIX_HOST = $(subst windows,win32,$(shell go env GOHOSTOS))-$(subst amd64,x64,$(shell go env GOHOSTARCH))
CODE_SERVER := .cache/code-server/bin/code-server
CHROMIUM ?= $$(command -v chromium || command -v chromium-browser || command -v google-chrome)

.PHONY: vsix vscode-bundle lint-vscode test-vscode

vsix: vscode-bundle ## Package the VS Code extension into dist/, one .vsix per platform
	mkdir -p dist
	set -e; for target in $(subst host,$(VSIX_HOST),$(VSIX_TARGETS)); do \
	  rm -rf $(VSCODE)/bin; \
	  export GOOS=$$(echo $${target%-*} | sed s/win32/windows/) GOARCH=$$(echo $${target#*-} | sed s/x64/amd64/); \
	  $(GOBUILD) -o $(VSCODE)/bin/ ./cmd/...; \
	  (cd $(VSCODE) && npm ls --omit=dev --all --parseable) | tail -n +2 | tr '\n' '\0' | \
	    xargs -0 .ci/licences >$(VSCODE)/bin/THIRD_PARTY_LICENSES.txt; \
	  (cd $(VSCODE) && npx vsce package --no-dependencies --allow-missing-repository --skip-license \
	    --target $$target --out ../../dist/maestro-tools-$$target.vsix); \
	done

vscode-bundle: $(VSCODE)/node_modules/.package-lock.json
	cd $(VSCODE) && npm run --silent build

lint-vscode: $(VSCODE)/node_modules/.package-lock.json ## Type-check and lint the VS Code extension
	cd $(VSCODE) && npm run --silent lint

test-vscode: $(CODE_SERVER) ## Drive the packaged extension in VS Code (needs micromamba and Chromium)
	@.ci/need browser
	$(MAKE) vsix VSIX_TARGETS=host
	cd $(VSCODE) && npm run --silent build:test
	CODE_SERVER=$(abspath $(CODE_SERVER)) CHROMIUM=$(CHROMIUM) VSIX=dist/maestro-tools-$(VSIX_HOST).vsix \
	  node --enable-source-maps --test-reporter=spec $(VSCODE)/out/test/editor.test.js

$(VSCODE)/node_modules/.package-lock.json: $(VSCODE)/package-lock.json
	cd $(VSCODE) && npm ci

$(CODE_SERVER):
	micromamba create --yes --quiet --prefix $(abspath .cache/code-server) --override-channels --channel conda-forge code-server=4.114.0
