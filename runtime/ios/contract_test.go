package ios_test

import (
	"path/filepath"
	"testing"

	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/contract"
	"maestro-tools/runtime/devicetest/iphone"
)

// A running agent cannot clear an app's state, which the contract starts with.
func TestContract(t *testing.T) {
	each(t, []route{simulator, phone, appiumSimulator, cloud}, func(t *testing.T, d rig) {
		must(t, d.Install(t.Context(), iphone.WriteApp(t, filepath.Join(t.TempDir(), "Demo.app"))))
		contract.Run(t, contract.Subject{Device: d.Device, App: app.ID})
	})
}
