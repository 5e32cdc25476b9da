package report

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"maestro-tools/engine/event"
)

func junit(t *testing.T, run *Run) string {
	t.Helper()
	var b strings.Builder
	if err := JUnit(&b, run); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(b.String()), new(struct{})); err != nil {
		t.Fatalf("%v in:\n%s", err, &b)
	}
	return b.String()
}

func TestJUnitHasMaestrosShape(t *testing.T) {
	equal(t, junit(t, sample("").run()), `
<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="Test Suite" device="Pixel 8" tests="5" failures="1" skipped="1" time="0.300" timestamp="2026-03-04T09:30:00">
    <testcase id="T-1" name="Login" classname="Login" file="login.yaml" time="0.060" timestamp="2026-03-04T09:30:00" status="SUCCESS">
      <properties>
        <property name="owner" value="ann"></property>
        <property name="tags" value="smoke, auth"></property>
      </properties>
    </testcase>
    <testcase id="Orders" name="Orders" classname="Orders" file="orders.yaml" time="0.090" timestamp="2026-03-04T09:30:00" status="ERROR">
      <failure>sub.yaml:6:3: nothing matches `+"`shipped`"+`
  6 | - assertVisible: shipped
included from orders.yaml:4:3
nearest on the screen:
  &#34;Order 12 shipped&#34; matches only part of the text
screenshot: out/orders/failure.png
device log: out/orders/device.log</failure>
    </testcase>
    <testcase id="Search" name="Search" classname="Search" file="search.yaml" time="0.030" timestamp="2026-03-04T09:30:00" status="SUCCESS">
      <properties>
        <property name="flaky" value="true"></property>
      </properties>
    </testcase>
    <testcase id="Banner" name="Banner" classname="Banner" file="banner.yaml" time="0.030" timestamp="2026-03-04T09:30:00" status="SUCCESS"></testcase>
    <testcase id="Basket" name="Basket" classname="Basket" file="basket.yaml" time="0.010" timestamp="2026-03-04T09:30:00" status="CANCELED">
      <skipped>an earlier flow failed</skipped>
    </testcase>
  </testsuite>
</testsuites>
`)
}

func TestJUnitHasASuiteForEachDevice(t *testing.T) {
	r := begin(event.Event{Name: "Nightly"})
	for i, device := range []*event.Device{pixel, iphone, pixel} {
		r.flow([]string{"Login", "Login", "Pay"}[i], event.Event{Device: device}).succeed()
	}
	contains(t, junit(t, r.end(event.Passed).run()), `name="Nightly" device="Pixel 8" tests="2"`, `name="Nightly" device="iPhone 15" tests="1"`)
}

func TestJUnitHasASuiteForEachBrowserThatRanEveryFlow(t *testing.T) {
	r := begin(event.Event{})
	for _, name := range []string{"Login", "Login", "Pay", "Pay"} {
		r.flow(name, event.Event{Device: &event.Device{ID: "chromium"}}).succeed()
	}
	if report := junit(t, r.end(event.Passed).run()); strings.Count(report, `tests="2"`) != 2 {
		t.Error(report)
	}
}

func TestJUnitIsNotGreenWhenOnlyTheRunFailed(t *testing.T) {
	r := begin(event.Event{})
	r.add(event.Log, event.Event{Level: event.Error, Message: "the device did not open"})
	contains(t, junit(t, r.end(event.Failed).run()), `failures="1"`, "the device did not open</failure>")
	contains(t, junit(t, new(Collector).Run()), `tests="0" failures="0"`)
}

func TestJUnitStaysWellFormed(t *testing.T) {
	var document struct {
		Cases []junitCase `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(junit(t, hostileRun().run())), &document); err != nil || len(document.Cases) != 2 {
		t.Fatal(err, document)
	}
	contains(t, document.Cases[0].Name, `</script></title><img src=x onerror="window.hit=1">'&]]>\x1b[2J`)
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAReportThatCannotBeWrittenIsAnError(t *testing.T) {
	for name, write := range map[string]func(io.Writer, *Run) error{"JUnit": JUnit, "HTML": HTML} {
		if err := write(fullDisk{}, sample("").run()); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
