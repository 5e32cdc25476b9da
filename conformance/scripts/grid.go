package scripts

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"maestro-tools/analysis/js/library"
)

// option is drawn with some chance, and then takes one of its values.
type option struct {
	name   string
	chance float64
	values string
}

var (
	clock = []option{
		{"hour12", 0.25, "true false"}, {"hourCycle", 0.15, "'h11' 'h12' 'h23' 'h24'"},
		{"timeZone", 0.8, "'UTC' 'America/New_York' 'America/Los_Angeles' 'America/Sao_Paulo' 'America/St_Johns' 'Europe/London' 'Europe/Dublin' " +
			"'Europe/Berlin' 'Europe/Kyiv' 'Africa/Casablanca' 'Asia/Kolkata' 'Asia/Kathmandu' 'Asia/Tokyo' 'Australia/Sydney' 'Etc/GMT+3' '-02:00'"},
	}
	dateFields = append([]option{
		{"weekday", 0.3, "'narrow' 'short' 'long'"}, {"year", 0.6, "'numeric' '2-digit'"},
		{"month", 0.7, "'numeric' '2-digit' 'narrow' 'short' 'long'"}, {"day", 0.7, "'numeric' '2-digit'"},
		{"hour", 0.6, "'numeric' '2-digit'"}, {"minute", 0.6, "'numeric' '2-digit'"}, {"second", 0.3, "'numeric' '2-digit'"},
		{"timeZoneName", 0.25, "'short' 'long' 'shortOffset' 'longOffset'"}, {"era", 0.03, "'short'"}, {"fractionalSecondDigits", 0.05, "1 2 3"},
	}, clock...)
	dateStyles = append([]option{{"dateStyle", 0.8, "'full' 'long' 'medium' 'short'"}, {"timeStyle", 0.7, "'full' 'long' 'medium' 'short'"}}, clock...)
	numbers    = []option{
		{"style", 0.7, "'currency' 'currency' 'currency' 'percent'"},
		{"currency", 1, "'USD' 'EUR' 'GBP' 'JPY' 'CHF' 'INR' 'BRL' 'CAD' 'AUD' 'CNY' 'KRW' 'SEK' 'PLN' 'TRY' 'MXN' 'KWD' 'HUF' 'IDR' 'AED' 'ILS'"},
		{"currencyDisplay", 0.3, "'symbol' 'narrowSymbol' 'code'"}, {"currencySign", 0.2, "'accounting'"},
		{"signDisplay", 0.25, "'never' 'always' 'exceptZero' 'negative'"}, {"useGrouping", 0.2, "true false 'min2' 'always' 'auto'"},
		{"minimumFractionDigits", 0.25, "0 1 2 4"}, {"maximumFractionDigits", 0.35, "0 1 2 6"}, {"minimumIntegerDigits", 0.1, "2 5"},
		{"minimumSignificantDigits", 0.07, "1 3"}, {"maximumSignificantDigits", 0.1, "1 3 5"}, {"trailingZeroDisplay", 0.1, "'stripIfInteger'"},
		{"roundingMode", 0.2, "'ceil' 'floor' 'expand' 'trunc' 'halfCeil' 'halfFloor' 'halfTrunc' 'halfEven'"},
	}
	compactNumbers = []option{{"notation", 1, "'compact'"}, {"maximumFractionDigits", 0.4, "0 1 2"}, {"signDisplay", 0.2, "'always'"}}

	moments = strings.Fields("1930370767089 1752580800000 1735689600000 1700000000000 1789999999999 1775347509000")
	amounts = strings.Fields("0 -0 1 -1 0.5 2.5 -2.5 1.005 0.00049 -0.004 99.995 999.9996 1000 1234.5 -12345.678 999999 1500000 987654321.1 2.1e12")
)

// grid asks for dates and numbers in each locale, with and without its region: first
// with no options, and then with some rounds of options that are drawn at random.
func grid(rounds int) (codes []string) {
	random := rand.New(rand.NewPCG(2, 1))
	pick := func(values []string) string { return values[random.IntN(len(values))] }
	draw := func(options []option) string {
		var set []string
		for _, o := range options {
			if random.Float64() < o.chance {
				set = append(set, o.name+": "+pick(strings.Fields(o.values)))
			}
		}
		return "{" + strings.Join(set, ", ") + "}"
	}
	methods := []string{"toLocaleString", "toLocaleString", "toLocaleDateString", "toLocaleTimeString"}
	for _, locale := range library.Locales() {
		language, _, _ := strings.Cut(locale, "-")
		codes = append(codes, fmt.Sprintf("['%s', '%s'].map(l => new Date(%s).toLocaleString(l) + ' ' + (-1234567.891).toLocaleString(l))", locale, language, moments[0]))
		for range rounds {
			tag := pick([]string{locale, locale, locale, language})
			number := func(options []option) string {
				return fmt.Sprintf("[%s, %s, %s].map(new Intl.NumberFormat('%s', %s).format).join('|')", pick(amounts), pick(amounts), pick(amounts), tag, draw(options))
			}
			codes = append(codes, number(numbers), number(numbers), number(compactNumbers),
				fmt.Sprintf("new Date(%s).%s('%s', %s)", pick(moments), pick(methods), tag, draw(dateFields)),
				fmt.Sprintf("new Intl.DateTimeFormat('%s', %s).format(%s)", tag, draw(dateFields), pick(moments)),
				fmt.Sprintf("new Date(%s).toLocaleString('%s', %s)", pick(moments), tag, draw(dateStyles)))
		}
	}
	return codes
}
