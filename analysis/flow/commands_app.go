package flow

import "maestro-tools/analysis/syntax"

const appDoc = "The app, if not the one in this file's header."

type LaunchAppArgs struct {
	AppID                              Value[string]
	ClearState, ClearKeychain, StopApp Literal[bool]
	// Permissions is nil if the key is absent.
	Permissions []Entry[Value[string]]
	Arguments   []Argument
}

// Argument is a launch argument.
type Argument struct {
	Name Value[string]
	// Text is set unless the value is Typed.
	Text Value[string]
	// Typed is a bool, an int64 or a float64, or nil.
	Typed any
}

var LaunchApp = define(Spec{
	Name: "launchApp", Since: "1.0.0", Doc: "Starts the app afresh, or opens the flow's URL.",
	Example: "- launchApp:\n    clearState: true", Bare: true, mistaken: []string{"openapp", "startapp"},
}, func() codec[LaunchAppArgs] {
	type A = LaunchAppArgs
	return command(text,
		opt("appId", text, func(a *A) *Value[string] { return &a.AppID }, appDoc).alias("url"),
		opt("clearState", boolean, func(a *A) *Literal[bool] { return &a.ClearState }, "Deletes the app's data first.").or("false"),
		opt("clearKeychain", boolean, func(a *A) *Literal[bool] { return &a.ClearKeychain }, "Empties the iOS keychain first.").or("false"),
		opt("stopApp", boolean, func(a *A) *Literal[bool] { return &a.StopApp }, "`false` brings a running app to the front without restarting it.").or("true"),
		opt("permissions", permissions, func(a *A) *[]Entry[Value[string]] { return &a.Permissions }, permissionsDoc).or("all: allow"),
		opt("arguments", arguments, func(a *A) *[]Argument { return &a.Arguments }, "Values that the app receives when it starts."),
	).short(stringsOnly).codec()
}())

const permissionsDoc = "What the app may use. `all` applies first, and named ones override it."

var permissions = mapOf(text.suggesting("allow", "deny", "unset"),
	"all", "bluetooth", "calendar", "camera", "contacts", "faceid", "homekit", "location", "medialibrary", "microphone",
	"motion", "notifications", "phone", "photos", "reminders", "siri", "sms", "speech", "storage", "userTracking")

var arguments = func() codec[[]Argument] {
	entries := mapOf(codec[Argument]{&Shape{Kind: Anything, Evaluated: true}, readArgument})
	return codec[[]Argument]{entries.shape, func(d *decoder, n *syntax.Node) (list []Argument) {
		for _, entry := range entries.read(d, n) {
			list = append(list, entry.Value)
		}
		return list
	}}
}()

func readArgument(d *decoder, n *syntax.Node) (a Argument) {
	a.Name = decode(d, text, nil, d.slot.Key)
	switch number, isNumber := n.Float(); {
	case n.Kind == syntax.Bool:
		a.Typed = n.Bool()
	case n.Kind == syntax.Int && n.Int().IsInt64():
		a.Typed = n.Int().Int64()
	case n.Kind == syntax.Float && isNumber:
		a.Typed = number
	case n.Kind == syntax.Map || n.Kind == syntax.List:
		a.Text = verbatim.read(d, &syntax.Node{Kind: syntax.String, Span: n.Span, Value: n.Span.Text()})
	default:
		a.Text = text.read(d, n)
	}
	return a
}

// AppArgs is the argument of the commands that act on one app.
type AppArgs struct{ AppID Value[string] }

func appCommand(name, since, doc string, mistaken ...string) Def[AppArgs] {
	return define(Spec{Name: name, Since: since, Doc: doc, Example: "- " + name, Bare: true, mistaken: mistaken},
		command(text, opt("appId", text, func(a *AppArgs) *Value[string] { return &a.AppID }, appDoc)).short(stringsOnly).codec())
}

var (
	StopApp    = appCommand("stopApp", "1.7.1", "Stops the app.", "closeapp", "terminateapp")
	KillApp    = appCommand("killApp", "1.37.0", "Ends the app as the system does when it needs the memory.")
	ClearState = appCommand("clearState", "1.7.1", "Deletes the app's data and resets its permissions.", "cleardata", "resetapp")
)

var ClearKeychain = define(Spec{
	Name: "clearKeychain", Since: "1.7.1", Doc: "Empties the keychain of an iOS simulator.",
	Example: "- clearKeychain", Bare: true,
}, command[NoArgs](verbatim).codec())

type SetPermissionsArgs struct {
	AppID       Value[string]
	Permissions []Entry[Value[string]]
}

var SetPermissions = define(Spec{
	Name: "setPermissions", Since: "2.1.0", Doc: "Grants or takes away an app's permissions.",
	Example: "- setPermissions:\n    permissions:\n      camera: deny",
}, command(text,
	req("permissions", permissions, func(a *SetPermissionsArgs) *[]Entry[Value[string]] { return &a.Permissions }, permissionsDoc),
	opt("appId", text, func(a *SetPermissionsArgs) *Value[string] { return &a.AppID }, appDoc).alias("url"),
).codec())

type OpenLinkArgs struct {
	Link                Value[string]
	AutoVerify, Browser Literal[bool]
}

var OpenLink = define(Spec{
	Name: "openLink", Since: "1.2.5", Doc: "Opens a web address or a deep link.",
	Example: "- openLink: https://example.com/basket", mistaken: []string{"openurl", "goto", "navigate", "deeplink"},
}, command(text,
	req("link", text, func(a *OpenLinkArgs) *Value[string] { return &a.Link }, "The address."),
	opt("autoVerify", boolean, func(a *OpenLinkArgs) *Literal[bool] { return &a.AutoVerify }, "Picks the app if Android asks what to open the link with.").or("false"),
	opt("browser", boolean, func(a *OpenLinkArgs) *Literal[bool] { return &a.Browser }, "Opens the link in a browser even if an app claims it.").or("false"),
).short(stringsOnly).codec())

var _ = define(Spec{
	Name: "openBrowser", Since: "1.24.0", Doc: "Listed by Maestro but never implemented: use `openLink`.",
	Example: "- openLink:\n    link: https://example.com\n    browser: true", ParseOnly: true,
}, codec[NoArgs]{anything.shape, func(d *decoder, _ *syntax.Node) NoArgs {
	d.errorf(UnknownCommand, d.head(), "Maestro lists `openBrowser` but always rejects it").Suggest(d.head(), "openLink")
	return NoArgs{}
}})
