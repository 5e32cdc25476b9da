package pattern

import (
	"encoding/base64"
	"flag"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

var javaPatterns = flag.Int("java-patterns", 5000, "how many random patterns to compare with Java's own matcher")

// parts pairs pieces of syntax with some text that each may match.
var parts = [][2]string{
	{"a", "A"}, {"b", "b"}, {"a", "a"}, {"1", "1"}, {" ", " "}, {"é", "É"}, {"ß", "ß"}, {"ı", "I"}, {"k", "K"}, {"Σ", "ς"}, {"😀", "😀"}, {"-", "-"}, {"#", "#"}, {"\n", "\n"},
	{".", "\n"}, {".", "😀"}, {".*", "ab"}, {"*", ""}, {"+", "a"}, {"?", ""}, {"*?", ""}, {"++", ""}, {"{2}", "a"}, {"{0,1}", ""}, {"{1,}", ""}, {"{", "{"}, {"}", "}"}, {"{,2}", ""},
	{"|", ""}, {"(", ""}, {")", ""}, {")", ""}, {"(a)", "a"}, {"(a|b)", "b"}, {"(?:", ""}, {"(?=a)", ""}, {"(?!a)", ""}, {"(?<=a)", ""}, {"(?<!b)", ""}, {"(?>a*)", "aa"}, {"(?<n>.)", "b"},
	{`\1`, "a"}, {`\k<n>`, "B"}, {"^", ""}, {"$", ""}, {`\A`, ""}, {`\z`, ""}, {`\Z`, ""}, {`\b`, ""}, {`\B`, ""}, {`\R`, "\r\n"}, {`\r`, "\r"}, {`\n`, "\n"},
	{"[", ""}, {"]", "]"}, {"[^", ""}, {"&&", "&"}, {"[a-c]", "B"}, {"[^a]", "A"}, {"[a-z&&[^b]]", "b"}, {"[]a]", "]"}, {`[\d-x]`, "-"}, {"[à-ü]", "É"}, {"[[:alpha:]]", ":"},
	{`\d`, "1"}, {`\d`, "٣"}, {`\D`, "a"}, {`\w`, "_"}, {`\w`, "é"}, {`\W`, "é"}, {`\s`, " "}, {`\s`, "\u00a0"}, {`\S`, "a"}, {`\h`, "\u00a0"}, {`\v`, "\n"},
	{`\p{L}`, "字"}, {`\p{Lu}`, "a"}, {`\P{Ll}`, "A"}, {`\pN`, "1"}, {`\p{Alpha}`, "é"}, {`\p{Punct}`, "$"}, {`\p{IsLatin}`, "é"}, {`\p{InGreek}`, "Σ"}, {`\p{Sc}`, "€"}, {`\p{Nope}`, ""},
	{`\Q`, ""}, {`\E`, ""}, {`\Q.*\E`, ".*"}, {`\.`, "."}, {`\$`, "$"}, {`\\`, `\`}, {`\-`, "-"}, {`\y`, "y"}, {`\x41`, "a"}, {`\x{1F600}`, "😀"}, {`\u00e9`, "É"}, {`\0101`, "A"}, {`\cJ`, "\n"},
	{"(?-i)", ""}, {"(?-s)", ""}, {"(?-m)", ""}, {"(?-u)", ""}, {"(?x)", ""}, {"(?U)", ""}, {"(?d)", ""}, {"(?-i:a)", "A"},
}

// randomCase is a pattern, then values that are close to matching it.
func randomCase(random *rand.Rand) []string {
	texts := make([]string, 6)
	for range 1 + random.IntN(6) {
		part := parts[random.IntN(len(parts))]
		texts[0], texts[1] = texts[0]+part[0], texts[1]+part[1]
		for i := 2; i < len(texts); i++ {
			texts[i] += []string{part[1], part[1], part[1], part[1], strings.ToLower(part[1]), "", part[1] + part[1], part[0]}[random.IntN(8)]
		}
	}
	return texts
}

func TestAgreesWithJava(t *testing.T) {
	// Later versions changed `\b` and some classes.
	if version, _ := exec.Command("java", "--version").Output(); !regexp.MustCompile(`^\S+ 17\b`).Match(version) {
		t.Skip("needs Java 17")
	}
	random := rand.New(rand.NewPCG(1, 17))
	var cases [][]string
	var input strings.Builder
	for range *javaPatterns {
		texts := randomCase(random)
		var fields []string
		for _, text := range texts {
			fields = append(fields, base64.StdEncoding.EncodeToString([]byte(text)))
		}
		cases = append(cases, texts)
		input.WriteString(strings.Join(fields, ",") + "\n")
	}
	java := exec.Command("java", "testdata/Verdicts.java")
	java.Stdin = strings.NewReader(input.String())
	output, err := java.Output()
	verdicts := strings.Fields(string(output))
	if err != nil || len(verdicts) != len(cases) {
		t.Fatalf("%d verdicts on %d patterns: %v", len(verdicts), len(cases), err)
	}
	for i, texts := range cases {
		source, fault := texts[0], Check(texts[0])
		if fault != nil && fault.Unsupported {
			continue
		} else if (fault != nil) != (verdicts[i] == "invalid") {
			t.Errorf("%q: Java says %s, we say %v", source, verdicts[i], fault)
			continue
		}
		p := Compile(source)
		for k, value := range texts[1:] {
			if got, err := p.Match(value); fault == nil && value != source && verdicts[i][k] != '?' && (err != nil || got != (verdicts[i][k] == '1')) {
				t.Errorf("%q on %q: we say %v, %v", source, value, got, err)
				break
			}
		}
	}
}
