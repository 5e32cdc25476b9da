package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/engine/event"
)

const maxSourceLines = 12

// Summary writes what is left on the screen after a run: the flaky flows, then
// every failure in full, then one line of totals.
func Summary(w io.Writer, run *Run, colour bool) {
	p, manyDevices := palette(colour), run.manyDevices()
	var b strings.Builder
	heading := func(f *Flow, note string) {
		if f.Repeat > 0 {
			note = fmt.Sprintf(", go %d%s", f.Repeat, note)
		}
		fmt.Fprintf(&b, "\n%s %s%s\n", p.mark(f.verdict()), p.paint(bold, oneLine(f.Name)), p.paint(faint, whereabouts(f, manyDevices)+note))
	}
	for _, f := range run.Flows {
		if f.verdict() == flaky {
			heading(f, fmt.Sprintf(", passed on attempt %d", len(f.Earlier)+1))
			for _, earlier := range f.Earlier {
				b.WriteString(indent("  ", located(earlier.Position, earlier.Message)))
				b.WriteString(p.traceOf(earlier, "  "))
			}
		}
	}
	for _, f := range run.Flows {
		if f.Failed() && len(f.Earlier) > 0 {
			heading(f, fmt.Sprintf(", failed %d times", len(f.Earlier)+1))
		} else if f.Failed() {
			heading(f, "")
		} else {
			continue
		}
		b.WriteString(indent("  ", p.explain(f)))
	}
	b.WriteString(p.keptTraces(run) + p.updatedReferences(run) + p.passRates(run) + "\n")
	for _, l := range run.Logs {
		if l.Level == event.Error && run.Failed() || l.Level == event.Warning && run.isMerged {
			b.WriteString(indent("", p.log(l)))
		}
	}
	b.WriteString(p.totals(run) + "\n")
	io.WriteString(w, b.String())
}

func whereabouts(f *Flow, withDevice bool) string {
	text := "  " + oneLine(f.File)
	if withDevice && f.Device != nil {
		text += " on " + deviceName(f.Device)
	}
	return text
}

// explain gives a failure in full. Its first line is in the form that editors and terminals link.
func (p palette) explain(f *Flow) string {
	fault := f.failure()
	fault.File = cmp.Or(fault.File, f.File)
	var b strings.Builder
	for line := range strings.Lines(located(fault.Position, cmp.Or(fault.Message, "the flow failed"))) {
		b.WriteString(p.paint(red, strings.TrimSuffix(line, "\n")) + "\n")
	}
	if fault.Step != nil {
		lines := fault.Step.sourceLines()
		lines = lines[:min(len(lines), maxSourceLines)]
		width := len(strconv.Itoa(fault.Line + len(lines) - 1))
		for _, line := range lines {
			fmt.Fprintf(&b, "  %s %s\n", p.paint(faint, fmt.Sprintf("%*d |", width, line.Number)), line.Text)
		}
	}
	for _, including := range fault.Stack {
		fmt.Fprintf(&b, "%s %s\n", p.paint(faint, "included from"), place(including))
	}
	if len(fault.NearMisses) > 0 {
		b.WriteString(p.paint(faint, "nearest on the screen:") + "\n")
	}
	for _, miss := range fault.NearMisses {
		fmt.Fprintf(&b, "  %s %s\n", p.paint(cyan, element(miss)), oneLine(miss.Reason))
	}
	for _, artifact := range fault.Artifacts {
		if artifact.Kind != event.Screens {
			fmt.Fprintf(&b, "%s %s\n", p.paint(faint, artifactName(artifact.Kind)+":"), oneLine(artifact.Path))
		}
	}
	return b.String()
}

func artifactName(kind event.ArtifactKind) string {
	if kind == event.DeviceLog {
		return "device log"
	} else if kind == event.Updated {
		return "updated reference"
	}
	return oneLine(string(kind))
}

func (p palette) totals(run *Run) string {
	n := run.tally()
	parts := []string{fmt.Sprintf("%d passed", n[passed]+n[warned]+n[flaky])}
	var among []string
	if n[flaky] > 0 {
		among = append(among, fmt.Sprintf("%d flaky", n[flaky]))
	}
	if n[warned] > 0 {
		among = append(among, fmt.Sprintf("%d with warnings", n[warned]))
	}
	if len(among) > 0 {
		parts[0] += " (" + strings.Join(among, ", ") + ")"
	}
	if n[failed] > 0 {
		parts = slices.Insert(parts, 0, p.paint(red, fmt.Sprintf("%d failed", n[failed])))
	}
	if n[skipped] > 0 {
		parts = append(parts, fmt.Sprintf("%d skipped", n[skipped]))
	}
	if warnings := len(run.logsAt(event.Warning)); warnings > 0 {
		parts = append(parts, p.paint(yellow, count(warnings, "warning")+" above"))
	}
	rendition := green
	if run.Failed() {
		rendition = red
	}
	return fmt.Sprintf("%s %s, in %s", p.paint(bold+";"+rendition, run.headline()+":"), strings.Join(parts, ", "), duration(run.End.Sub(run.Start)))
}

func (r *Run) headline() string {
	if r.Interrupted {
		return "Interrupted"
	} else if r.Failed() {
		return "Failed"
	}
	return "Passed"
}
