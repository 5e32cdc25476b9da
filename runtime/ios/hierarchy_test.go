package ios_test

import (
	"image"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/ios"
)

// The sources here are synthetic, written from the agent's rules for each attribute.
func parseInApp(t *testing.T, elements string) *device.Node {
	t.Helper()
	screen, err := ios.ParseHierarchy([]byte(`<XCUIElementTypeApplication x="0" y="0" width="100" height="200">` + elements + `</XCUIElementTypeApplication>`))
	must(t, err)
	return screen.Root.Children[0]
}

func TestParseAttributes(t *testing.T) {
	const no, yes = device.False, device.True
	for source, want := range map[string]device.Node{
		`<XCUIElementTypeButton name="tab" label="Home" value="1" traits="Button, Selected" enabled="true"/>`: {
			Type: "Button", Role: device.Control, IDs: []string{"tab"}, Label: "Home", Enabled: yes, Selected: yes, Checked: no},
		`<XCUIElementTypeButton value="1" traits="Button" enabled="false"/>`: {
			Type: "Button", Role: device.Control, Text: "1", Enabled: no, Selected: no, Checked: no},
		`<XCUIElementTypeButton value="1" enabled="true"/>`: {
			Type: "Button", Role: device.Control, Enabled: yes, Selected: yes, Checked: no},
		`<XCUIElementTypeActivityIndicator value="1" enabled="true"/>`: {
			Type: "ActivityIndicator", Text: "1", Spinner: true, Enabled: yes, Selected: no, Checked: no},
		`<XCUIElementTypeActivityIndicator value="0" enabled="true"/>`: {
			Type: "ActivityIndicator", Text: "0", Enabled: yes, Selected: no, Checked: no},
		`<XCUIElementTypeStatusBar enabled="true"/>`: {
			Type: "StatusBar", System: true, Enabled: yes, Selected: no, Checked: no},
		`<XCUIElementTypeSwitch value="1" enabled="true"/>`: {
			Type: "Switch", Role: device.Control, Text: "1", Enabled: yes, Selected: no, Checked: yes},
		`<XCUIElementTypeSecureTextField value="PIN" placeholderValue="PIN" enabled="true"/>`: {
			Type: "SecureTextField", Role: device.Control, Hint: "PIN", Password: true, Enabled: yes, Selected: no, Checked: no},
		`<XCUIElementTypeTable label="a&#10;&amp;b" enabled="true" x="50" y="-10" width="90" height="30"/>`: {
			Type: "Table", Label: "a\n&b", Scrollable: true, Enabled: yes, Selected: no, Checked: no,
			Bounds: image.Rect(50, -10, 140, 20), Shown: image.Rect(50, 0, 100, 20)},
		`<XCUIElementTypeOther enabled="true" x="-9223372036854775808" y="0" width="1.797693134862316e+308" height="0"/>`: {
			Type: "Other", Enabled: yes, Selected: no, Checked: no},
	} {
		if diff := cmp.Diff(&want, parseInApp(t, source)); diff != "" {
			t.Errorf("%s\n%s", source, diff)
		}
	}
}

func TestContentOfADistantCellIsNotShown(t *testing.T) {
	cell := parseInApp(t, `<XCUIElementTypeCell x="0" y="900" width="100" height="40">
		<XCUIElementTypeStaticText x="0" y="20" width="50" height="20"/></XCUIElementTypeCell>`)
	if shown := cell.Children[0].Shown; !shown.Empty() {
		t.Errorf("Shown = %v", shown)
	}
}

func TestParseRefusesBadSources(t *testing.T) {
	for source, phrase := range map[string]string{
		"":                         "holds no element",
		"<html/>":                  "holds no element",
		"</XCUIElementTypeOther>":  "not understood",
		"<XCUIElementTypeOther a=": "not understood",
		strings.Repeat("<XCUIElementTypeOther>", 2000): "deeper than the limit",
	} {
		_, err := ios.ParseHierarchy([]byte(source))
		wantError(t, err, "fault", phrase)
	}
}
