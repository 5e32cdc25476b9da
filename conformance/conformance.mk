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

.PHONY: conformance-fixtures conformance-parser conformance-behaviour conformance-phone conformance-libraries conformance-locales conformance-docs test-apps bench-run bench-trace bench-playwright bench-counts

conformance-fixtures: $(HARNESS) ## Capture the conformance fixtures again from Maestro's jars (Java 17, Maven)
	$(ORACLE) capture

conformance-parser: $(HARNESS) ## Compare our parser with Maestro's on every flow under DIR, or else on a sweep of odd values
	$(ORACLE) parser "$(DIR)"

conformance-behaviour: $(HARNESS) build ## Run the same flows through Maestro and maestro-run on Chromium; ONLY=regexp picks some
	$(NEED_CHROMEDRIVER)
	$(ORACLE) behaviour "$(ONLY)"

conformance-phone: $(HARNESS) ## Run the flows of MAESTRO_CORPUS through both engines on a scripted Android phone; ONLY=regexp picks some
	MAESTRO_CORPUS="$(MAESTRO_CORPUS)" $(ORACLE) phone "$(ONLY)"

conformance/scripts/libraries/node_modules: conformance/scripts/libraries/package-lock.json
	cd $(@D) && npm ci
	touch $@

conformance-libraries: conformance/scripts/libraries/node_modules $(HARNESS) ## Run the bundles of some npm libraries in both script engines
	TZ=UTC $(ORACLE) libraries $<

conformance-locales: $(HARNESS) ## Write the tables of Intl again, from the ICU in Maestro's engine
	$(ORACLE) locales engine/script/intl/tables.zip

conformance-docs: ## Write docs/compatibility.md from the declared divergences
	$(ORACLE) docs

bench-counts: $(HARNESS) ## Count captures and round trips beside Maestro's engine, on two suites of MAESTRO_CORPUS
	@go run ./conformance/bench/counts "$(MAESTRO_CORPUS)"

conformance/bench/run/node_modules: conformance/bench/run/package-lock.json
	cd $(@D) && npm ci --no-audit --no-fund
	touch $@

# An app is built in a copy, which keeps its packages out of the source tree.
.SECONDEXPANSION:
bin/apps/%/dist/app.js: $$(wildcard conformance/apps/%/*.*)
	mkdir -p bin/apps/$*
	cmp -s conformance/apps/$*/package-lock.json bin/apps/$*/package-lock.json || rm -rf bin/apps/$*/node_modules
	cp $^ bin/apps/$*
	sh bin/apps/$*/build.sh

APPS := $(patsubst conformance/%/build.sh,bin/%/dist/app.js,$(wildcard conformance/apps/*/build.sh))

test-apps: $(APPS) build ## Run flows that must pass and flows that must fail on real component libraries; ONLY=regexp picks some
	@.ci/need browser
	@go run ./conformance/apps -only "$(ONLY)"

BENCH_NEEDS := conformance/bench/run/node_modules bin/apps/mui/dist/app.js bin/apps/rnw/dist/app.js build

bench-run: $(HARNESS) $(BENCH_NEEDS) ## Time maestro-run, Playwright and Maestro on three web apps (Linux, about 6 minutes)
	$(NEED_CHROMEDRIVER)
	@go run ./conformance/bench/run $(BENCHFLAGS)

bench-trace: $(BENCH_NEEDS) ## Time the shop's 50 steps with each value of --trace; ONLY=regexp picks other cases
	@go run ./conformance/bench/run -traces -only "$(or $(ONLY),shop-long)" $(BENCHFLAGS)

bench-playwright: $(BENCH_NEEDS) ## The same without Maestro or Java, and step by step; ONLY=regexp picks cases
	@go run ./conformance/bench/run -maestro-runs 0 -steps -only "$(ONLY)" $(BENCHFLAGS)
