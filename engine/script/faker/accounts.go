package faker

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"maestro-tools/analysis/lazy"
)

// accountForms holds each country's account number as in the IBAN registry:
// counts of digits (n), capitals (a) and either (c).
var accountForms = map[string]string{
	"AD": "8n12c", "AE": "19n", "AT": "16n", "BE": "12n", "BG": "4a6n8c", "BH": "4a14c", "BR": "23n1a1c", "CH": "5n12c", "CY": "8n16c",
	"CZ": "20n", "DE": "18n", "DK": "14n", "EE": "16n", "EG": "25n", "ES": "20n", "FI": "14n", "FR": "10n11c2n", "GB": "4a14n", "GE": "2a16n",
	"GI": "4a15c", "GR": "7n16c", "HR": "17n", "HU": "24n", "IE": "4a14n", "IL": "19n", "IS": "22n", "IT": "1a10n12c", "JO": "4a4n18c",
	"KW": "4a22c", "KZ": "3n13c", "LI": "5n12c", "LT": "16n", "LU": "3n13c", "LV": "4a13c", "MC": "10n11c2n", "MT": "4a5n18c", "NL": "4a10n",
	"NO": "11n", "PK": "4a16c", "PL": "24n", "PT": "21n", "QA": "4a21c", "RO": "4a16c", "RS": "18n", "SA": "2n18c", "SE": "20n", "SI": "15n",
	"SK": "20n", "SM": "1a10n12c", "TR": "6n16c", "UA": "6n19c",
}

var (
	accountRun = lazy.Regexp(`(\d+)([nac])`)
	alphabets  = map[string]string{"n": decimal, "a": uppercase, "c": decimal + uppercase}
)

func anyIBAN() string { return iban(oneOf(slices.Collect(maps.Keys(accountForms))...)) }

func iban(country string) string {
	require(accountForms[country] != "", "%q is not a country that it has here; those are %s", country, strings.Join(slices.Sorted(maps.Keys(accountForms)), ", "))
	var account string
	for _, run := range accountRun().FindAllStringSubmatch(accountForms[country], -1) {
		n, _ := strconv.Atoi(run[1])
		account += fill(strings.Repeat("?", n), '?', alphabets[run[2]])
	}
	remainder := 0
	for _, c := range account + country + "00" {
		if c <= '9' {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		}
	}
	return fmt.Sprintf("%s%02d%s", country, 98-remainder, account)
}

// creditCard has dashes between its groups, as Datafaker's has.
func creditCard() string {
	n, sum := numerify(oneOf("4#", "51", "52", "53", "54", "55"))+digits(13), 0 // Visa or Mastercard
	for i, c := range n {
		weighed := int(c-'0') * (2 - i%2)
		sum += weighed/10 + weighed%10
	}
	n += strconv.Itoa((10 - sum%10) % 10)
	return n[:4] + "-" + n[4:8] + "-" + n[8:12] + "-" + n[12:]
}

func routingNumber() string {
	number, sum := fmt.Sprintf("%02d", between(1, 13))+digits(6), 0
	for i, c := range number {
		sum += int(c-'0') * []int{3, 7, 1}[i%3]
	}
	return number + strconv.Itoa((10-sum%10)%10)
}

// socialSecurity keeps below 666, the first area that is never given out.
func socialSecurity() string {
	return fmt.Sprintf("%03d-%02d-%04d", between(1, 666), between(1, 100), between(1, 10000))
}
