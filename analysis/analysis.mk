FUZZTIME ?= 2m

.PHONY: bench-check fuzz-check
bench-check: ## Measure parsing by length, an edit by workspace size, and check on $MAESTRO_CORPUS
	go test ./analysis/flow ./analysis/lint -run '^$$' -bench . -p 1

fuzz-check: ## Fuzz the flow parser, templates and the rules, each for FUZZTIME
	go test ./analysis/flow -run '^$$' -fuzz '^FuzzFlow$$' -fuzztime $(FUZZTIME) -parallel 1
	go test ./analysis/flow -run '^$$' -fuzz '^FuzzTemplate$$' -fuzztime $(FUZZTIME) -parallel 1
	go test ./analysis/lint -run '^$$' -fuzz '^FuzzCheck$$' -fuzztime $(FUZZTIME) -parallel 1
