package hierarchy

import (
	"bytes"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func TestASavedCapturePrintsAsTheLiveOneDid(t *testing.T) {
	dev := fake.New()
	dev.Show = func() []*device.Node {
		rows := fake.Rows("Tea", "Tea", "Pay", "Hidden")
		rows[1].IDs, rows[2].Enabled, rows[2].Clickable, rows[3].Hidden = []string{"second"}, device.False, device.True, true
		return rows
	}
	live, _ := dev.Capture(t.Context(), device.Want{})
	saved, err := Read(bytes.NewReader(JSON(live, nil)))
	if err != nil {
		t.Fatal(err)
	}
	var want, got strings.Builder
	Print(&want, live)
	Print(&got, saved)
	if got.String() != want.String() || !strings.Contains(got.String(), `"Pay" clickable disabled`) {
		t.Errorf("got\n%swant\n%s", &got, &want)
	}
	for _, other := range []string{"", "{}", "[1]", "appId: x"} {
		if _, err := Read(strings.NewReader(other)); err == nil {
			t.Errorf("%q is taken for a capture", other)
		}
	}
}
