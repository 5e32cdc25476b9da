package selector

import (
	"image"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
)

func picked(t *testing.T, screen *device.Screen, want map[string]string) {
	t.Helper()
	picker := NewPicker(screen)
	for n := range screen.Root.All() {
		got := ""
		if q := picker.For(n); q != nil {
			got = q.String()
		}
		if wanted, asked := want[n.Type]; asked && got != wanted {
			t.Errorf("%s is %s, want %s", n.Type, got, wanted)
		}
	}
}

func TestThePickerPrefersAnIDToAText(t *testing.T) {
	picked(t, screenOf(device.Android,
		&node{Type: "id", IDs: []string{"com.shop:id/pay"}, Text: "Pay", Bounds: row(0)},
		&node{Type: "shared id", IDs: []string{"title"}, Text: "Tea", Bounds: row(40)},
		&node{IDs: []string{"title"}, Text: "Jam", Bounds: row(80)},
		label("boolean", "Yes", row(120)), label("long", strings.Repeat("word ", 20), row(160)),
		label("loose", "1.5", row(200)), label("", "105", row(240)),
		&node{Type: "password", Text: "hunter22", Password: true, Bounds: row(280)},
		label("away", "Imprint", row(2000)),
	), map[string]string{
		"id": "{ id: pay }", "shared id": "Tea", "boolean": `"Yes"`, "long": "word word word word word word .*", "loose": `1\.5`, "password": "", "away": "",
	})
}

func TestThePickerPrefersARelationToAnIndex(t *testing.T) {
	picked(t, basket(), map[string]string{
		"Jam": "{ id: line, containsChild: Jam }", "Tea-remove": "{ text: Remove, above: Jam }",
		"Jam-remove": "{ text: Remove, below: Tea, above: Rye }", "Rye-remove": "{ text: Remove, below: Jam }",
	})
	picked(t, screenOf(device.Web, label("", "Add", row(0)), label("second", "Add", row(40))), map[string]string{"second": "{ text: Add, index: 1 }"})
}

func TestThePickerTakesNoLabelForAnIDOnIOS(t *testing.T) {
	picked(t, screenOf(device.IOS, &node{Type: "back", IDs: []string{"Back"}, Label: "Back", Bounds: row(0)}), map[string]string{"back": "Back"})
}

func TestAClickMeansTheInnermostElementWithASelector(t *testing.T) {
	screen := screenOf(device.Android,
		fixture{Type: "button", IDs: []string{"menu"}, Bounds: row(0)}.holding(&node{Type: "icon", Bounds: box(0, 0, 20, 20)}),
		&node{Type: "overlay", Bounds: viewport},
	)
	if n, q := NewPicker(screen).At(image.Pt(5, 5), nil); n.Type != "button" || q.Step("tapOn") != "- tapOn:\n    id: menu" {
		t.Errorf("%s, as %s", n.Type, q.Step("tapOn"))
	}
	if n, q := NewPicker(screen).At(image.Pt(-1, 5), nil); n != nil || q != nil {
		t.Errorf("off the screen: %v", q)
	}
}

func TestAQueryAsAStep(t *testing.T) {
	q := &Query{Text: new("a: ${b}"), Checked: device.False, Below: id("top"), ChildOf: text("List"), ContainsDescendants: []*Query{text("1"), id("x")}}
	want := `- tapOn:
    text: 'a: \${b}'
    checked: false
    childOf: List
    below:
      id: top
    containsDescendants:
      - "1"
      - { id: x }`
	if got := q.Step("tapOn"); got != want {
		t.Errorf("got\n%s", got)
	}
}
