package engine

import (
	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
	"maestro-tools/engine/script/faker"
)

type handler struct {
	run    func(*run, *flow.Step) error
	traits traits
}

// traits says how the interpreter treats a command.
type traits uint8

const (
	// interacts restarts the clock that lookup timeouts count from, as in Maestro.
	interacts traits = 1 << iota
	// types may turn out to hold a secret, so its handler announces the step itself.
	types
	// passive marks a command with neither. A block interacts if one of its steps does.
	passive traits = 0
)

var handlers = map[*flow.Command]handler{}

func on[A any](def flow.Def[A], t traits, handle func(*run, *A) error) {
	handlers[def.Command] = handler{func(r *run, step *flow.Step) error { return handle(r, def.Args(step)) }, t}
}

// The table is filled at start-up because blocks run steps, which look it up.
func init() {
	on(flow.RunFlow, passive, (*run).runFlow)
	on(flow.Repeat, passive, (*run).repeat)
	on(flow.Retry, passive, (*run).retry)
	on(flow.RunScript, interacts, (*run).runScript)
	on(flow.EvalScript, interacts, (*run).evalScript)

	on(flow.LaunchApp, interacts, (*run).launchApp)
	on(flow.StopApp, interacts, (*run).stopApp)
	on(flow.KillApp, interacts, (*run).killApp)
	on(flow.ClearState, interacts, (*run).clearState)
	on(flow.ClearKeychain, passive, (*run).clearKeychain)
	on(flow.SetPermissions, passive, (*run).setPermissions)
	on(flow.OpenLink, interacts, (*run).openLink)

	on(flow.TapOn, interacts, (*run).tapOn)
	on(flow.DoubleTapOn, interacts, (*run).doubleTapOn)
	on(flow.LongPressOn, interacts, (*run).longPressOn)
	on(flow.Swipe, interacts, (*run).swipe)
	on(flow.Scroll, interacts, (*run).scroll)
	on(flow.ScrollUntilVisible, interacts, (*run).scrollUntilVisible)

	on(flow.InputText, interacts|types, (*run).inputText)
	on(flow.InputRandomText, interacts, randomOfLength(faker.Letters))
	on(flow.InputRandomNumber, interacts, randomOfLength(faker.Number))
	on(flow.InputRandomEmail, interacts, random(faker.Email))
	on(flow.InputRandomPersonName, interacts, random(faker.FullName))
	on(flow.InputRandomCityName, interacts, random(faker.City))
	on(flow.InputRandomCountryName, interacts, random(faker.Country))
	on(flow.InputRandomColorName, interacts, random(faker.Color))
	on(flow.EraseText, interacts, (*run).eraseText)
	on(flow.CopyTextFrom, passive, (*run).copyTextFrom)
	on(flow.SetClipboard, passive, (*run).setClipboard)
	on(flow.PasteText, interacts, (*run).pasteText)
	on(flow.PressKey, interacts, (*run).pressKey)
	on(flow.Back, interacts, (*run).back)
	on(flow.HideKeyboard, interacts, (*run).hideKeyboard)

	on(flow.AssertVisible, passive, (*run).assertVisible)
	on(flow.AssertNotVisible, passive, (*run).assertNotVisible)
	on(flow.AssertTrue, passive, (*run).assertTrue)
	on(flow.ExtendedWaitUntil, passive, (*run).extendedWaitUntil)

	on(flow.WaitForAnimationToEnd, interacts, (*run).waitForAnimationToEnd)
	on(flow.TakeScreenshot, passive, (*run).takeScreenshot)
	on(flow.AssertScreenshot, passive, (*run).assertScreenshot)
	on(flow.StartRecording, passive, (*run).startRecording)
	on(flow.StopRecording, passive, (*run).stopRecording)

	on(flow.SetLocation, interacts, (*run).setLocation)
	on(flow.Travel, interacts, (*run).travel)
	on(flow.SetOrientation, interacts, (*run).setOrientation)
	on(flow.SetAirplaneMode, interacts, (*run).setAirplaneMode)
	on(flow.ToggleAirplaneMode, interacts, (*run).toggleAirplaneMode)
	on(flow.SetDarkMode, interacts, (*run).setDarkMode)
	on(flow.ToggleDarkMode, interacts, (*run).toggleDarkMode)
	on(flow.AssertDarkMode, passive, assertTheme(true))
	on(flow.AssertLightMode, passive, assertTheme(false))
	on(flow.AddMedia, interacts, (*run).addMedia)
}

func handlerOf(command *flow.Command) handler {
	if command.AI {
		return handler{run: func(*run, *flow.Step) error {
			return screen.Failf("`%s` needs Maestro's cloud, and is not supported here", command.Name)
		}}
	}
	return handlers[command]
}
