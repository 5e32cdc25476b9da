package lint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

var unsupportedCommand = &Rule{
	Code: "unsupported-command", Severity: source.Warning, blocks: true,
	Doc: "The three AI commands need Maestro's cloud, so `maestro-run` cannot perform them. " +
		"While one is optional, as it is by default, its step only warns. With `optional: false` this is an error.",
	Example: steps("- assertWithAI: The basket shows two items"),
	run: func(p *pass) {
		for step := range p.steps() {
			switch {
			case step.Command == nil || !step.Command.AI:
			case step.Optional:
				p.report(step.Name, "`%s` needs Maestro's cloud; `maestro-run` warns and goes on without it", step.Command.Name)
			default:
				p.report(step.Name, "`%s` needs Maestro's cloud, so `maestro-run` would fail here; make it optional, or use another command",
					step.Command.Name).Severity = source.Error
			}
		}
	},
}

var webViewHierarchy = &Rule{
	Code: "webview-hierarchy", Severity: source.Hint,
	Doc:     "`androidWebViewHierarchy` has one value, `devtools`. With any other, WebViews are read through accessibility alone.",
	Example: "appId: com.example.shop\nandroidWebViewHierarchy: DevTools\n---\n- launchApp\n",
	run: func(p *pass) {
		if p.flow != nil && p.flow.Header.WebViewHierarchy != nil && p.flow.Header.WebViewHierarchy.Value != "devtools" {
			p.report(p.flow.Header.WebViewHierarchy.Span, "this value does nothing; only `devtools` has WebViews read through DevTools")
		}
	},
}

const maxRetries = 3

var scrollSpeed = &Rule{
	Code: "scroll-speed", Severity: source.Warning,
	Doc: "Since 2.12 Maestro fails a `scrollUntilVisible` whose `speed` is not from 0 to 100. " +
		"`maestro-run` runs it as earlier releases did, where any speed above 100 was as fast as 96.",
	Example: steps("- scrollUntilVisible:\n    element: Socks\n    speed: 150"),
	run: func(p *pass) {
		for step := range p.steps() {
			args := flow.ScrollUntilVisible.Args(step)
			if args == nil {
				continue
			}
			speed, constant := args.Speed.Constant()
			if !constant || speed >= 0 && speed <= 100 {
				continue
			}
			span, nearest := args.Speed.Template().Span, "96"
			if speed < 0 {
				nearest = "0"
			}
			p.report(span, "Maestro 2.12 fails on a `speed` of %d; it takes 0 to 100", speed).
				Offer("Write `"+nearest+"`, the nearest to the pace that it has", span.Replace(nearest))
		}
	},
}

var retryCount = &Rule{
	Code: "retry-count", Severity: source.Warning,
	Doc:     "Maestro retries at most 3 times, whatever `maxRetries` says. Anything but a whole number counts as 1, and a negative number skips the commands.",
	Example: steps("- retry:\n    maxRetries: 10\n    commands:\n      - tapOn: Reload"),
	run: func(p *pass) {
		for step := range p.steps() {
			args := flow.Retry.Args(step)
			if args == nil {
				continue
			}
			count, constant := args.MaxRetries.Constant()
			if !constant {
				continue
			}
			span, text := args.MaxRetries.Template().Span, source.Short(args.MaxRetries.Authored())
			switch _, err := strconv.ParseInt(text, 10, 32); {
			case err != nil:
				p.report(span, "Maestro counts `%s` as 1; write a whole number from 0 to %d", text, maxRetries)
			case count < 0:
				p.report(span, "with a negative `maxRetries` the commands never run, and the step passes")
			case count > maxRetries:
				p.report(span, "Maestro retries at most %d times, not %d", maxRetries, count).
					Fix("Write `"+strconv.Itoa(maxRetries)+"`", span.Replace(strconv.Itoa(maxRetries)))
			}
		}
	},
}

var endlessRepeat = &Rule{
	Code: "endless-repeat", Severity: source.Warning,
	Doc:     "A `repeat` with no `times` and no `while` that can become false ends only by failing the flow.",
	Example: steps("- repeat:\n    commands:\n      - scroll"),
	run: func(p *pass) {
		for step := range p.steps() {
			// An optional loop ends, and the flow goes on, when a step in it fails.
			args := flow.Repeat.Args(step)
			if args == nil || step.Optional || args.Times.IsSet() || p.hasError(step) {
				continue
			}
			if while := args.While; while == nil {
				p.report(step.Name, "this `repeat` never ends; give it `times` or `while`")
			} else if text, _ := while.True.Constant(); while.Visible == nil && while.NotVisible == nil && (!while.True.IsSet() || text == "true") {
				p.report(step.Name, "this `repeat` never ends, because its `while` cannot change; give it `times`, or test the screen or a variable")
			}
		}
	},
}

// notCriteria holds a selector's keys that do not narrow it down.
var notCriteria = strings.Fields("label optional tolerance repeat delay retryTapIfNoChange waitUntilVisible waitToSettleTimeoutMs start end")

var emptySelector = &Rule{
	Code: "empty-selector", Severity: source.Warning,
	Doc:     "The selector says nothing about its element, so it matches any: an assertion always passes, and a tap lands anywhere. An empty `when`, `visible` or `below` is ignored.",
	Example: steps("- assertVisible:\n    label: Order placed"),
	run: func(p *pass) {
		for _, slot := range p.slots() {
			if slot.Node.Kind == syntax.Null && slot.Shape.Kind == flow.Object && slot.Step != nil && slot.Key != nil && !p.hasError(slot.Step) {
				p.report(slot.Key.Span, "`%s` is empty, so it tests nothing; give it a value, or indent what belongs under it", slot.Key.Value)
			}
			if slot.Shape.Field("containsChild") == nil || slot.Node.Kind != syntax.Map || p.hasError(slot.Step) {
				continue
			}
			if !slices.ContainsFunc(slot.Node.Pairs, func(pair syntax.Pair) bool {
				return !slices.Contains(notCriteria, pair.Key.Value) && (pair.Value.Kind != syntax.Null || cutOff(pair.Value).File != nil)
			}) {
				d := p.report(cmp.Or(slot.Key, slot.Node).Span, "this selector matches any element; give it a `text` or an `id`")
				if label, ok := slot.Node.Pair("label"); ok && label.Value.IsScalar() {
					d.Message += " (`label` only names the step)"
					d.Offer("Change `label` to `text`", label.Key.Span.Replace("text"))
				}
			}
		}
	},
}

var permissionValue = &Rule{
	Code: "permission-value", Severity: source.Warning,
	Doc: "A permission is `allow`, `deny` or `unset`, in lower case, or one of the values that iOS has for it, such as `inuse`. " +
		"On Android any other value revokes the permission.",
	Example: steps("- launchApp:\n    permissions:\n      camera: true"),
	run: func(p *pass) {
		// These are the further values of an iOS simulator's permissions.
		further := []string{"always", "inuse", "never", "limited", "critical", "YES", "NO"}
		mistaken := map[string]string{"true": "allow", "grant": "allow", "granted": "allow", "allowed": "allow", "false": "deny", "denied": "deny"}
		for slot, t := range p.templates() {
			value := slot.Node.Value
			if slot.Field == nil || slot.Field.Name != "permissions" || t.Placeholders != nil || slices.Contains(slot.Shape.Values, value) || slices.Contains(further, value) {
				continue
			}
			d := p.report(t.Span, "`%s` is not `allow`, `deny` or `unset`, so Android revokes the permission", source.Short(value))
			if meant, ok := mistaken[strings.ToLower(value)]; ok {
				d.Suggest(t.Span, meant)
			} else if meant, ok := spelling.Closest(value, slot.Shape.Values); ok {
				d.Suggest(t.Span, meant)
			}
		}
	},
}
