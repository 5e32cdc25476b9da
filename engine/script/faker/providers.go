package faker

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"sync"

	"github.com/brianvoe/gofakeit/v7/data"
)

// providers is set in init because `expression` reads the table that holds it.
var providers func() map[string]methods

func init() { providers = sync.OnceValue(newProviders) }

func newProviders() map[string]methods {
	numbered := func(template string) func() string { return func() string { return numerify(template) } }
	degrees := func(most float64) func() string {
		return func() string { return fmt.Sprintf("%.8f", fraction(-most, most)) }
	}
	// The area codes are real ones, so that a form's check of the number passes.
	phone := func(layout string) func() string {
		return func() string {
			return fmt.Sprintf(layout, oneOf(202, 212, 305, 312, 415, 505, 617, 702), between(2, 10)*100+between(20, 100), between(0, 10000))
		}
	}
	national, international := phone("(%d) %d-%04d"), phone("+1 %d-%d-%04d")
	return map[string]methods{
		"": {
			"expression": expression, "numerify": numerify, "regexify": regexify,
			"letterify": overloads{func(t string) string { return letterify(t, false) }, letterify},
			"bothify":   overloads{func(t string) string { return bothify(t, false) }, bothify},
		},
		"address": {
			"buildingNumber": buildingNumber, "streetAddressNumber": buildingNumber, "city": City, "cityName": City,
			"country": Country, "countryCode": from(data.Address["country_abr"]), "postcode": numbered("#####"), "zipCode": numbered("#####"), "zipCodePlus4": numbered("#####-####"),
			"state": from(data.Address["state"]), "stateAbbr": from(data.Address["state_abr"]), "streetName": streetName, "secondaryAddress": numbered("Apt. ###"),
			"latitude": degrees(90), "longitude": degrees(180), "timeZone": from(data.TimeZone["region"]),
			"fullAddress":   fullAddress,
			"streetAddress": overloads{streetAddress, func(flat bool) string { return streetAddress() + when(flat, numerify(" Apt. ###")) }},
		},
		"animal":   {"name": from(data.Animal["animal"])},
		"app":      {"name": joined("", data.Company["blurb"], data.Company["blurb"]), "version": numbered("#.#.#"), "author": FullName},
		"book":     {"title": from(data.Books["title"]), "author": from(data.Books["author"]), "genre": from(data.Books["genre"])},
		"bool":     {"bool": func() bool { return oneOf(false, true) }},
		"business": {"creditCardNumber": creditCard, "securityCode": numbered("###")},
		"color": {"name": Color, "hex": overloads{hexColor, func(hash bool) string {
			return when(hash, "#") + hexColor()[1:]
		}}},
		"commerce": {
			"productName": capitalising(joined(" ", data.Product["adjective"], data.Product["material"], data.Product["name"])),
			"department":  capitalising(from(data.Product["category"])), "material": capitalising(from(data.Product["material"])),
			"price": overloads{func() string { return price(0, 100) }, price},
		},
		"company": {
			"name": from(data.Company["name"]), "buzzword": from(data.Company["buzzwords"]), "suffix": from(data.Company["suffix"]),
			"catchPhrase": capitalising(joined(" ", data.Company["buzzwords"], data.Product["adjective"], data.Product["name"])),
			"url":         func() string { return "www." + domainName() },
		},
		"country": {
			"name": Country, "currencyCode": from(data.Currency["short"]),
			"countryCode2": func() string { return strings.ToLower(oneOf(data.Address["country_abr"]...)) },
		},
		"credentials": {"username": username, "password": passwords},
		"date":        date(),
		"finance": {
			"creditCard": creditCard, "usRoutingNumber": routingNumber, "iban": overloads{anyIBAN, iban},
			"bic": func() string { return regexify(`[A-Z]{6}[0-9A-Z]{2}([0-9A-Z]{3})?`) },
		},
		"food":     {"dish": capitalising(from(data.Food["dinner"])), "fruit": from(data.Food["fruit"]), "vegetable": from(data.Food["vegetable"])},
		"idNumber": {"valid": socialSecurity, "ssnValid": socialSecurity, "invalid": numbered("000-##-####")},
		"internet": {
			"emailAddress": emails(mailProviders...), "safeEmailAddress": emails("example.com"),
			"domainName": domainName, "domainSuffix": from(data.Internet["domain_suffix"]), "url": func() string { return "https://www." + domainName() + "/" + loremWord() },
			"uuid": uuid, "uuidv4": uuid,
			"username": username, "password": passwords, "macAddress": macAddress, "ipV4Address": ipV4Address, "ipV6Address": ipV6Address,
		},
		"job":   {"title": from(data.Job["title"]), "position": from(data.Job["title"]), "seniority": from(data.Job["descriptor"])},
		"lorem": lorem(),
		"name": {
			"firstName": from(data.Person["first"]), "lastName": from(data.Person["last"]), "fullName": FullName, "name": FullName,
			"nameWithMiddle": joined(" ", data.Person["first"], data.Person["middle"], data.Person["last"]),
			"prefix":         from(data.Person["prefix"]), "suffix": from(data.Person["suffix"]), "title": from(data.Job["title"]), "username": username,
		},
		"number": {
			"digit": numbered("#"), "digits": digits,
			"randomDigit": func() int { return between(0, 10) }, "randomDigitNotZero": func() int { return between(1, 10) },
			"positive": func() int { return between(1, math.MaxInt32) }, "negative": func() int { return between(math.MinInt32, 0) },
			"numberBetween": overloads{between, fraction}, "randomDouble": randomDouble,
			"randomNumber": overloads{func() int { return randomNumber(15) }, randomNumber, func(n int, _ bool) int { return randomNumber(n) }},
		},
		"options": {"option": option},
		"phoneNumber": {
			"phoneNumber": national, "phoneNumberNational": national, "cellPhone": national,
			"phoneNumberInternational": international, "cellPhoneInternational": international,
			"extension": numbered("####"), "subscriberNumber": overloads{numbered("####"), digits},
		},
		"text":        {"text": texts},
		"timeAndDate": timeAndDate(),
	}
}

func when(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

func oneOf[T any](options ...T) T {
	require(len(options) > 0, "there is nothing to choose from")
	return options[between(0, len(options))]
}

// option takes the options one by one, or as one array.
func option(options ...any) any {
	if len(options) == 1 {
		if list, ok := options[0].([]any); ok {
			options = list
		}
	}
	return oneOf(options...)
}

// between leaves out the upper end, as Datafaker does.
func between(a, b int) int {
	if a == b {
		return a
	}
	return min(a, b) + int(rand.UintN(uint(max(a, b)-min(a, b))))
}

func fraction(a, b float64) float64 { return a + rand.Float64()*(b-a) }

func randomNumber(digits int) int {
	require(digits >= 1 && digits <= 15, "a number has 1 to 15 digits; `digits` gives more, as text")
	least := int(math.Pow10(digits - 1))
	return between(least, least*10)
}

func randomDouble(places, least, most int) float64 {
	scale := math.Pow10(min(count(places), 15))
	return math.Round(fraction(float64(least), float64(most))*scale) / scale
}

func price(least, most float64) string { return fmt.Sprintf("%.2f", fraction(least, most)) }
