package main_test

import (
	"path/filepath"
	"testing"

	"maestro-tools/cmd/internal/programs"
	"maestro-tools/conformance/behaviour"
	"maestro-tools/engine/event"
)

// TestScenarios runs conformance/behaviour/scenarios on Chromium.
func TestScenarios(t *testing.T) { runScenarios(t) }

func TestExampleShop(t *testing.T) { runShop(t, "--shard-split", "2") }

func runShop(t *testing.T, arguments ...string) *deviceRun {
	shop, err := filepath.Abs("../../examples/shop")
	if err != nil {
		t.Fatal(err)
	}
	flows, _ := filepath.Glob(filepath.Join(shop, "flows", "*.yaml"))
	r := newDeviceRun(t, append(arguments, "--headless", shop)...).wantStatus(0)
	if ended := len(r.events(event.FlowEnd)); ended != len(flows) || ended == 0 {
		t.Errorf("%d of %d flows ran:\n%s", ended, len(flows), &r.console)
	}
	return r
}

func runScenarios(t *testing.T, flags ...string) {
	list, err := behaviour.Scenarios()
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(programs.Build(t), "maestro-run")
	for _, s := range list {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			if _, err := s.Run(program, t.TempDir(), flags...); err != nil {
				t.Error(err)
			}
		})
	}
}
