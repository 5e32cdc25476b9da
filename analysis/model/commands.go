package model

import (
	"cmp"
	"strings"

	"maestro-tools/analysis/flow"
)

var randomTypes = map[string]string{
	"inputRandomText": "TEXT", "inputRandomNumber": "NUMBER", "inputRandomEmail": "TEXT_EMAIL_ADDRESS", "inputRandomPersonName": "TEXT_PERSON_NAME",
	"inputRandomCityName": "TEXT_CITY_NAME", "inputRandomCountryName": "TEXT_COUNTRY_NAME", "inputRandomColorName": "TEXT_COLOR",
}

// step returns the name and the fields of the command that Maestro makes of a step.
func (l *lowering) step(step *flow.Step) (string, object) {
	name := strings.ToUpper(step.Command.Name[:1]) + step.Command.Name[1:]
	app := func(written flow.Value[string]) any {
		if written.IsSet() {
			return value(l, written)
		}
		return value(l, l.flow.Header.App())
	}
	if kind, isRandom := randomTypes[step.Command.Name]; isRandom {
		fields := object{"inputType": kind}
		if a, hasLength := step.Args.(*flow.RandomArgs); hasLength {
			fields["length"] = literal(a.Length)
		}
		return "InputRandom", fields
	}
	switch a := step.Args.(type) {
	case *flow.Selector:
		return l.onElement(step, a)
	case *flow.SwipeArgs:
		return name, l.swipe(step, a)
	case *flow.TextArgs:
		text := cmp.Or(value(l, a.Text), any(""))
		switch step.Command {
		case flow.AssertTrue.Command:
			return "AssertCondition", object{"condition": object{"scriptCondition": text}}
		case flow.EvalScript.Command:
			l.expressions = nil // Maestro evaluates these as the command, not before it
			return name, object{"scriptString": text}
		case flow.AssertWithAI.Command:
			return name, object{"assertion": text}
		}
		return name, object{"text": text}
	case *flow.ExtendedWaitUntilArgs:
		return "AssertCondition", object{"condition": l.condition(&flow.Condition{Visible: a.Visible, NotVisible: a.NotVisible}), "timeout": value(l, a.Timeout)}
	case *flow.ScrollUntilVisibleArgs:
		return name, object{
			"selector": l.selector(a.Element), "direction": or(literal(a.Direction), step, "direction"), "timeout": or(value(l, a.Timeout), step, "timeout"),
			"scrollDuration": or(value(l, a.Speed), step, "speed"), "visibilityPercentage": or(literal(a.VisibilityPercentage), step, "visibilityPercentage"),
			"centerElement": a.CenterElement.Value, "waitToSettleTimeoutMs": literal(a.WaitToSettleTimeoutMs),
		}
	case *flow.LaunchAppArgs:
		var arguments []any
		for _, argument := range a.Arguments {
			arguments = append(arguments, []any{value(l, argument.Name), cmp.Or(argument.Typed, value(l, argument.Text))})
		}
		return name, object{
			"appId": app(a.AppID), "clearState": a.ClearState.Value, "clearKeychain": a.ClearKeychain.Value, "stopApp": literal(a.StopApp),
			"permissions": l.entries(a.Permissions), "launchArguments": arguments,
		}
	case *flow.AppArgs:
		return name, object{"appId": app(a.AppID)}
	case *flow.SetPermissionsArgs:
		return name, object{"appId": app(a.AppID), "permissions": l.entries(a.Permissions)}
	case *flow.OpenLinkArgs:
		return name, object{"link": value(l, a.Link), "autoVerify": a.AutoVerify.Value, "browser": a.Browser.Value}
	case *flow.RunFlowArgs:
		return name, l.block(a.Block, object{"condition": l.condition(a.When)})
	case *flow.RetryArgs:
		return name, l.block(a.Block, object{"maxRetries": or(value(l, a.MaxRetries), step, "maxRetries")})
	case *flow.RepeatArgs:
		condition := l.condition(a.While)
		l.expressions = nil // Maestro evaluates these before each round, not before the command
		return name, object{"times": value(l, a.Times), "condition": condition, "commands": l.steps(a.Commands, nil)}
	case *flow.RunScriptArgs:
		return name, object{"sourceDescription": a.File.Path, "env": l.entries(a.Env), "condition": l.condition(a.When)}
	case *flow.WaitForAnimationToEndArgs:
		return name, object{"timeout": value(l, a.Timeout)}
	case *flow.AssertScreenshotArgs:
		return name, object{"path": value(l, a.Path), "thresholdPercentage": or(value(l, a.Threshold), step, "thresholdPercentage"), "cropOn": l.selector(a.CropOn)}
	case *flow.TakeScreenshotArgs:
		return name, object{"path": value(l, a.Path), "cropOn": l.selector(a.CropOn)}
	case *flow.StartRecordingArgs:
		return name, object{"path": value(l, a.Path)}
	case *flow.ExtractTextWithAIArgs:
		return name, object{"query": value(l, a.Query), "outputVariable": or(literal(a.OutputVariable), step, "outputVariable")}
	case *flow.EraseTextArgs:
		return name, object{"charactersToErase": literal(a.Count)}
	case *flow.PressKeyArgs:
		return name, object{"code": a.Key.Value}
	case *flow.SetLocationArgs:
		return name, object{"latitude": value(l, a.Latitude), "longitude": value(l, a.Longitude)}
	case *flow.TravelArgs:
		var points []object
		for _, point := range a.Points {
			points = append(points, object{"latitude": point.Value.Latitude, "longitude": point.Value.Longitude})
		}
		return name, object{"points": points, "speedMPS": literal(a.Speed)}
	case *flow.SetOrientationArgs:
		return name, object{"orientation": value(l, a.Orientation)}
	case *flow.SwitchArgs:
		return name, object{"value": map[string]string{"enabled": "Enable", "disabled": "Disable"}[a.Value.Value]}
	case *flow.AddMediaArgs:
		var paths []string
		for _, file := range a.Files {
			paths = append(paths, file.Path)
		}
		return name, object{"mediaPaths": paths}
	}
	if step.Command == flow.Back.Command {
		name = "BackPress"
	}
	return name, object{}
}

func (l *lowering) onElement(step *flow.Step, s *flow.Selector) (string, object) {
	switch step.Command {
	case flow.AssertVisible.Command:
		return "AssertCondition", object{"condition": object{"visible": l.selector(s)}}
	case flow.AssertNotVisible.Command:
		return "AssertCondition", object{"condition": object{"notVisible": l.selector(s)}}
	case flow.CopyTextFrom.Command:
		return "CopyTextFrom", object{"selector": l.selector(s)}
	}
	// Maestro clamps these numbers while it parses, and we do when the step runs.
	fields := object{"retryIfNoChange": s.RetryTapIfNoChange.Value, "longPress": step.Command == flow.LongPressOn.Command}
	if s.WaitToSettleTimeoutMs.IsSet() {
		fields["waitToSettleTimeoutMs"] = min(s.WaitToSettleTimeoutMs.Value, 30000)
	}
	delay := literal(s.Delay)
	if s.Delay.Value < 0 {
		delay = nil
	}
	if step.Command == flow.DoubleTapOn.Command {
		fields["repeat"] = object{"repeat": 2, "delay": or(delay, step, "delay")}
	} else if s.Repeat.IsSet() {
		fields["repeat"] = object{"repeat": max(s.Repeat.Value, 1), "delay": or(delay, step, "delay")}
	}
	if s.Point.IsSet() && !s.HasCriteria() {
		fields["point"] = value(l, s.Point)
		return "TapOnPointV2", fields
	}
	fields["selector"], fields["relativePoint"], fields["waitUntilVisible"] = l.selector(s), value(l, s.Point), s.WaitUntilVisible.Value
	return "TapOnElement", fields
}

func (l *lowering) swipe(step *flow.Step, a *flow.SwipeArgs) object {
	fields := object{
		"direction": literal(a.Direction), "elementSelector": l.selector(a.From),
		"duration": or(literal(a.Duration), step, "duration"), "waitToSettleTimeoutMs": literal(a.WaitToSettleTimeoutMs),
	}
	switch start, end := a.Start.Value, a.End.Value; {
	case a.From != nil:
		fields["relativePoint"] = value(l, a.From.Point)
	case start.Percent:
		fields["startRelative"], fields["endRelative"] = pointText(start), pointText(end)
	case a.Start.IsSet():
		fields["startPoint"], fields["endPoint"] = object{"x": start.X, "y": start.Y}, object{"x": end.X, "y": end.Y}
	}
	return fields
}

// block inlines a file, as Maestro does.
func (l *lowering) block(block flow.Block, fields object) object {
	fields["commands"] = l.steps(block.Commands, block.Env)
	for slot := range l.flow.Refs() {
		if slot.Ref == block.File && l.ws == nil {
			fields["sourceDescription"] = slot.Node.Value
		} else if slot.Ref == block.File {
			commands, header := l.program(l.ws.Included(slot))
			fields["commands"], fields["config"], fields["sourceDescription"] = append(l.define(block.Env), commands...), header, slot.Node.Value
		}
	}
	return fields
}
