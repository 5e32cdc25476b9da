.PHONY: bench-reports
bench-reports: ## Time the console and the reports, per flow, at 100 and 1,000 flows
	go test -run '^$$' -bench Reports -benchtime 3x ./engine/report
