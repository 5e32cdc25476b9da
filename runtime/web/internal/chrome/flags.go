package chrome

import "strings"

// Flags are the switches that make any Chromium, ours or a grid's, fit for tests.
func Flags(headless bool) []string {
	flags := []string{
		// No questions, no bubbles, no key chain.
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen",
		"--disable-infobars", "--disable-hang-monitor", "--disable-prompt-on-repost",
		"--password-store=basic", "--use-mock-keychain", "--enable-automation",
		// Nothing but the page uses the network or the processor.
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-default-apps", "--disable-extensions", "--disable-component-extensions-with-background-pages",
		"--disable-breakpad", "--disable-client-side-phishing-detection", "--disable-field-trial-config",
		"--metrics-recording-only",
		// A covered window runs at full speed, and a new page takes input at once.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--allow-pre-commit-input",
		// The same flow gives the same screen.
		"--lang=en", "--force-color-profile=srgb", "--disable-smooth-scrolling", "--disable-back-forward-cache",
		"--disable-popup-blocking",
		"--disable-features=" + strings.Join([]string{
			"PaintHolding", "ResamplingScrollEvents", "OverscrollHistoryNavigation", "TouchpadOverscrollHistoryNavigation",
			"Prerender2", "HttpsUpgrades", "Translate", "MediaRouter", "DialMediaRouteProvider", "GlobalMediaControls",
			"OptimizationHints", "AutofillServerCommunication", "LensOverlay",
			// These load pages of the browser's own with each window, which slows every start.
			"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI", "InitialWebUI", "WebUIReloadButton",
		}, ","),
	}
	if headless {
		flags = append(flags, "--headless", "--hide-scrollbars", "--mute-audio",
			// Without a screen the browser would tell pages that there is no mouse.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	return flags
}

// NoSandbox is the only way to start as root, and in most containers.
const NoSandbox = "--no-sandbox"

// LacksSandbox reports whether a browser's output says that it takes NoSandbox to start.
func LacksSandbox(output string) bool {
	return strings.Contains(output, "No usable sandbox") || strings.Contains(output, "SUID sandbox helper") ||
		strings.Contains(output, "Failed to move to new namespace")
}
