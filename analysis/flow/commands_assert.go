package flow

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"maestro-tools/analysis/syntax"
)

var AssertVisible = define(Spec{
	Name: "assertVisible", Since: "1.0.0", Doc: "Waits for an element to be on the screen, and fails if it does not come.",
	Example: "- assertVisible: Welcome back", mistaken: []string{"expect", "asserttext", "assertexists"},
}, own(selector))

var AssertNotVisible = define(Spec{
	Name: "assertNotVisible", Since: "1.3.0", Doc: "Waits for an element to be off the screen, and fails if it stays.",
	Example: "- assertNotVisible: Loading", mistaken: []string{"assertinvisible", "asserthidden"},
}, own(selector))

var AssertTrue = define(Spec{
	Name: "assertTrue", Since: "1.16.0", Doc: "Fails if a value is blank, `false`, `undefined`, `null` or zero.",
	Example: "- assertTrue: ${output.paid}", mistaken: []string{"assert", "assertequal", "assertequals", "assertfalse"},
}, looseCommand("condition", text.as(Truth), text, "The value to test.", optional[TextArgs](strictBoolean).notNull()).codec())

var strictBoolean = codec[Literal[bool]]{boolean.shape, func(d *decoder, n *syntax.Node) Literal[bool] {
	if n.Kind != syntax.Bool {
		d.wrongType(n, "`true` or `false`, without quotes")
	}
	return Literal[bool]{n.Span, n.Bool()}
}}

type ExtendedWaitUntilArgs struct {
	Visible, NotVisible *Selector
	Timeout             Value[time.Duration]
}

var ExtendedWaitUntil = define(Spec{
	Name: "extendedWaitUntil", Since: "1.7.0", Doc: "Waits, for as long as you say, until an element comes or goes.",
	Example:  "- extendedWaitUntil:\n    visible: Order placed\n    timeout: 30000",
	mistaken: []string{"sleep", "wait", "delay", "pause", "waitfor", "waituntil", "waituntilvisible", "waitforelement"},
}, func() codec[ExtendedWaitUntilArgs] {
	type A = ExtendedWaitUntilArgs
	timeout := evaluated(Integer, func(text string) (time.Duration, error) { return parseMilliseconds(strings.ReplaceAll(text, "_", "")) })
	return command(text,
		opt("visible", selector.pointer(), func(a *A) **Selector { return &a.Visible }, "The element that must come."),
		opt("notVisible", selector.pointer(), func(a *A) **Selector { return &a.NotVisible }, "The element that must go."),
		opt("timeout", timeout, func(a *A) *Value[time.Duration] { return &a.Timeout }, "The longest wait, in milliseconds.").or("17000"),
	).check(func(d *decoder, a *A, n *syntax.Node) {
		d.inheritOptional(cmp.Or(a.Visible, a.NotVisible))
		if !has(n, "visible") && !has(n, "notVisible") {
			d.errorf(MissingKey, d.head(), "`extendedWaitUntil` needs `visible` or `notVisible`")
		}
	}).codec()
}())

type WaitForAnimationToEndArgs struct{ Timeout Value[time.Duration] }

var WaitForAnimationToEnd = define(Spec{
	Name: "waitForAnimationToEnd", Since: "1.16.0", Doc: "Waits until two screenshots in a row are alike; running out of time is no failure.",
	Example: "- waitForAnimationToEnd:\n    timeout: 5000", Bare: true,
}, command(verbatim,
	opt("timeout", milliseconds, func(a *WaitForAnimationToEndArgs) *Value[time.Duration] { return &a.Timeout }, "The longest wait, in milliseconds.").or("15000"),
).codec())

type AssertScreenshotArgs struct {
	Path      Value[string]
	Threshold Value[float64]
	CropOn    *Selector
}

var AssertScreenshot = define(Spec{
	Name: "assertScreenshot", Since: "2.2.0", Doc: "Compares the screen with a reference screenshot.",
	Example: "- assertScreenshot: basket.png",
}, command(verbatim,
	req("path", text, func(a *AssertScreenshotArgs) *Value[string] { return &a.Path }, "The reference screenshot."),
	opt("thresholdPercentage", decimal, func(a *AssertScreenshotArgs) *Value[float64] { return &a.Threshold }, "The share of pixels that must match.").or("95").notNull(),
	opt("cropOn", selector.pointer(), func(a *AssertScreenshotArgs) **Selector { return &a.CropOn }, "Compares this element only."),
).short(stringsOnly).codec())

var pictureExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tiff", ".wbmp", ".heic", ".heif"}

// PictureFile is the file that the path of an `assertScreenshot` stands for.
func PictureFile(path string) string {
	if slices.Contains(pictureExtensions, strings.ToLower(filepath.Ext(path))) {
		return path
	}
	return path + ".png"
}

// aiCommand is optional unless told otherwise, and an empty `optional` counts as false.
func aiCommand[A any](fields ...field[A]) *object[A] {
	return newObject(append(fields, label[A](verbatim), optional[A](nullIsFalse).or("true").notNull())...)
}

var AssertWithAI = define(Spec{
	Name: "assertWithAI", Since: "1.38.0", Doc: "Asks a model in Maestro's cloud whether a statement is true of the screen.",
	Example: "- assertWithAI: The basket shows two items", AI: true,
}, aiCommand(req("assertion", text, textOf, "The statement.")).short(stringsOnly).codec())

var AssertNoDefectsWithAI = define(Spec{
	Name: "assertNoDefectsWithAI", Since: "1.38.0", Doc: "Asks a model in Maestro's cloud to look for visual defects.",
	Example: "- assertNoDefectsWithAI", Bare: true, AI: true,
}, aiCommand[NoArgs]().codec())

type ExtractTextWithAIArgs struct {
	Query          Value[string]
	OutputVariable Literal[string]
}

var ExtractTextWithAI = define(Spec{
	Name: "extractTextWithAI", Since: "1.39.6", Doc: "Asks a model in Maestro's cloud to read something off the screen into a variable.",
	Example: "- extractTextWithAI: The order number", AI: true,
}, aiCommand(
	req("query", text, func(a *ExtractTextWithAIArgs) *Value[string] { return &a.Query }, "What to read."),
	opt("outputVariable", word.as(Variable), func(a *ExtractTextWithAIArgs) *Literal[string] { return &a.OutputVariable }, "The variable to set.").or("aiOutput").notNull(),
).short(stringsOnly).codec())
