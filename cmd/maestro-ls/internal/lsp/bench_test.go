package lsp

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/uri"

	"maestro-tools/analysis/reference"
)

// Each benchmark here does a fixed amount of work, so run it with -benchtime 1x.

// sampleFlow has about as many lines as asked, and ends in a step of the caller's.
func sampleFlow(lines int, last string) string {
	text := []string{"appId: shop\nenv:\n  USER: ann\n---\n"}
	for i := range (lines - 5) / 9 {
		text = append(text, fmt.Sprintf("- tapOn:\n    id: field_%d\n- inputText: ${USER}\n- assertVisible: Item %[1]d\n"+
			"- runFlow:\n    when:\n      visible: Offer %[1]d\n    commands:\n      - back\n", i))
	}
	return strings.Join(text, "") + last
}

func median(samples []time.Duration) time.Duration {
	slices.Sort(samples)
	return samples[len(samples)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// contender is a server under measurement.
type contender struct {
	program []string
	// wait is a fixed delay of its own after each edit, which does not count.
	wait time.Duration
	*editor
	process *os.Process
}

// start times the way from no process to the first diagnostic.
func (c *contender) start(b *testing.B, schema string) time.Duration {
	c.editor = newEditor(b, nil)
	off := object{"enable": false}
	c.answers["workspace/configuration"] = []object{
		{"validate": true, "schemaStore": off, "kubernetesCRDStore": off, "schemas": object{uri.File(schema).String(): "*.yaml"}}, {}, {}, {}, {},
	}
	began := time.Now()
	c.process = c.launch(c.program...)
	c.initialize(strings.Replace(capable, `"workspace": {`, `"workspace": {"configuration": true, "workspaceFolders": true,`, 1))
	c.check(50, true)
	return time.Since(began) - c.wait
}

// check times the way from an edit that makes or fixes a mistake to its diagnostics.
func (c *contender) check(lines int, mistaken bool) time.Duration {
	text := sampleFlow(lines, map[bool]string{false: "- tapOn: Pay\n", true: "- tapon: Pay\n"}[mistaken])
	began := time.Now()
	c.edit("a.yaml", text)
	c.await(func() bool { return len(c.diagnostics["a.yaml"].Diagnostics) > 0 == mistaken })
	return time.Since(began) - c.wait
}

func (c *contender) residentMB() float64 {
	output, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(c.process.Pid)).Output()
	c.editor.check(err)
	kilobytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	c.editor.check(err)
	return kilobytes / 1024
}

func (c *contender) stop() {
	c.hangUp()
	c.exitCode()
}

// BenchmarkBesidePeer takes turns with yaml-language-server, which has our schema.
func BenchmarkBesidePeer(b *testing.B) {
	peer := os.Getenv("YAML_LANGUAGE_SERVER")
	if peer == "" {
		b.Skip("YAML_LANGUAGE_SERVER is not set")
	}
	schema := filepath.Join(b.TempDir(), "flow.json")
	if err := os.WriteFile(schema, reference.Schema(), 0o644); err != nil {
		b.Fatal(err)
	}
	ours, theirs := &contender{program: []string{realServer(b)}}, &contender{program: []string{peer, "--stdio"}, wait: 200 * time.Millisecond}
	report := func(what, unit string, ours, theirs, wanted float64) {
		b.Logf("%-24s %8.2f %s against %8.2f: %5.1f times (wanted %v)", what, ours, unit, theirs, theirs/ours, wanted)
		if theirs/ours < wanted {
			b.Fail()
		}
	}
	compare := func(what string, times int, wanted float64, measure func(c *contender, i int) time.Duration) {
		var own, other []time.Duration
		for i := range times {
			own, other = append(own, measure(ours, i)), append(other, measure(theirs, i))
		}
		report(what, "ms", milliseconds(median(own)), milliseconds(median(other)), wanted)
	}

	compare("start", 7, 15, func(c *contender, i int) time.Duration {
		if i > 0 {
			c.stop()
		}
		return c.start(b, schema)
	})
	report("memory at start", "MB", ours.residentMB(), theirs.residentMB(), 3)
	for _, lines := range []int{50, 500, 5000} {
		compare(fmt.Sprint("edit of ", lines, " lines"), 30, 5, func(c *contender, i int) time.Duration { return c.check(lines, i%2 == 1) })
	}
	report("memory after the edits", "MB", ours.residentMB(), theirs.residentMB(), 3)
}

// suite has flows in folders of a hundred, which all run one subflow.
func suite(flows int) map[string]string {
	files := map[string]string{"config.yaml": "flows: '*/*'\n", "sign-in.yaml": header + "- inputText: ${NAME}\n"}
	for i := range flows {
		files[fmt.Sprintf("%d/%d.yaml", i/100, i)] = suiteFlow("")
	}
	return files
}

func suiteFlow(last string) string {
	return sampleFlow(30, "- runFlow:\n    file: ../sign-in.yaml\n    env: {NAME: ann}\n"+last)
}

// BenchmarkWorkspaceSize times an edit to a flow that nothing includes, until
// the server has nothing left to do.
func BenchmarkWorkspaceSize(b *testing.B) {
	small, large := start(b, suite(10)), newEditor(b, suite(10_000)).serve(methods)
	began := time.Now()
	large.initialize(capable)
	large.expect()
	b.Logf("reading and checking 10,000 flows: %v", time.Since(began).Round(time.Millisecond))

	for what, step := range map[string]string{"a text": "- tapOn: Item %d\n", "a variable": "- inputText: ${USER%d}\n"} {
		samples := map[*editor][]time.Duration{}
		for i := range 200 {
			for _, e := range []*editor{small, large} {
				began := time.Now()
				e.edit("0/0.yaml", suiteFlow(fmt.Sprintf(step, i)))
				e.settle()
				samples[e] = append(samples[e], time.Since(began))
			}
		}
		among10, among10000 := milliseconds(median(samples[small])), milliseconds(median(samples[large]))
		b.Logf("edit of %-10s %.2f ms among 10 flows, %.2f ms among 10,000: %.2f times", what, among10, among10000, among10000/among10)
		if among10000 > 1.5*among10 {
			b.Fail()
		}
	}
}

// BenchmarkSharedSubflow has 5,000 flows of 60 lines that run one subflow. It weighs the
// server's own process, and times an edit that changes nothing for the callers.
func BenchmarkSharedSubflow(b *testing.B) {
	const call = "- runFlow:\n    file: ../sign-in.yaml\n    env: {NAME: ann}\n"
	subflow := func(steps int) string { return header + strings.Repeat("- back\n", steps) + "- inputText: ${NAME}\n" }
	for shape, text := range map[string]string{
		"nested": sampleFlow(60, call),
		"flat":   "env: {USER: ann}\n" + header + strings.Repeat("- tapOn: Item\n- inputText: ${USER}\n- assertVisible: Done\n", 18) + call,
	} {
		files := map[string]string{"sign-in.yaml": subflow(0)}
		for i := range 5000 {
			files[fmt.Sprintf("%d/%d.yaml", i/100, i)] = text
		}
		// The last file in order has a mistake, so its diagnostic ends the first scan.
		files["z.yaml"] = broken
		e := newEditor(b, files)
		process := e.launch(realServer(b))
		e.initialize(capable)
		e.await(func() bool { return len(e.diagnostics["z.yaml"].Diagnostics) > 0 })
		ask[any](e, "maestro/flows", object{})
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
		if err != nil {
			b.Skip("peak memory is read from Linux's /proc")
		}
		peak, err := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(string(status))[1], 64)
		e.check(err)
		e.hangUp()

		e = editorIn(b, e.root).serve(methods)
		began := time.Now()
		e.initialize(capable)
		e.expect("z.yaml:3 unknown-command")
		scan := time.Since(began)
		var samples []time.Duration
		for i := range 9 {
			began := time.Now()
			e.edit("sign-in.yaml", subflow(i))
			e.settle()
			samples = append(samples, time.Since(began))
		}
		edit := median(samples)
		b.Logf("%-6s peak %.0f MiB; first scan %.0f ms; edit %.0f ms: 1/%d", shape, peak/1024, milliseconds(scan), milliseconds(edit), scan/edit)
		if peak > 250<<10 || edit > scan/20 {
			b.Fail()
		}
	}
}

// BenchmarkSoak makes 100,000 edits, none like another, and fails if the heap grows.
func BenchmarkSoak(b *testing.B) {
	e := start(b, suite(20))
	heap := func() float64 {
		e.settle()
		runtime.GC()
		runtime.GC() // the second empties the pools
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	steps := []string{"- tapOn: Item %d.*\n", "- inputText: ${USER%d}\n", "- runFlow: %d.yml\n", "- tapOn: \"%d\n", "- runScript: %d/s.js\n"}
	var first float64
	for i := range 100_000 {
		name, text := "0/0.yaml", suiteFlow(fmt.Sprintf(steps[i%len(steps)], i))
		if i%101 == 0 {
			name = fmt.Sprintf("0/new-%d.yaml", i)
		}
		e.edit(name, text)
		e.awaitEdit(name)
		if i%11 == 0 {
			ask[any](e, "textDocument/hover", e.at(name, 0, len(text)-4))
		}
		if i%101 == 0 {
			e.close(name)
			e.settle()
			delete(e.diagnostics, name)
		}
		if i == 1000 {
			first = heap()
		}
	}
	last := heap()
	if b.Logf("heap after 1,000 edits: %.2f MB; after 100,000: %.2f MB", first, last); last > first+0.25 {
		b.Fail()
	}
}
