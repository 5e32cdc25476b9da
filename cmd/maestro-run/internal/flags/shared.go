package flags

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/pflag"

	"maestro-tools/engine/devices"
	"maestro-tools/engine/session"
)

// Devices adds the flags that choose a device. Call finish after parsing.
func Devices(set *pflag.FlagSet, d *session.Devices) (finish func() error) {
	set.StringVarP(&d.Platform, "platform", "p", "", "`NAME` is android, ios or web")
	set.StringVar(&d.IDs, "device", "", "the `IDS` of the devices to use, with commas between")
	set.StringVar(&d.IDs, "udid", "", "")
	set.Lookup("udid").Hidden = true
	set.BoolVar(&d.Headless, "headless", false, "show no browser window")
	size := set.String("screen-size", "", "the browser's viewport, as `WxH`")
	set.StringVar(&d.Browser, "browser", "", "the Chrome, Chromium or Edge `PROGRAM` to use")
	set.StringVar(&d.AdbHost, "host", "", "use the adb server on this `HOST`")
	set.IntVar(&d.AdbPort, "port", 0, "use the adb server on this `PORT`")
	set.StringVar(&d.WDAURL, "wda-url", "", "use the WebDriverAgent that runs at `URL`")
	set.StringVar(&d.WebDriverURL, "webdriver-url", "", "get devices from the Selenium Grid or Appium server at `URL`")
	set.StringVar(&d.Capabilities, "capabilities", "", "ask that server for the capabilities in this JSON `FILE`")
	set.BoolVar(&d.ExposeHelper, "expose-helper", false, "use a phone although anyone on its network could then control it")
	return func() error {
		const largest = 16384
		d.Platform = strings.ToLower(d.Platform)
		d.Width, d.Height = pair(strings.ToLower(*size), "x")
		if *size != "" && (min(d.Width, d.Height) < 1 || max(d.Width, d.Height) > largest) {
			return fmt.Errorf("`--screen-size` takes a width and a height, such as 1280x800, not `%s`", *size)
		}
		if d.AdbPort < 0 || d.AdbPort > math.MaxUint16 {
			return fmt.Errorf("`--port` takes a number from 1 to %d", math.MaxUint16)
		}
		return devices.Validate(*d)
	}
}

// Report adds the flags that say what to make of a run's events.
func Report(set *pflag.FlagSet, r *session.Report) {
	set.StringVar(&r.Format, "format", "", "write a report: `FORMAT` is junit or html")
	set.StringVar(&r.Output, "output", "", "the report's `FILE` (default report.xml or report.html)")
	set.StringVar(&r.SuiteName, "test-suite-name", "", "the suite's `NAME` in the report")
	set.BoolVar(&r.Metrics, "metrics", false, "print each command's latency, and the work that the run did")
	set.BoolVar(&r.NoColour, "no-color", false, "print plain lines, as NO_COLOR does")
	set.BoolVar(&r.NoColour, "no-ansi", false, "")
	set.Lookup("no-ansi").Hidden = true
}
