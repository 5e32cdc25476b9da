package android_test

import (
	"testing"

	"maestro-tools/runtime/devicetest/androidsim"
	"maestro-tools/runtime/devicetest/app"
	"maestro-tools/runtime/devicetest/contract"
)

func theContract(t *testing.T, open opener) {
	// From Android 14 on, each clause would wait for the last one's task through Appium.
	contract.Run(t, contract.Subject{Device: open(t, androidsim.Options{APILevel: 33}).Device, App: app.ID})
}
