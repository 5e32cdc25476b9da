package iphone

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"
)

func (m *Mac) xcodebuild(run *invocation) int {
	m.mu.Lock()
	xcode, failure := m.xcode, m.buildLog
	m.mu.Unlock()
	switch args := run.Args[1:]; {
	case match(args, "-version"):
		return run.print("Xcode 26.1\nBuild version %s", xcode)
	case match(args, "build-for-testing", "-project", "/*", "-scheme", "WebDriverAgentRunner", "-destination", "id=*", "-derivedDataPath", "/*",
		"GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO", "CODE_SIGNING_ALLOWED=NO"):
		return m.build(run, args[2], args[8], xcode, failure)
	case match(args, "test-without-building", "-xctestrun", "/*", "-destination", "id=*", "-derivedDataPath", "/*"):
		if builtBy, err := os.ReadFile(args[2]); err != nil || string(builtBy) != xcode {
			return run.unknown()
		}
		d := m.find(strings.TrimPrefix(args[4], "id="), true)
		if d == nil || d.isGone() {
			return run.fail(70, "xcodebuild: error: Unable to find a device matching the provided destination specifier")
		}
		return d.test(run)
	}
	return run.unknown()
}

const (
	serverFile = "WebDriverAgentLib/Routing/FBWebServer.m"
	anyOrigin  = `[self.server setDefaultHeader:@"Access-Control-Allow-Origin" value:@"*"];`
)

// agentSource is as much of the agent's package as a build looks at.
var agentSource = fstest.MapFS{"WebDriverAgent.xcodeproj": {Mode: fs.ModeDir}, serverFile: {Data: []byte(anyOrigin)}}

func (m *Mac) build(run *invocation, project, derivedData, xcode, failure string) int {
	m.mu.Lock()
	m.builds++
	m.mu.Unlock()
	if server, _ := os.ReadFile(filepath.Join(project, "..", serverFile)); strings.Contains(string(server), anyOrigin) {
		m.t.Error("the agent is built to let any web page read its replies")
	}
	// As with the real one, a failed build leaves files behind.
	products := filepath.Join(derivedData, "Build", "Products")
	_, err := os.Stat(project)
	err = errors.Join(err, os.MkdirAll(products, 0o755),
		os.WriteFile(filepath.Join(products, "WebDriverAgentRunner_iphonesimulator26.1-arm64.xctestrun"), []byte(xcode), 0o644),
	)
	if err != nil {
		return run.fail(66, "xcodebuild: error: %v", err)
	}
	if failure != "" {
		run.print("%s\n%s", failure, strings.Repeat("CompileC Objects-normal/arm64/FBRoute.o\n", 50))
		return run.fail(65, "** TEST BUILD FAILED **")
	}
	return run.print("** TEST BUILD SUCCEEDED **")
}

// test runs the agent as xcodebuild does.
func (d *Device) test(run *invocation) int {
	env := variables(run.Env, "TEST_RUNNER_")
	if !offNetwork(env) {
		return run.unknown()
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(env["USE_IP"], env["USE_PORT"]))
	if err != nil {
		return run.fail(65, "Failed to start web server: %v", err)
	}
	a := d.startAgent(listener, env)
	run.print("ServerURLHere->http://%s<-ServerURLHere", listener.Addr())
	select {
	case <-a.stopped:
		return run.fail(65, "** TEST EXECUTE FAILED **")
	case <-run.interrupted:
		a.toolEnded()
		return run.fail(75, "** TEST INTERRUPTED **")
	}
}

// variables collects the NAME=VALUE entries that have a prefix.
func variables(entries []string, prefix string) map[string]string {
	env := map[string]string{}
	for _, entry := range entries {
		if entry, ok := strings.CutPrefix(entry, prefix); ok {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
	}
	return env
}

// offNetwork reports whether the agent is told to keep to loopback and where to stream, and nothing else.
func offNetwork(env map[string]string) bool {
	return len(env) == 3 && env["USE_IP"] == "127.0.0.1" && env["USE_PORT"] != "" && env["MJPEG_SERVER_PORT"] != ""
}
