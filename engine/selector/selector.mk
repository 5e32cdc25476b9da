.PHONY: bench-selectors
bench-selectors: ## Time lookups, near misses and the picker, per node, at 5,000 and 50,000 nodes
	go test -run '^$$' -bench ScreenSize -benchtime 3x ./engine/selector
