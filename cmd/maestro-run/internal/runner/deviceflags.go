package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"maestro-tools/cmd/maestro-run/internal/devices"
	"maestro-tools/runtime/device"
)

// DeviceFlags choose a device, for every command that uses one.
type DeviceFlags struct {
	devices.Choice
	screenSize string
}

// Register adds the flags to a set.
func (f *DeviceFlags) Register(set *pflag.FlagSet) {
	set.StringVarP((*string)(&f.Platform), "platform", "p", "", "`NAME` is android, ios or web")
	set.StringVar(&f.IDs, "device", "", "the `IDS` of the devices to use, with commas between")
	set.StringVar(&f.IDs, "udid", "", "")
	set.Lookup("udid").Hidden = true
	set.BoolVar(&f.Headless, "headless", false, "show no browser window")
	set.StringVar(&f.screenSize, "screen-size", "", "the browser's viewport, as `WxH`")
	set.StringVar(&f.Browser, "browser", "", "the Chrome, Chromium or Edge `PROGRAM` to use")
	set.StringVar(&f.WDAURL, "wda-url", "", "use the WebDriverAgent that runs at `URL`")
	set.StringVar(&f.WebDriverURL, "webdriver-url", "", "get devices from the Selenium Grid or Appium server at `URL`")
	set.StringVar(&f.Capabilities, "capabilities", "", "ask that server for the capabilities in this JSON `FILE`")
}

// Validate follows parsing.
func (f *DeviceFlags) Validate() error {
	f.Platform = device.Platform(strings.ToLower(string(f.Platform)))
	if f.screenSize != "" {
		const largest = 16384
		if f.Width, f.Height = pair(strings.ToLower(f.screenSize), "x"); min(f.Width, f.Height) < 1 || max(f.Width, f.Height) > largest {
			return fmt.Errorf("`--screen-size` takes a width and a height, such as 1280x800, not `%s`", f.screenSize)
		}
	}
	switch {
	case f.Platform != "" && !slices.Contains(devices.Platforms, f.Platform):
		return fmt.Errorf("`--platform` takes android, ios or web, not `%s`", f.Platform)
	case f.Capabilities != "" && f.WebDriverURL == "":
		return errors.New("`--capabilities` needs `--webdriver-url`")
	}
	return nil
}
