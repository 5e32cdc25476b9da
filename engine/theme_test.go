package engine

import (
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func TestThemeCommands(t *testing.T) {
	const steps = "- assertLightMode\n- setDarkMode: enabled\n- assertDarkMode\n- toggleDarkMode\n- assertDarkMode: {optional: true}\n- assertLightMode"
	play(t, fake.New("A"), steps).passes().only("setDarkMode", "setDarkMode true", "setDarkMode false").warns("in light mode")
	play(t, fake.New("A"), "- toggleDarkMode\n- assertLightMode").fails("flow.yaml:4", "the system is in dark mode")
}

func TestTextMatchesAFieldsError(t *testing.T) {
	phone := fake.New("A")
	shown := phone.Show
	phone.Show = func() []*device.Node {
		nodes := shown()
		nodes[0].Error = "Enter an address"
		return nodes
	}
	play(t, phone, "- assertVisible: Enter an .*").passes()
}
