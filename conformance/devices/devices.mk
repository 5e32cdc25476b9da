DEVICE_RESULTS := .cache/devices
MAESTRO_CLI ?= maestro

.PHONY: test-android test-ios bench-android lint-workflows

test-android: ## Run the Settings flow on the attached Android device
test-ios: ## Run the Settings flow on the booted simulator or the attached iPhone
test-android test-ios: test-%: build
	mkdir -p $(DEVICE_RESULTS)
	bin/maestro-run test --platform $* --metrics --events $(DEVICE_RESULTS)/$*.jsonl \
		--test-output-dir $(DEVICE_RESULTS)/$* conformance/devices/$*.yaml

bench-android: build ## Time the Settings flow with maestro-run and with Maestro on one Android device (hyperfine, MAESTRO_CLI)
	mkdir -p $(DEVICE_RESULTS)
	hyperfine --warmup 1 --runs 5 \
		--export-markdown $(DEVICE_RESULTS)/timing.md --export-json $(DEVICE_RESULTS)/timing.json \
		--command-name maestro-run 'bin/maestro-run test --platform android conformance/devices/android.yaml' \
		--command-name Maestro '$(MAESTRO_CLI) test --platform android conformance/devices/android.yaml'

lint-workflows: ## Check every GitHub Actions workflow with actionlint
	go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.12 .github/workflows/*.yml examples/ci/github.yml
