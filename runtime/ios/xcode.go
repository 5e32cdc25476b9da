package ios

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/runtime/helper"
	"maestro-tools/runtime/process"
	"maestro-tools/runtime/webdriver"
)

const (
	buildTimeout = 20 * time.Minute
	// simulatorRunner is the bundle id of the agent as we build it.
	simulatorRunner = "com.facebook.WebDriverAgentRunner.xctrunner"
)

// xcodeVersion is one line, such as "Xcode 26.1 Build version 17B55".
func xcodeVersion(ctx context.Context) (string, error) {
	output, err := process.Run(ctx, listTimeout, "xcodebuild", "-version")
	return strings.Join(strings.Fields(output), " "), err
}

// buildAgent returns the .xctestrun file of the agent's build for simulators,
// which it makes once for each version of the agent and of Xcode.
func buildAgent(ctx context.Context, udid string) (testRun string, err error) {
	xcode, err := xcodeVersion(ctx)
	if err != nil {
		return "", fmt.Errorf("iOS simulators need Xcode: %w", err)
	}
	source, err := Helper.Get(ctx, "")
	if err != nil {
		return "", err
	}
	dir := source + "-build-" + xcode[strings.LastIndexByte(xcode, ' ')+1:]
	products, finished := filepath.Join(dir, "Build", "Products"), filepath.Join(dir, "finished")
	err = helper.Exclusively(ctx, filepath.Base(dir), func() error {
		if _, err := os.Stat(finished); err == nil {
			return nil
		}
		if err := dropAnyOrigin(source); err != nil {
			return fmt.Errorf("cannot build WebDriverAgent: %w", err)
		}
		if _, err := process.Run(ctx, buildTimeout, "xcodebuild", "build-for-testing",
			"-project", filepath.Join(source, "WebDriverAgent.xcodeproj"), "-scheme", "WebDriverAgentRunner",
			"-destination", "id="+udid, "-derivedDataPath", dir,
			"GCC_TREAT_WARNINGS_AS_ERRORS=0", "COMPILER_INDEX_STORE_ENABLE=NO", "CODE_SIGNING_ALLOWED=NO",
		); err != nil {
			return fmt.Errorf("cannot build WebDriverAgent: %w", err)
		}
		return os.WriteFile(finished, nil, 0o644)
	})
	if err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(products)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".xctestrun" {
			return filepath.Join(products, entry.Name()), nil
		}
	}
	return "", fmt.Errorf("the build of WebDriverAgent has no .xctestrun file; delete %s to build it again", dir)
}

func (d *iphone) startOnSimulator(ctx context.Context, udid string) error {
	testRun, err := buildAgent(ctx, udid)
	if err != nil {
		return err
	}
	port, err := d.claimPort()
	if err != nil {
		return err
	}
	streamPort, release, err := holdPort()
	if err != nil {
		return err
	}
	d.undo.Defer(release)
	xcodebuild, err := runAgent(testRun, udid, agentEnvironment(port, streamPort))
	if err != nil {
		return err
	}
	// The agent starts no session before it has tried to start its stream.
	if _, err := d.await(ctx, xcodebuild, port, webdriver.Options{}); err != nil || d.exposed {
		return err
	}
	return checkSimulatorStream(ctx, streamPort)
}

func runAgent(testRun, udid string, environment []string) (*service, error) {
	results, err := os.MkdirTemp("", "maestro-run-xcodebuild-")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command("xcodebuild", "test-without-building", "-xctestrun", testRun, "-destination", "id="+udid, "-derivedDataPath", results)
	cmd.Env = cmd.Environ()
	for _, variable := range environment {
		cmd.Env = append(cmd.Env, "TEST_RUNNER_"+variable) // xcodebuild hands these on without the prefix
	}
	xcodebuild, err := startService(cmd, process.Options{Folder: results, IfKilled: []string{"xcrun", "simctl", "terminate", udid, simulatorRunner}})
	if err != nil {
		os.RemoveAll(results)
	}
	return xcodebuild, err
}
