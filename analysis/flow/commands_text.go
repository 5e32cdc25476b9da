package flow

import (
	"strings"

	"maestro-tools/analysis/syntax"
)

// TextArgs is the argument of commands that take one text.
type TextArgs struct{ Text Value[string] }

func textOf(a *TextArgs) *Value[string] { return &a.Text }

// looseCommand is a command that Maestro reads by hand: one text, a label that
// must be a string, and any other key ignored.
func looseCommand(name string, value, labelText codec[Value[string]], doc string, flag field[TextArgs]) *object[TextArgs] {
	return newObject(
		opt(name, value, textOf, doc).reads(stringsOnly).notNull(),
		label[TextArgs](labelText).reads(stringsOnly),
		flag,
	).open().short(reprinted64)
}

var looseBoolean = lenient(Boolean, "`true` or `false`", yamlBoolean)

var InputText = define(Spec{
	Name: "inputText", Since: "1.0.0", Doc: "Types text into the field that has the focus.",
	Example: "- inputText: ann@example.com", mistaken: []string{"type", "typetext", "entertext", "sendkeys", "fill"},
}, looseCommand("text", text, verbatim, "What to type.", optional[TextArgs](looseBoolean)).advise(map[string]string{
	"id": "it types wherever the focus is, so `tapOn` the field first",
}).codec())

// RandomArgs is the argument of the commands that type something of a chosen length.
type RandomArgs struct{ Length Literal[int] }

func randomOfLength(name, since, what string) Def[RandomArgs] {
	return define(Spec{Name: name, Since: since, Doc: "Types " + what + ".", Example: "- " + name + ":\n    length: 6", Bare: true},
		command(verbatim,
			opt("length", integer, func(a *RandomArgs) *Literal[int] { return &a.Length }, "How many characters.").or("8"),
		).codec())
}

func random(name, since, what string) Def[NoArgs] {
	return define(Spec{Name: name, Since: since, Doc: "Types " + what + ".", Example: "- " + name, Bare: true}, command[NoArgs](verbatim).codec())
}

var (
	InputRandomText        = randomOfLength("inputRandomText", "1.10.0", "random letters")
	InputRandomNumber      = randomOfLength("inputRandomNumber", "1.10.0", "random digits")
	InputRandomEmail       = random("inputRandomEmail", "1.10.0", "a made-up e-mail address")
	InputRandomPersonName  = random("inputRandomPersonName", "1.10.0", "a made-up first and last name")
	InputRandomCityName    = random("inputRandomCityName", "2.0.1", "the name of a random city")
	InputRandomCountryName = random("inputRandomCountryName", "2.0.1", "the name of a random country")
	InputRandomColorName   = random("inputRandomColorName", "2.0.1", "the name of a random colour")
)

type EraseTextArgs struct{ Count Literal[int] }

var EraseText = define(Spec{
	Name: "eraseText", Since: "1.5.0", Doc: "Deletes characters before the caret.",
	Example: "- eraseText: 10", Bare: true, mistaken: []string{"cleartext", "deletetext"},
}, command(verbatim,
	opt("charactersToErase", integer, func(a *EraseTextArgs) *Literal[int] { return &a.Count }, "How many.").or("50"),
).short(integersOnly).check(func(d *decoder, a *EraseTextArgs, n *syntax.Node) {
	if n.Kind == syntax.String && strings.TrimSpace(n.Value) == "" {
		d.wrongType(n, "a whole number")
	}
}).codec())

var CopyTextFrom = define(Spec{
	Name: "copyTextFrom", Since: "1.15.0", Doc: "Keeps an element's text for `pasteText` and `${maestro.copiedText}`.",
	Example: "- copyTextFrom:\n    id: order_number",
}, own(selector))

var SetClipboard = define(Spec{
	Name: "setClipboard", Since: "2.1.0", Doc: "Keeps a text for `pasteText` and `${maestro.copiedText}`; the device's own clipboard is left alone.",
	Example: "- setClipboard: WINTER25",
}, command(text, req("text", text, textOf, "The text to keep.")).short(stringsOnly).codec())

var PasteText = define(Spec{
	Name: "pasteText", Since: "1.15.0", Doc: "Types the text that `copyTextFrom` or `setClipboard` kept.",
	Example: "- pasteText", Bare: true,
}, command[NoArgs](verbatim).codec())
