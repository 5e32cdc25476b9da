package ios_test

import (
	"context"
	"path/filepath"
	"testing"

	"maestro-tools/runtime/device"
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

// selfClearing stands in for the reinstall, for which Appium needs a cable.
type selfClearing struct {
	device.Device
	app *app.App
}

func (d selfClearing) ClearState(ctx context.Context, id string) error {
	err := d.Stop(ctx, id)
	d.app.ClearState()
	return err
}

func TestContractThroughRealAppium(t *testing.T) {
	d := realAppium.open(t)
	contract.Run(t, contract.Subject{Device: selfClearing{d.Device, d.sim.App}, App: app.ID})
}
