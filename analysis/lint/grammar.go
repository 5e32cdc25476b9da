package lint

import (
	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
	"maestro-tools/analysis/workspace"
)

// grammarRules documents the codes that the parsers report.
var grammarRules = []*Rule{{
	Code: source.NotText, Severity: source.Error,
	Doc: "The file is binary, or text in an encoding such as UTF-16 or Windows-1252. Maestro reads only UTF-8; a byte order mark is fine.",
}, {
	Code: source.LimitExceeded, Severity: source.Error,
	Doc: "A file may hold 4 MiB (maestro-run.toml 128 KiB), and blocks and selectors may nest 64 levels deep. At most 1,000 problems are shown for one file.",
}, {
	Code: syntax.SyntaxError, Severity: source.Error,
	Doc:     "The text is not YAML. The other commands in the file are still checked.",
	Example: steps("- assertVisible: Total: 12"),
}, {
	Code: syntax.AliasUsed, Severity: source.Error,
	Doc:     "Maestro does not resolve YAML aliases: it reads `*name` as the text `name`.",
	Example: steps("- tapOn: &basket Basket\n- assertVisible: *basket"),
}, {
	Code: flow.MissingHeader, Severity: source.Error,
	Doc:     "Every flow, a subflow too, starts with a header and a `---` line.",
	Example: "- launchApp\n",
}, {
	Code: flow.MissingAppID, Severity: source.Error,
	Doc:     "The header names the app with `appId`, or the page with `url`. Keys are case-sensitive.",
	Example: "appID: com.example.shop\n---\n- launchApp\n",
}, {
	Code: flow.MissingSeparator, Severity: source.Error,
	Doc:     "A `---` line separates the header from the commands.",
	Example: "appId: com.example.shop\n- launchApp\n",
}, {
	Code: flow.MissingCommands, Severity: source.Error,
	Doc:     "A list of commands follows the `---`. Write `[]` for a flow that does nothing.",
	Example: "appId: com.example.shop\n---\n",
}, {
	Code: flow.UnknownCommand, Severity: source.Error,
	Doc:     "The list item is none of Maestro 2.12.1's [commands](commands.md). Names are case-sensitive.",
	Example: steps("- tapon: Basket\n- sleep: 2000"),
}, {
	Code: flow.MissingArgument, Severity: source.Error,
	Doc:     "The command needs a value, or has a colon with nothing after it, which Maestro rejects even where the name alone would do.",
	Example: steps("- launchApp:\n- tapOn"),
}, {
	Code: flow.MisplacedKey, Severity: source.Error,
	Doc:     "A list item holds one command. Its keys are indented under it, further than its name.",
	Example: steps("- tapOn:\n  id: basket"),
}, {
	Code: flow.UnknownKey, Severity: source.Error,
	Doc:     "The command, selector or condition has no such key, and Maestro rejects it.",
	Example: steps("- assertVisible:\n    text: Order placed\n    timeout: 5000"),
}, {
	Code: flow.MissingKey, Severity: source.Error,
	Doc:     "The command cannot work without a key that it was not given.",
	Example: steps("- extendedWaitUntil:\n    timeout: 5000"),
}, {
	Code: flow.ConflictingKeys, Severity: source.Error,
	Doc:     "Two keys exclude each other.",
	Example: steps("- swipe:\n    direction: LEFT\n    start: 90%, 50%\n    end: 10%, 50%"),
}, {
	Code: flow.WrongType, Severity: source.Error,
	Doc:     "The value is of a kind that the key does not take, such as text for a boolean. Some keys take only text, so a number must be quoted.",
	Example: steps("- launchApp:\n    clearState: always\n- takeScreenshot: 1"),
}, {
	Code: flow.InvalidValue, Severity: source.Error,
	Doc:     "Maestro rejects the value, or is certain to fail on it when the step runs.",
	Example: steps("- pressKey: Return\n- tapOn:\n    point: 150%, 50%"),
}, {
	Code: workspace.InvalidSettings, Severity: source.Error,
	Doc:     "maestro-run.toml is not TOML, or a [setting](settings.md) has a value that it does not take.",
	Example: "-- maestro-run.toml --\nexpressions = \"js\"\n",
}, {
	Code: flow.IgnoredKey, Severity: source.Warning,
	Doc:     "The key is accepted and does nothing, so a misspelt hook never runs and an `id` on `inputText` picks no field.",
	Example: "appId: com.example.shop\nonFlowEnd:\n  - clearState\n---\n- inputText:\n    id: email\n    text: ann@example.com\n",
}, {
	Code: flow.DuplicateKey, Severity: source.Warning,
	Doc:     "Maestro keeps the last of two equal keys and says nothing.",
	Example: steps("- assertVisible:\n    text: Basket\n    text: 2 items"),
}, {
	Code: flow.MisreadScalar, Severity: source.Warning,
	Doc: "Maestro reads an unquoted `Yes`, `Off` or `007` as a boolean or a number and prints it again, so it looks for or types other text. " +
		"`maestro-run` takes the text as written; quotes make the two agree.",
	Example: steps("- tapOn: Yes\n- inputText: 007"),
}, {
	Code: flow.ExtraDocument, Severity: source.Warning,
	Doc:     "Maestro stops reading at a second `---`, and the flow passes without the commands below it.",
	Example: steps("- launchApp\n---\n- assertVisible: Welcome"),
}}
