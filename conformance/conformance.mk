MAESTRO_CACHE := .cache/maestro
HARNESS := $(MAESTRO_CACHE)/classes/Main.class
ORACLE := go run ./conformance/oracle

$(MAESTRO_CACHE)/verified: conformance/harness/pom.xml conformance/harness/jars.sha256
	rm -rf $(MAESTRO_CACHE)/jars
	mvn -B -q -f $< dependency:copy-dependencies -DincludeTypes=jar -DoutputDirectory=$(abspath $(MAESTRO_CACHE))/jars
	cd $(MAESTRO_CACHE)/jars && LC_ALL=C ls | xargs shasum -a 256 | diff - $(abspath conformance/harness/jars.sha256)
	touch $@

$(HARNESS): $(MAESTRO_CACHE)/verified $(wildcard conformance/harness/*.java)
	javac -proc:none --release 17 -cp '$(MAESTRO_CACHE)/jars/*' -d $(@D) conformance/harness/*.java
	cp conformance/harness/log4j2.properties $(@D)

.PHONY: conformance-fixtures conformance-parser conformance-behaviour conformance-docs bench-run bench-counts

conformance-fixtures: $(HARNESS) ## Capture the conformance fixtures again from Maestro's jars (Java 17, Maven)
	$(ORACLE) capture

conformance-parser: $(HARNESS) ## Compare our parser with Maestro's on every flow under DIR, or else on a sweep of odd values
	$(ORACLE) parser "$(DIR)"

conformance-behaviour: $(HARNESS) build ## Run the same flows through Maestro and maestro-run on Chromium; ONLY=regexp picks some
	$(ORACLE) behaviour "$(ONLY)"

conformance-docs: ## Write docs/compatibility.md from the declared divergences
	$(ORACLE) docs

bench-counts: $(HARNESS) ## Count captures and round trips beside Maestro's engine, on two suites of MAESTRO_CORPUS
	@go run ./conformance/bench/counts "$(MAESTRO_CORPUS)"

conformance/bench/run/node_modules: conformance/bench/run/package-lock.json
	cd $(@D) && npm ci --no-audit --no-fund
	touch $@

bench-run: $(HARNESS) conformance/bench/run/node_modules build ## Time maestro-run, Maestro and Playwright on the example shop (Linux, about 3 minutes)
	@go run ./conformance/bench/run $(BENCHFLAGS)
