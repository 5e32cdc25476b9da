package main

import (
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
	"maestro-tools/runtime/android"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/ios"
	"maestro-tools/runtime/web"
)

func newRunner() *runner.Runner { return runner.New(buildVersion(), drivers) }

// drivers gives each platform's driver the options that are its own.
func drivers(c session.Devices, capabilities map[string]any) map[device.Platform]device.Provider {
	return map[device.Platform]device.Provider{
		device.Web: web.New(web.Options{
			Browser: c.Browser, Headless: c.Headless, Width: c.Width, Height: c.Height,
			WebDriverURL: c.WebDriverURL, Capabilities: capabilities,
		}),
		device.Android: android.New(android.Options{
			WebDriverURL: c.WebDriverURL, Capabilities: capabilities, ExposeHelper: c.ExposeHelper, AdbHost: c.AdbHost, AdbPort: c.AdbPort,
		}),
		device.IOS: ios.New(ios.Options{WDAURL: c.WDAURL, WebDriverURL: c.WebDriverURL, Capabilities: capabilities, ExposeHelper: c.ExposeHelper}),
	}
}
