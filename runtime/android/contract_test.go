package android_test

import (
	"testing"

	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/contract"
)

func TestContract(t *testing.T) {
	bothWays(t, func(t *testing.T, open opener) {
		contract.Run(t, contract.Subject{Device: open(t, androidsim.Options{}).Device, App: app.ID})
	})
}
