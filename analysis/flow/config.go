package flow

import (
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/syntax"
)

// Config is a workspace's config.yaml.
type Config struct {
	Flows, IncludeTags, ExcludeTags []Literal[string]
	Order                           Order
	TestOutputDir                   Literal[string]
	HonorModalViews                 Literal[bool]
	Parsed
}

// Order is a config's `executionOrder`.
type Order struct {
	Flows             []Literal[string]
	ContinueOnFailure Literal[bool]
}

// ParseConfig reads a config.yaml. Faults are in its Diagnostics.
func ParseConfig(file *source.File) *Config {
	var parsed Parsed
	var config Config
	if d := open(&parsed, file, 1); d != nil {
		if len(parsed.Documents) > 0 {
			d.subject = ""
			config = decode(d, configCodec, nil, parsed.Documents[0].Root)
		} else if strings.TrimSpace(file.Text[file.Start():]) != "" {
			d.errorf(WrongType, file.Line(0), "Maestro rejects a config that holds only comments; add a key such as `flows`, or empty the file")
		}
		d.finish(1)
	}
	config.Parsed = parsed
	return &config
}

// ConfigShape describes config.yaml.
func ConfigShape() *Shape { return configCodec.shape }

var configCodec = func() codec[Config] {
	type C = Config
	type words = []Literal[string]
	const cloud = " Only Maestro's cloud reads it."

	order := newObject(
		opt("flowsOrder", listOf(word.as(FlowName)), func(o *Order) *words { return &o.Flows }, "The names of the flows that run first, in order.").notNull(),
		opt("continueOnFailure", nullIsFalse, func(o *Order) *Literal[bool] { return &o.ContinueOnFailure }, "Whether the rest of `flowsOrder` runs after one of them fails.").or("true").notNull(),
	)
	animations := func() field[Literal[bool]] {
		return unused[Literal[bool]]("disableAnimations", boolean, "Turns system animations off."+cloud)
	}
	itself := func(flag *Literal[bool]) *Literal[bool] { return flag }
	platform := newObject(
		unused[Literal[bool]]("android", newObject(animations()).codec(), "Android settings."),
		opt("ios", newObject(
			opt("snapshotKeyHonorModalViews", boolean, itself, "`false` also captures the elements behind a modal view. Only Maestro uses it; `maestro-run` ignores it."),
			animations(),
		).codec(), itself, "iOS settings."),
	)
	channel := func(fields ...field[NoArgs]) codec[NoArgs] {
		for _, f := range fields {
			f.Required = true
		}
		return newObject(fields...).add(
			unused[NoArgs]("enabled", boolean, "Whether to notify at all.").or("true"),
			unused[NoArgs]("onSuccess", boolean, "Whether to notify of a passing run too.").or("false"),
		).codec()
	}
	notifications := newObject(
		unused[NoArgs]("email", channel(unused[NoArgs]("recipients", listOf(word), "Addresses to write to.")), "Notifies by e-mail."),
		unused[NoArgs]("slack", channel(
			unused[NoArgs]("channels", listOf(word), "Channels to post in."),
			unused[NoArgs]("apiKey", word, "The key to post with."),
		), "Notifies in Slack."),
	)

	config := newObject(
		opt("flows", oneOrMore(word.as(FlowGlob)), func(c *C) *words { return &c.Flows }, "Globs, from this folder, of the files that run as tests. One that starts with `!` excludes files.").or("*"),
		opt("includeTags", oneOrMore(tag), func(c *C) *words { return &c.IncludeTags }, "Only flows with one of these tags run."),
		opt("excludeTags", oneOrMore(tag), func(c *C) *words { return &c.ExcludeTags }, "No flow with one of these tags runs."),
		opt("executionOrder", order.codec(), func(c *C) *Order { return &c.Order }, "Flows that must run in a set order."),
		opt("testOutputDir", word, func(c *C) *Literal[string] { return &c.TestOutputDir }, "Where artifacts go, from the working directory."),
		opt("platform", platform.codec(), func(c *C) *Literal[bool] { return &c.HonorModalViews }, "Settings for one platform."),
		unused[C]("baselineBranch", word, "The branch to compare results with."+cloud),
		unused[C]("disableRetries", boolean, "Turns automatic retries off."+cloud),
		unused[C]("notifications", notifications.codec(), "Who hears of a run's result."+cloud),
	).open()
	config.shape.Name = "config"
	return codec[C]{config.shape, func(d *decoder, n *syntax.Node) C {
		if n.Kind != syntax.Map {
			d.errorf(WrongType, n.Span, "a config is a map of keys such as `flows` and `includeTags`")
			return C{}
		}
		return config.read(d, n)
	}}
}()

var nullIsFalse = codec[Literal[bool]]{boolean.shape, func(d *decoder, n *syntax.Node) Literal[bool] {
	if n.Kind == syntax.Null {
		return Literal[bool]{Span: n.Span}
	}
	return boolean.read(d, n)
}}
