package faker

import (
	"flag"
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
		born, err := time.ParseInLocation("2 January 2006", birthday(18, 19, "d MMMM uuuu"), time.Local)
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
