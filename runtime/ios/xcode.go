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
)

const buildTimeout = 20 * time.Minute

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
	dir := source + "-xcode-" + xcode[strings.LastIndexByte(xcode, ' ')+1:]
	products, finished := filepath.Join(dir, "Build", "Products"), filepath.Join(dir, "finished")
	err = helper.Exclusively(ctx, filepath.Base(dir), func() error {
		if _, err := os.Stat(finished); err == nil {
			return nil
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

// agentEnvironment keeps the agent, which has no authentication, off the network.
func agentEnvironment(port string) []string {
	return []string{
		"USE_IP=127.0.0.1",
		"USE_PORT=" + port,
		// The stream of screenshots ignores USE_IP and has no off switch, but
		// the agent does without it when its port is taken.
		"MJPEG_SERVER_PORT=" + port,
	}
}

func (d *iphone) startOnSimulator(ctx context.Context, udid string) error {
	testRun, err := buildAgent(ctx, udid)
	if err != nil {
		return err
	}
	results, err := os.MkdirTemp("", "maestro-run-xcodebuild-")
	if err != nil {
		return err
	}
	d.onClose(func() { os.RemoveAll(results) })
	port, err := d.claimPort()
	if err != nil {
		return err
	}
	cmd := exec.Command("xcodebuild", "test-without-building", "-xctestrun", testRun, "-destination", "id="+udid, "-derivedDataPath", results)
	cmd.Env = cmd.Environ()
	for _, variable := range agentEnvironment(port) {
		cmd.Env = append(cmd.Env, "TEST_RUNNER_"+variable) // xcodebuild hands these on without the prefix
	}
	xcodebuild, err := startService(cmd, process.Options{Folder: results})
	if err != nil {
		return err
	}
	return d.await(ctx, xcodebuild, port)
}
