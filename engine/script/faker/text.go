package faker

import (
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"maestro-tools/analysis/lazy"
)

const (
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	uppercase = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	special   = "!@#$%^&*"
	decimal   = "0123456789"
)

func fill(template string, blank rune, alphabet string) string {
	return strings.Map(func(c rune) rune {
		if c == blank {
			return rune(alphabet[between(0, len(alphabet))])
		}
		return c
	}, template)
}

func numerify(template string) string { return fill(fill(template, '#', decimal), 'Ø', decimal[1:]) }

func digits(n int) string { return numerify(strings.Repeat("#", count(n))) }

func letterify(template string, upper bool) string {
	if upper {
		return fill(template, '?', uppercase)
	}
	return fill(template, '?', lowercase)
}

func bothify(template string, upper bool) string { return letterify(numerify(template), upper) }

// text holds at least one character of each kind that is asked for.
func text(shortest, longest int, hasUpper, hasSpecial, hasDigit bool) string {
	kinds := slices.DeleteFunc([]string{when(hasUpper, uppercase), when(hasSpecial, special), when(hasDigit, decimal)}, func(kind string) bool { return kind == "" })
	shortest = max(count(shortest), len(kinds))
	require(shortest <= count(longest), "it needs at least %d characters, and may have at most %d", shortest, longest)
	alphabet := lowercase + strings.Join(kinds, "")
	chars := make([]string, between(shortest, longest+1))
	for i := range chars {
		chars[i] = fill("?", '?', alphabet)
		if i < len(kinds) {
			chars[i] = fill("?", '?', kinds[i])
		}
	}
	rand.Shuffle(len(chars), func(i, j int) { chars[i], chars[j] = chars[j], chars[i] })
	return strings.Join(chars, "")
}

var texts = overloads{
	func() string { return text(20, 80, false, false, false) },
	func(digit bool) string { return text(20, 80, false, false, digit) },
	func(n int) string { return text(n, n, false, false, false) },
	func(a, b int) string { return text(a, b, false, false, false) },
	func(a, b int, upper bool) string { return text(a, b, upper, false, false) },
	func(a, b int, upper, special bool) string { return text(a, b, upper, special, false) },
	text,
}

var passwords = overloads{
	func() string { return text(8, 16, false, false, true) },
	func(digit bool) string { return text(8, 16, false, false, digit) },
	func(a, b int) string { return text(a, b, false, false, true) },
	func(a, b int, upper bool) string { return text(a, b, upper, false, true) },
	func(a, b int, upper, special bool) string { return text(a, b, upper, special, true) },
	text,
}

var characters = overloads{
	func() string { return text(255, 255, false, false, false) },
	func(upper bool) string { return text(255, 255, upper, false, false) },
	func(n int) string { return text(n, n, false, false, false) },
	func(n int, upper bool) string { return text(n, n, upper, false, false) },
	func(n int, upper, digit bool) string { return text(n, n, upper, false, digit) },
	func(n int, upper, special, digit bool) string { return text(n, n, upper, special, digit) },
	func(a, b int) string { return text(a, b, false, false, false) },
	func(a, b int, upper bool) string { return text(a, b, upper, false, false) },
	func(a, b int, upper, digit bool) string { return text(a, b, upper, false, digit) },
	text,
}

func lorem() methods {
	several := func(n int, one func() string) []string {
		list := make([]string, count(n))
		for i := range list {
			list[i] = one()
		}
		return list
	}
	words := func(n int) (list []any) {
		for _, word := range several(n, loremWord) {
			list = append(list, word)
		}
		return list
	}
	sentence := func(n, extra int) string {
		return capitalised(strings.Join(several(count(n)+between(0, count(extra)), loremWord), " ") + ".")
	}
	anySentence := func() string { return sentence(3, 6) }
	paragraph := func(n int) string { return strings.Join(several(count(n)+between(0, 3), anySentence), " ") }
	return methods{
		"word": loremWord, "characters": characters,
		"words":       overloads{func() []any { return words(3) }, words},
		"sentence":    overloads{anySentence, func(n int) string { return sentence(n, 6) }, sentence},
		"paragraph":   overloads{func() string { return paragraph(3) }, paragraph},
		"fixedString": func(n int) string { return strings.Join(several(count(n)/6+1, anySentence), "")[:n] },
	}
}

func username() string { return localPart(FullName()) }

var (
	titles    = lazy.Regexp(`^(Mr\.|Mrs\.|Ms\.|Miss|Dr\.) | (Jr\.|Sr\.|I|II|III|IV|V|MD|DDS|PhD|DVM)$`)
	notInMail = lazy.Regexp(`[^a-z0-9.]`)
)

// localPart turns "Dr. Zoë van Dyk" into "zoe.dyk".
func localPart(name string) string {
	words := strings.Split(titles().ReplaceAllString(strings.TrimRight(name, " "), ""), " ")
	if len(words) > 2 {
		words = []string{words[0], words[len(words)-1]}
	}
	return notInMail().ReplaceAllString(strings.ToLower(norm.NFD.String(strings.Join(words, "."))), "")
}

var mailProviders = []string{"gmail.com", "yahoo.com", "hotmail.com"}

func address(name string, domains []string) string { return localPart(name) + "@" + oneOf(domains...) }

func emails(domains ...string) overloads {
	return overloads{func() string { return address(username(), domains) }, func(name string) string { return address(name, domains) }}
}
