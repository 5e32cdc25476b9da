.PHONY: fuzz-patterns
fuzz-patterns: ## Compare 300,000 selector patterns with Java 17, then fuzz the translator for two minutes
	go test -run AgreesWithJava ./analysis/pattern -java-patterns 300000
	go test -run '^$$' -fuzz FuzzTranslate -fuzztime 2m -fuzzminimizetime 50x -parallel 1 ./analysis/pattern
