package android_test

import (
	"testing"

	"maestro-tools/runtime/contract"
	"maestro-tools/runtime/simulator/androidsim"
	"maestro-tools/runtime/simulator/app"
)

func TestContract(t *testing.T) {
	bothWays(t, func(t *testing.T, open opener) {
		contract.Run(t, contract.Subject{Device: open(t, androidsim.Options{}).Device, App: app.ID})
	})
}
