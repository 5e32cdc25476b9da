package semantics

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"maestro-tools/analysis/pattern"
)

type patternQuestion struct {
	Pattern string   `json:"pattern"`
	Values  []string `json:"values"`
}

// awkwardPatterns are where regular expression dialects part ways, and labels that only look like patterns.
var awkwardPatterns = strings.Split(``+
	`[ ¦ ] ¦ *x ¦ +1 555 ¦ a{ ¦ a{,2} ¦ a{2,1} ¦ a{2}{2} ¦ {name} ¦ ${X} ¦ $5.00 ¦ Total (2) ¦ C++ ¦ Why? ¦ a** ¦ (?#c)a ¦ (?<a_b>a) ¦ (?P<n>a) ¦ `+
	`\ ¦ \_ ¦ \é ¦ \y ¦ \E ¦ \Qa.b\E ¦ \Qa.b ¦ [\Q]\E] ¦ \0101 ¦ \0 ¦ \x41 ¦ \x{1F600} ¦ \u00e9 ¦ \uD83D\uDE00 ¦ \cA ¦ \e ¦ \N{LATIN SMALL LETTER A} ¦ `+
	`\w+ ¦ \W ¦ \d+ ¦ \s ¦ a\sb ¦ a\hb ¦ \H+ ¦ a\vb ¦ a\Rb ¦ \X ¦ \bé ¦ é\b ¦ a\Bb ¦ (?U)\w+ ¦ (?U)\d+ ¦ (?U)a\sb ¦ `+
	`\p{L}+ ¦ \pL ¦ \p{Lu} ¦ \P{Ll} ¦ \p{Alpha}+ ¦ \p{Lower} ¦ \p{Punct} ¦ \p{IsLatin}+ ¦ \p{IsHan}+ ¦ \p{InGreek} ¦ \p{InCyrillic}+ ¦ \p{IsAlphabetic}+ ¦ `+
	`\p{javaLowerCase} ¦ \p{javaWhitespace} ¦ \p{Sc}.* ¦ \p{So} ¦ \p{script=Greek} ¦ \p{gc=Nd}+ ¦ \p{Nope} ¦ \p{alpha} ¦ `+
	`[a-z&&[^b]]+ ¦ [a-z-[b]] ¦ [a[b]]+ ¦ [^a[b]] ¦ []a] ¦ [^]a] ¦ [] ¦ [z-a] ¦ [\w-a] ¦ [a-\d] ¦ [[:alpha:]] ¦ [\b] ¦ [à-ÿ] ¦ [😀-😏] ¦ `+
	`^a$ ¦ a$.b ¦ a$..^b ¦ a.^b ¦ a\Z. ¦ a\z ¦ \Ga ¦ a.b ¦ (?-s)a.b ¦ (?-m)a$.b ¦ (?d)a$..b ¦ (?-i)a ¦ a(?-i)b ¦ (?-i:a)b ¦ (?-u)é ¦ (?x) a b #c ¦ (?x)[a ]+ ¦ (?z)a ¦ `+
	`(a)\1 ¦ (a)\2 ¦ (a)\11 ¦ (?<n>a)\k<n> ¦ (?<n>a)(b)\2 ¦ \k<n> ¦ (?<n>a)(?<n>b) ¦ a++a ¦ a*+b ¦ (?>a*)a ¦ a(?=b). ¦ .(?<=a)b ¦ .*(?<!b) ¦ .*(?<=a+) ¦ .*(?<=(ab)*) ¦ a| ¦ () ¦ ( ¦ ) ¦ `+
	`É ¦ straße ¦ STRASSE ¦ i ¦ İ ¦ ı ¦ k ¦ σ ¦ ς ¦ ПРИВЕТ ¦ . ¦ .. ¦ .* ¦ .+`, " ¦ ")

var patternValues = []string{
	"", "a", "A", "b", "aa", "ab", "aB", "abb", "aa1", "a.b", "a b", "a\nb", "a\r\nb", "a\u00a0b", "a\u202fb", "a\u2028b", "a\n", " ", "-", "]", "_", "12", "٣",
	"é", "É", "e\u0301", "straße", "I", "i", "İ", "ı", "\u212a", "Σ", "привет", "東京", "😀", "$5.00", "Total 2", "Total (2)", "C++", "+1 555", "[", "{name}",
}

var patternPieces = strings.Fields(`a a a b b A . . é - _ 1 \w \d \s \S \b \. \\ \Q \E \1 \n \p{L} \P{Lu} ^ $ * + ? ? {2} {1,} { } ( ( ) ) (?: (?= (?! (?<= (?> (?-i) (?x) [ [^ ] ] [ab] [a-z] && |`)

func patternQuestions() (questions []patternQuestion) {
	for _, source := range awkwardPatterns {
		questions = append(questions, patternQuestion{source, patternValues})
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		var source strings.Builder
		for range 1 + random.IntN(5) {
			source.WriteString(pick(random, patternPieces...))
		}
		questions = append(questions, patternQuestion{source.String(), patternValues[:26]})
	}
	return questions
}

func comparePattern(q patternQuestion, theirs string) []string {
	ours := "+"
	if fault := pattern.Check(q.Pattern); fault != nil && fault.Unsupported {
		return []string{fmt.Sprintf("pattern `%s` is unsupported here: %s", q.Pattern, fault.Message)}
	} else if fault != nil {
		ours = "-"
	}
	compiled := pattern.Compile(q.Pattern)
	for i, value := range q.Values {
		if matched, _ := compiled.Match(value); matched {
			ours += fmt.Sprint(" ", i)
		}
	}
	if ours == theirs {
		return nil
	}
	return []string{fmt.Sprintf("pattern `%s` gives %q in Java and %q here", q.Pattern, theirs, ours)}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
