package flow

import (
	"slices"
	"strings"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// Header is the part of a flow above the `---`.
type Header struct {
	AppID, URL, Name            Value[string]
	Tags                        []Literal[string]
	Env                         Env
	Properties                  []Entry[Value[string]]
	OnFlowStart, OnFlowComplete []*Step
	WebViewHierarchy            *syntax.Node
}

// App is the default app of the file's commands: the URL if there is one.
func (h *Header) App() Value[string] {
	if h.URL.IsSet() {
		return h.URL
	}
	return h.AppID
}

// ReadsWebViews reports whether the flow asks for Android's WebViews to be read through DevTools.
func (h *Header) ReadsWebViews() bool {
	return h.WebViewHierarchy != nil && h.WebViewHierarchy.Value == "devtools"
}

// HeaderShape describes the header.
func HeaderShape() *Shape { return headerCodec.shape }

var headerCodec = func() codec[Header] {
	type H = Header
	header := newObject(
		opt("appId", text, func(h *H) *Value[string] { return &h.AppID }, "The app that this file's commands act on: a package name or bundle id.").alias("_appId"),
		opt("url", text, func(h *H) *Value[string] { return &h.URL }, "The page that `launchApp` opens. It makes this a web flow."),
		opt("name", text, func(h *H) *Value[string] { return &h.Name }, "The flow's name in reports and in `flowsOrder`.").or("the file's name"),
		opt("tags", listOf(tag), func(h *H) *[]Literal[string] { return &h.Tags }, "Words to pick the flow by, with `--include-tags` and `--exclude-tags`."),
		opt("env", env, func(h *H) *Env { return &h.Env }, "Variables for this flow and its subflows. They override `-e` and a caller's `env`.").notNull(),
		opt("properties", mapOf(text, "junitId", "junitClassname"), func(h *H) *[]Entry[Value[string]] { return &h.Properties }, "Extra values for reports.").notNull(),
		opt("onFlowStart", commands, func(h *H) *[]*Step { return &h.OnFlowStart }, "Commands to run before the flow's own."),
		opt("onFlowComplete", commands, func(h *H) *[]*Step { return &h.OnFlowComplete }, "Commands to run after the flow's own, even if one failed."),
		opt("androidWebViewHierarchy", anything.suggesting("devtools"), func(h *H) **syntax.Node { return &h.WebViewHierarchy }, "`devtools` reads Android WebViews through Chrome DevTools."),
		unused[H]("jsEngine", anything.suggesting("graaljs"), "Once picked the JavaScript engine. Maestro now has one, and fails the run on `rhino`."),
		unused[H]("ext", mapOf(anything), "").ignored("it only collects unknown keys").notNull(),
	).open()
	header.shape.Name = "header"
	return header.check(checkHeader).codec()
}()

var tag = codec[Literal[string]]{&Shape{Kind: Text, Role: Tag}, func(d *decoder, n *syntax.Node) Literal[string] {
	if n.Kind == syntax.Null {
		return Literal[string]{}
	}
	return word.read(d, n)
}}

func checkHeader(d *decoder, h *Header, n *syntax.Node) {
	if pair, ok := n.Pair("jsEngine"); ok && strings.EqualFold(pair.Value.Value, "rhino") {
		d.errorf(InvalidValue, pair.Value.Span, "Maestro 2.8.0 fails every run that asks for `rhino`; remove `jsEngine`").
			Offer("Remove `jsEngine`", removal(n, pair))
	}
	if has(n, "appId") || has(n, "_appId") || has(n, "url") {
		return
	}
	for _, pair := range n.Pairs {
		if meant, ok := spelling.Closest(pair.Key.Value, []string{"appId", "url"}); ok {
			d.Diagnostics = slices.DeleteFunc(d.Diagnostics, func(found *source.Diagnostic) bool { return found.Span == pair.Key.Span })
			d.errorf(MissingAppID, pair.Key.Span, "the header needs `appId` or `url`, and has `%s`", pair.Key.Value).Suggest(pair.Key.Span, meant)
			return
		}
	}
	d.errorf(MissingAppID, n.Span, "the header needs `appId`, or `url` for a web flow; subflows do too")
}
