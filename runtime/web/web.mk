GRID_POM = cmd/maestro-run/testdata/grid/pom.xml
GRID_JARS = .cache/selenium

.PHONY: test-grid bench-web

test-grid: $(GRID_JARS) ## Run the example shop and the scenarios on a real Selenium Grid: a hub and two nodes
	$(NEED_CHROMEDRIVER) $(if $(shell command -v java),,default-jre-headless)
	SELENIUM_JARS="$(CURDIR)/$(GRID_JARS)" go test ./cmd/maestro-run -run '^TestGrid$$' -count=1 -timeout 30m -v

$(GRID_JARS): $(GRID_POM)
	@.ci/need $(if $(shell command -v mvn),,maven)
	rm -rf $@ $@.part
	mvn --quiet --batch-mode --file $< dependency:copy-dependencies -DoutputDirectory="$(CURDIR)/$@.part"
	mv $@.part $@

bench-web: ## Measure the web driver alone: a capture of 500 to 50,000 elements, and a tap
	@.ci/need browser
	go test ./runtime/web -run '^$$' -bench .
