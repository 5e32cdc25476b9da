package pattern

import (
	"strings"
	"sync"
	"unicode"
)

var (
	asciiSpace      = spans("\t\r  ")
	horizontalSpace = spans("\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000")
	verticalSpace   = spans("\n\r\u0085\u0085\u2028\u2029")
)

// shorthand reads `\d`, `\p{...}` and their like.
func (t *translator) shorthand(start int, letter rune) set {
	switch letter {
	case 'h':
		return horizontalSpace
	case 'v':
		return verticalSpace
	case 'p':
		return t.property(start)
	}
	name := map[rune]string{'d': "Digit", 's': "Space", 'w': "Word"}[letter]
	if t.has(unicodeClasses) {
		return binary()[strings.ToLower(name)]
	}
	return spans(posix[name])
}

func (t *translator) property(start int) set {
	var name []rune
	if !t.accept('{') {
		name = append(name, t.next())
	} else {
		for !t.accept('}') {
			if t.peek() == end {
				t.fail(start, "`\\p{` is never closed")
			}
			name = append(name, t.next())
		}
	}
	s, ok := t.named(start, string(name))
	if !ok {
		t.fail(start, "Java knows no character property `%s`", string(name))
	}
	return s
}

func (t *translator) named(start int, name string) (set, bool) {
	key, value, keyed := strings.Cut(name, "=")
	if !keyed && strings.HasPrefix(name, "In") {
		key, value = "block", name[2:]
	} else if !keyed {
		key = ""
	}
	switch strings.ToLower(key) {
	case "sc", "script":
		return script(value)
	case "gc", "general_category":
		return t.category(value)
	case "blk", "block":
		pairs, ok := blocks[loose(value)]
		if !ok {
			t.refuse(start, "the Unicode block `%s` is not supported; name a script, as in `\\p{IsLatin}`, or write a range", value)
		}
		return spans(pairs), true
	}
	bare, prefixed := strings.CutPrefix(name, "Is")
	if _, isPOSIX := posix[name]; prefixed || isPOSIX && t.has(unicodeClasses) {
		if s, ok := binary()[t.caseless(loose(bare))]; ok {
			return s, true
		}
	}
	if s, ok := t.category(bare); ok || !prefixed {
		return s, ok
	}
	return script(bare)
}

// caseless widens a property of one case to all cases while case is ignored.
func (t *translator) caseless(name string) string {
	if t.has(ignoreCase) {
		switch name {
		case "Lu", "Ll", "Lt":
			return "LC"
		case "Lower", "Upper":
			return "Alpha"
		case "lower", "upper", "lowercase", "uppercase", "titlecase":
			return "cased"
		}
	}
	return name
}

func (t *translator) category(name string) (set, bool) {
	name = t.caseless(name)
	if pairs, ok := posix[name]; ok && name != "Word" {
		return spans(pairs), true
	}
	if table, ok := unicode.Categories[name]; ok {
		return tables(table), true
	}
	s, ok := binary()[t.caseless(aliases[name])]
	return s, ok
}

func script(name string) (set, bool) {
	for known, table := range unicode.Scripts {
		if strings.EqualFold(known, name) {
			return tables(table), true
		}
	}
	return nil, false
}

var separators = strings.NewReplacer("_", "", " ", "", "-", "")

func loose(name string) string { return separators.Replace(strings.ToLower(name)) }

var posix = map[string]string{
	"ASCII": "\x00\x7f", "Alnum": "09AZaz", "Alpha": "AZaz", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f",
	"Digit": "09", "Graph": "!~", "Lower": "az", "Print": " ~", "Punct": "!/:@[`{~", "Space": "\t\r  ",
	"Upper": "AZ", "XDigit": "09AFaf", "Word": "09AZaz__", "L1": "\x00\u00ff", "all": "\x00\U0010ffff",
}

// aliases are Java's own names for the binary properties.
var aliases = map[string]string{
	"javaLowerCase": "lowercase", "javaUpperCase": "uppercase", "javaTitleCase": "titlecase",
	"javaAlphabetic": "alphabetic", "javaIdeographic": "ideographic", "javaDigit": "digit",
	"javaDefined": "assigned", "javaLetter": "letter", "javaLetterOrDigit": "letterordigit", "LD": "letterordigit",
	"javaSpaceChar": "separator", "javaWhitespace": "javawhitespace", "javaISOControl": "control",
}

var binary = sync.OnceValue(func() map[string]set {
	lower, upper := tables(unicode.Ll, unicode.Other_Lowercase), tables(unicode.Lu, unicode.Other_Uppercase)
	alpha := tables(unicode.L, unicode.Nl, unicode.Other_Alphabetic).or(lower).or(upper)
	digit, space, control := tables(unicode.Nd), tables(unicode.White_Space), tables(unicode.Cc)
	hex, blank := tables(unicode.Nd, unicode.Hex_Digit), tables(unicode.Zs).or(spans("\t\t"))
	graph := tables(unicode.Z, unicode.Cc, unicode.Cs, unicode.Cn).not()
	return map[string]set{
		"alpha": alpha, "alphabetic": alpha, "alnum": alpha.or(digit), "digit": digit,
		"lower": lower, "lowercase": lower, "upper": upper, "uppercase": upper,
		"titlecase": tables(unicode.Lt), "cased": tables(unicode.Lt).or(lower).or(upper),
		"letter": tables(unicode.L), "letterordigit": tables(unicode.L, unicode.Nd),
		"space": space, "whitespace": space, "blank": blank, "separator": tables(unicode.Z),
		"cntrl": control, "control": control, "xdigit": hex, "hexdigit": hex,
		"punct": tables(unicode.P), "punctuation": tables(unicode.P),
		"graph": graph, "print": graph.or(tables(unicode.Zs)), "assigned": tables(unicode.Cn).not(),
		"ideographic": tables(unicode.Ideographic), "joincontrol": tables(unicode.Join_Control),
		"noncharactercodepoint": tables(unicode.Noncharacter_Code_Point),
		"word":                  tables(unicode.M, unicode.Nd, unicode.Pc, unicode.Join_Control).or(alpha),
		"javawhitespace":        tables(unicode.Z).and(spans("\u00a0\u00a0\u2007\u2007\u202f\u202f").not()).or(spans("\t\r\x1c\x1f")),
	}
})

// blocks are the Unicode blocks that a user interface is likely to draw on. Go has no table of them.
var blocks = map[string]string{
	"basiclatin": "\x00\x7f", "latin1supplement": "\u0080\u00ff", "latinextendeda": "\u0100\u017f",
	"latinextendedb": "\u0180\u024f", "combiningdiacriticalmarks": "\u0300\u036f", "greek": "\u0370\u03ff",
	"greekandcoptic": "\u0370\u03ff", "cyrillic": "\u0400\u04ff", "armenian": "\u0530\u058f",
	"hebrew": "\u0590\u05ff", "arabic": "\u0600\u06ff", "devanagari": "\u0900\u097f", "bengali": "\u0980\u09ff",
	"tamil": "\u0b80\u0bff", "thai": "\u0e00\u0e7f", "georgian": "\u10a0\u10ff",
	"latinextendedadditional": "\u1e00\u1eff", "generalpunctuation": "\u2000\u206f",
	"currencysymbols": "\u20a0\u20cf", "arrows": "\u2190\u21ff", "miscellaneoussymbols": "\u2600\u26ff",
	"dingbats": "\u2700\u27bf", "cjksymbolsandpunctuation": "\u3000\u303f", "hiragana": "\u3040\u309f",
	"katakana": "\u30a0\u30ff", "cjkunifiedideographs": "\u4e00\u9fff", "hangulsyllables": "\uac00\ud7af",
	"privateusearea": "\ue000\uf8ff", "halfwidthandfullwidthforms": "\uff00\uffef",
	"miscellaneoussymbolsandpictographs": "\U0001f300\U0001f5ff", "emoticons": "\U0001f600\U0001f64f",
}
