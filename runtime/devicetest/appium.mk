APPIUM := runtime/devicetest/appium

.PHONY: test-appium
test-appium: $(APPIUM)/node_modules/.package-lock.json ## Test both phone drivers through the real Appium server
	@.ci/need adb
	MAESTRO_TEST_APPIUM="$(CURDIR)/$(APPIUM)" go test -count=1 -run 'Appium|/real_Appium' ./runtime/ios
	MAESTRO_TEST_APPIUM="$(CURDIR)/$(APPIUM)" go test -count=1 -run Appium ./runtime/android ./cmd/maestro-run

# Listing the drivers writes their manifest, which two servers must not do at once.
$(APPIUM)/node_modules/.package-lock.json: $(APPIUM)/package-lock.json
	cd $(APPIUM) && npm ci && APPIUM_HOME="$$PWD" node node_modules/appium/index.js driver list --installed
