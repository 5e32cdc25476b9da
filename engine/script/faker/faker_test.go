package faker

import (
	"flag"
	"maps"
	"math/big"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"maestro-tools/analysis/js/library"
)

var update = flag.Bool("update", false, "write the list that the checker reads")

func TestEveryMethodIsListedForTheChecker(t *testing.T) {
	if *update {
		if err := os.WriteFile("../../../analysis/js/library/faker.txt", []byte(strings.Join(Names(), "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if !slices.Equal(Names(), library.Faker()) {
		t.Error("analysis/js/library/faker.txt is stale; run `make generate`")
	}
}

func TestEveryOverloadGivesAValue(t *testing.T) {
	for provider, methods := range providers() {
		for method := range methods {
			for _, overload := range methods.overloads(method) {
				arguments := []any{"a"}
				if function := reflect.TypeOf(overload); !function.IsVariadic() {
					arguments = nil
					for parameter := range function.Ins() {
						number := 6 + len(arguments)
						if method == "future" || method == "past" {
							number = 6 - len(arguments)
						}
						text := map[bool]string{true: "DE", false: "yyyy"}[method == "iban"]
						arguments = append(arguments, map[string]string{"bool": "true", "string": text, "time.Duration": "DAYS", "int": strconv.Itoa(number), "float64": "1.5"}[parameter.String()])
					}
				}
				if value, err := call(provider, method, arguments, fromText); err != nil || javaText(value) == "" {
					t.Errorf("%s.%s%v = %v, %v", provider, method, arguments, value, err)
				}
			}
		}
	}
}

func TestCheckDigits(t *testing.T) {
	letter := regexp.MustCompile(`[A-Z]`)
	for country := range accountForms {
		account := iban(country)
		number, _ := new(big.Int).SetString(letter.ReplaceAllStringFunc(account[4:]+account[:4], func(c string) string { return strconv.Itoa(int(c[0]) - 55) }), 10)
		if number.Mod(number, big.NewInt(97)).Int64() != 1 {
			t.Errorf("%s fails its check", account)
		}
		routing, card, sums := routingNumber(), strings.ReplaceAll(creditCard(), "-", ""), [2]int{}
		for i, c := range routing {
			sums[0] += int(c-'0') * int("371"[i%3]-'0')
		}
		for i, c := range card {
			doubled := int(c-'0') << ((len(card) - 1 - i) % 2)
			sums[1] += doubled/10 + doubled%10
		}
		if sums[0]%10 != 0 || sums[1]%10 != 0 {
			t.Errorf("%s or %s fails its check", routing, card)
		}
	}
}

func TestBirthdayFitsTheAges(t *testing.T) {
	for range 200 {
		born, err := time.ParseInLocation("2 January 2006", localDate("d MMMM uuuu", born(18, 19)), time.Local)
		if err != nil || born.AddDate(18, 0, 0).After(time.Now()) || born.AddDate(20, 0, 0).Before(time.Now()) {
			t.Fatal(born, err)
		}
	}
}

func TestWhatIsNotHonouredIsAnError(t *testing.T) {
	for _, test := range []struct {
		provider, method string
		arguments        []any
		want             string
	}{
		{"name", "firstName", []any{"female"}, "faker.name().firstName does not take these arguments here; it takes ()"},
		{"", "name", []any{"de"}, "faker.name() takes no arguments"},
		{"number", "digits", []any{1e9}, "is not a count"},
		{"number", "digits", []any{nil}, "it takes (integer)"},
		{"finance", "iban", []any{"XX"}, `"XX" is not a country`},
		{"options", "option", nil, "nothing to choose from"},
		{"date", "birthday", []any{"YYYY-ww"}, "`Y` in a date's pattern"},
		{"", "regexify", []any{`(?=a)b`}, "is not supported"},
		{"", "expression", []any{"#{Pokemon.name}"}, "no provider `Pokemon`"},
		{"", "expression", []any{"#{number.digits 4}"}, "of a form that is not supported"},
	} {
		if _, err := Call(test.provider, test.method, test.arguments); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s.%s%v: %v, want %s", test.provider, test.method, test.arguments, err, test.want)
		}
	}
}

func TestValuesHaveTheirForm(t *testing.T) {
	for name, form := range map[string]string{
		"internet.uuid":        `[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}`,
		"internet.macAddress":  `([\da-f]{2}:){5}[\da-f]{2}`,
		"internet.ipV6Address": `([\da-f]{4}:){7}[\da-f]{4}`,
		"internet.url":         `https://www\.[a-z\d]+\.[a-z]+/[a-z]+`,
		"color.hex":            `#[\dA-F]{6}`,
		"address.fullAddress":  `[1-9]\d{2,4} .+ .+, .+, [A-Z]{2} \d{5}`,
		"address.latitude":     `-?[1-8]?\d\.\d{8}`,
		"finance.creditCard":   `(4\d|5[1-5])\d\d(-\d{4}){3}`,
	} {
		provider, method, _ := strings.Cut(name, ".")
		whole := regexp.MustCompile("^" + form + "$")
		for range 200 {
			if value, err := Call(provider, method, nil); err != nil || !whole.MatchString(javaText(value)) {
				t.Fatalf("%s = %v, %v", name, value, err)
			}
		}
	}
	typed := Number(30) + " " + Number(1) + " " + Letters(8) + " " + Email()
	if !regexp.MustCompile(`^[1-9]\d{29} [1-9] [a-z]{8} [a-z.]+@[a-z]+\.com$`).MatchString(typed) {
		t.Error(typed)
	}
}

func TestRegexifyGivesEachTextThatFits(t *testing.T) {
	for pattern, want := range map[string][]string{
		`^(ab|c)d?$`:        {"ab", "abd", "c", "cd"},
		`[x-y]{1,2}\.`:      {"x.", "xx.", "xy.", "y.", "yx.", "yy."},
		`[^ -|]`:            {"}", "~"},
		`[ä-å]|(?:7{2}){2}`: {"7777", "ä", "å"},
	} {
		seen := map[string]bool{}
		for range 500 {
			seen[regexify(pattern)] = true
		}
		if got := slices.Sorted(maps.Keys(seen)); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", pattern, got, want)
		}
	}
}
