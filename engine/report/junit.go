package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"maestro-tools/engine/event"
)

type junitSuite struct {
	Name      string      `xml:"name,attr"`
	Device    string      `xml:"device,attr,omitempty"`
	Tests     int         `xml:"tests,attr"`
	Failures  int         `xml:"failures,attr"`
	Skipped   int         `xml:"skipped,attr,omitempty"`
	Time      string      `xml:"time,attr"`
	Timestamp string      `xml:"timestamp,attr"`
	Cases     []junitCase `xml:"testcase"`
	Warnings  junitText   `xml:"system-err,omitempty"`
}

type junitCase struct {
	ID         string           `xml:"id,attr"`
	Name       string           `xml:"name,attr"`
	Classname  string           `xml:"classname,attr"`
	File       string           `xml:"file,attr,omitempty"`
	Time       string           `xml:"time,attr"`
	Timestamp  string           `xml:"timestamp,attr"`
	Status     string           `xml:"status,attr"`
	Properties *[]junitProperty `xml:"properties>property"`
	Failure    junitText        `xml:"failure,omitempty"`
	Skipped    junitText        `xml:"skipped,omitempty"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// junitText keeps its line breaks readable, where a plain string's would be character references.
type junitText string

func (t junitText) MarshalXML(e *xml.Encoder, start xml.StartElement) error {
	return cmp.Or(e.EncodeToken(start), e.EncodeToken(xml.CharData(t)), e.EncodeToken(start.End()))
}

// JUnit writes the run in the shape of Maestro's JUnit report, with one suite for each device of each shard.
func JUnit(w io.Writer, run *Run) error {
	var document struct {
		XMLName xml.Name     `xml:"testsuites"`
		Suites  []junitSuite `xml:"testsuite"`
	}
	for _, flows := range byDevice(withRunFault(run)) {
		document.Suites = append(document.Suites, suiteOf(run, flows))
	}
	var warnings strings.Builder
	for _, l := range run.logsAt(event.Warning) {
		warnings.WriteString(palette(false).log(l) + "\n")
	}
	document.Suites[0].Warnings = junitText(warnings.String())
	text, err := xml.MarshalIndent(document, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// withRunFault adds a failure if the run failed and no flow did, or a CI server would show
// it green. A missing shard gets one in any case, since its flows are not listed.
func withRunFault(run *Run) []*Flow {
	if !run.Failed() || slices.ContainsFunc(run.Flows, (*Flow).Failed) && !run.lacksFlows {
		return run.Flows
	}
	message := "the run did not finish"
	if !run.Interrupted && !run.lacksFlows && slices.ContainsFunc(run.Flows, func(f *Flow) bool { return f.verdict() == flaky }) {
		message = "the run failed"
	}
	for _, l := range run.logsAt(event.Error) {
		message += "\n" + located(l.Position, l.Message)
	}
	fault := &Flow{Name: "maestro-run", Start: run.End, Outcome: Outcome{Status: event.Failed, Message: message}}
	return append(slices.Clip(run.Flows), fault)
}

// byDevice always gives a group. Flows that got no device join the first.
// Browsers share one id, so a flow that comes again is taken to be on the next.
func byDevice(flows []*Flow) [][]*Flow {
	type key struct {
		*origin
		device, file string
		round        int
	}
	groups, index, rounds := [][]*Flow{nil}, map[key]int{}, map[key]int{}
	for _, f := range flows {
		at := 0
		if f.Device != nil {
			same := key{origin: f.origin, device: f.Device.ID, file: f.File}
			rounds[same]++
			k := key{origin: f.origin, device: f.Device.ID, round: rounds[same]}
			if _, known := index[k]; !known {
				index[k] = len(index)
			}
			at = index[k]
		}
		if at == len(groups) {
			groups = append(groups, nil)
		}
		groups[at] = append(groups[at], f)
	}
	return groups
}

func suiteOf(run *Run, flows []*Flow) junitSuite {
	suite := junitSuite{Name: oneLine(cmp.Or(run.Name, "Test Suite")), Tests: len(flows)}
	start, end := run.End, run.Start
	for _, f := range flows {
		suite.Device = cmp.Or(suite.Device, deviceName(f.Device))
		suite.Cases = append(suite.Cases, caseOf(f))
		if f.Failed() {
			suite.Failures++
		} else if f.Status == event.Skipped {
			suite.Skipped++
		}
		if first := append(slices.Clip(f.Earlier), f)[0]; first.Start.Before(start) {
			start = first.Start
		}
		if stop := f.Start.Add(f.Duration); stop.After(end) {
			end = stop
		}
	}
	suite.Time, suite.Timestamp = seconds(max(end.Sub(start), 0)), timestamp(start)
	return suite
}

func caseOf(f *Flow) junitCase {
	c := junitCase{
		ID: oneLine(cmp.Or(f.Properties["junitId"], f.Name)), Name: oneLine(f.Name), Classname: oneLine(cmp.Or(f.Properties["junitClassname"], f.Name)),
		File: oneLine(f.File), Time: seconds(f.Duration), Timestamp: timestamp(f.Start), Status: "SUCCESS",
	}
	var properties []junitProperty
	for _, name := range slices.Sorted(maps.Keys(f.Properties)) {
		if !event.IsName(name) {
			properties = append(properties, junitProperty{oneLine(name), harmless(f.Properties[name])})
		}
	}
	if len(f.Tags) > 0 {
		properties = append(properties, junitProperty{"tags", oneLine(strings.Join(f.Tags, ", "))})
	}
	switch f.verdict() {
	case failed:
		c.Status, c.Failure = "ERROR", junitText(strings.TrimSpace(palette(false).explain(f)))
	case skipped:
		c.Status, c.Skipped = "CANCELED", junitText(harmless(cmp.Or(f.Message, "the flow did not run")))
	case flaky:
		properties = append(properties, junitProperty{"flaky", "true"})
	}
	if len(properties) > 0 {
		c.Properties = &properties
	}
	return c
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

// timestamp is the local time where the flow ran, as the JUnit schema allows no zone.
func timestamp(t time.Time) string { return t.Format("2006-01-02T15:04:05") }
