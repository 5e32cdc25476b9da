package flow

import (
	"errors"
	"strings"

	"maestro-tools/analysis/syntax"
)

type SetLocationArgs struct{ Latitude, Longitude Value[float64] }

var SetLocation = define(Spec{
	Name: "setLocation", Since: "1.10.0", Doc: "Sets where the device believes it is.",
	Example: "- setLocation:\n    latitude: 52.37\n    longitude: 4.89",
}, command(text,
	req("latitude", decimal, func(a *SetLocationArgs) *Value[float64] { return &a.Latitude }, "Degrees north."),
	req("longitude", decimal, func(a *SetLocationArgs) *Value[float64] { return &a.Longitude }, "Degrees east."),
).codec())

// Place is a point on the globe, in degrees.
type Place struct{ Latitude, Longitude float64 }

type TravelArgs struct {
	Points []Literal[Place]
	Speed  Literal[float64]
}

var Travel = define(Spec{
	Name: "travel", Since: "1.25.1", Doc: "Moves the device's location along a route.",
	Example: "- travel:\n    points:\n      - 52.3700,4.8900\n      - 52.3702,4.8901\n    speed: 20",
}, command(text,
	req("points", listOf(place), func(a *TravelArgs) *[]Literal[Place] { return &a.Points }, "The route, each point as `latitude,longitude`."),
	opt("speed", number, func(a *TravelArgs) *Literal[float64] { return &a.Speed }, "Metres a second.").or("4"),
).codec())

var place = codec[Literal[Place]]{word.shape, func(d *decoder, n *syntax.Node) Literal[Place] {
	north, east, _ := strings.Cut(n.Value, ",")
	latitude, badLatitude := parseNumber(north)
	longitude, badLongitude := parseNumber(east)
	if badLatitude != nil || badLongitude != nil {
		d.wrongType(n, "places written as `latitude,longitude`")
	}
	return Literal[Place]{n.Span, Place{latitude, longitude}}
}}

type SetOrientationArgs struct {
	// Orientation evaluates to "PORTRAIT", "LANDSCAPE_LEFT", "LANDSCAPE_RIGHT" or "UPSIDE_DOWN".
	Orientation Value[string]
}

var orientations = choices{
	values: []string{"PORTRAIT", "LANDSCAPE_LEFT", "LANDSCAPE_RIGHT", "UPSIDE_DOWN"},
	same: func(text string, _ int, value string) bool {
		return strings.EqualFold(strings.ReplaceAll(text, "_", ""), strings.ReplaceAll(value, "_", ""))
	},
}

var orientation = evaluated(Text, func(text string) (string, error) {
	if value, ok := orientations.find(text); ok {
		return value, nil
	}
	return "", errors.New("is not " + names(orientations.values, "or"))
}).suggesting(orientations.values...)

var SetOrientation = define(Spec{
	Name: "setOrientation", Since: "2.0.0", Doc: "Turns the device.",
	Example: "- setOrientation: LANDSCAPE_LEFT", mistaken: []string{"rotate"},
}, newObject(
	req("orientation", orientation, func(a *SetOrientationArgs) *Value[string] { return &a.Orientation }, "The way the device is held."),
	label[SetOrientationArgs](text), optional[SetOrientationArgs](looseBoolean),
).open().short(asWritten).codec())

// SwitchArgs are those of a command that turns a setting on or off.
type SwitchArgs struct {
	// Value is "enabled" or "disabled".
	Value Literal[string]
}

// On is true for "enabled".
func (a *SwitchArgs) On() bool { return a.Value.Value == "enabled" }

func switching(doc string) codec[SwitchArgs] {
	type A = SwitchArgs
	modes := choices{values: []string{"enabled", "disabled"}, same: exactly,
		mistaken: map[string]string{"true": "enabled", "on": "enabled", "dark": "enabled", "false": "disabled", "off": "disabled", "light": "disabled"}}
	return newObject(
		req("value", modes.codec(), func(a *A) *Literal[string] { return &a.Value }, doc),
		label[A](verbatim), optional[A](looseBoolean),
	).open().short(asWritten).codec()
}

var SetAirplaneMode = define(Spec{
	Name: "setAirplaneMode", Since: "1.37.0", Doc: "Takes the device off the network, or puts it back.",
	Example: "- setAirplaneMode: enabled",
}, switching("Whether airplane mode is on."))

var ToggleAirplaneMode = define(Spec{
	Name: "toggleAirplaneMode", Since: "1.37.0", Doc: "Switches airplane mode over.",
	Example: "- toggleAirplaneMode", Bare: true,
}, command[NoArgs](verbatim).codec())

var SetDarkMode = define(Spec{
	Name: "setDarkMode", Since: "2.9.0", Doc: "Switches the system to its dark or its light theme.",
	Example: "- setDarkMode: enabled",
}, switching("Whether the dark theme is on."))

func theme(name, doc string) Def[NoArgs] {
	return define(Spec{Name: name, Since: "2.9.0", Doc: doc, Example: "- " + name, Bare: true}, command[NoArgs](verbatim).codec())
}

var (
	ToggleDarkMode  = theme("toggleDarkMode", "Switches the system to its other theme.")
	AssertDarkMode  = theme("assertDarkMode", "Fails unless the system has its dark theme. It does not wait, or look at the app.")
	AssertLightMode = theme("assertLightMode", "Fails unless the system has its light theme. It does not wait, or look at the app.")
)

type AddMediaArgs struct{ Files []*Ref }

var AddMedia = define(Spec{
	Name: "addMedia", Since: "1.33.0", Doc: "Puts images or videos in the device's gallery.",
	Example: "- addMedia:\n    - receipt.png",
}, command(text,
	req("files", listOf(path(MediaFile)), func(a *AddMediaArgs) *[]*Ref { return &a.Files }, "The files, from this flow's folder."),
).short(asWritten).codec())

type TakeScreenshotArgs struct {
	Path   Value[string]
	CropOn *Selector
}

var TakeScreenshot = define(Spec{
	Name: "takeScreenshot", Since: "1.7.0", Doc: "Saves a screenshot among the run's artifacts.",
	Example: "- takeScreenshot: basket", mistaken: []string{"screenshot"},
}, command(verbatim,
	req("path", text, func(a *TakeScreenshotArgs) *Value[string] { return &a.Path }, "The file's name; `.png` is added."),
	opt("cropOn", selector.pointer(), func(a *TakeScreenshotArgs) **Selector { return &a.CropOn }, "Keeps this element only."),
).short(stringsOnly).codec())

type StartRecordingArgs struct{ Path Value[string] }

var StartRecording = define(Spec{
	Name: "startRecording", Since: "1.29.0", Doc: "Starts recording a video of the screen.",
	Example: "- startRecording: checkout",
}, command(text,
	req("path", text, func(a *StartRecordingArgs) *Value[string] { return &a.Path }, "The file's name; `.mp4` is added."),
).short(stringsOnly).codec())

var StopRecording = define(Spec{
	Name: "stopRecording", Since: "1.29.0", Doc: "Stops recording and saves the video.",
	Example: "- stopRecording", Bare: true,
}, command[NoArgs](verbatim).codec())
