package faker

import (
	"fmt"
	"math"
	"strings"
	"sync"

	fake "github.com/brianvoe/gofakeit/v7"
)

// providers is set in init because `expression` reads the table that holds it.
var providers func() map[string]methods

func init() { providers = sync.OnceValue(newProviders) }

func newProviders() map[string]methods {
	numbered := func(template string) func() string { return func() string { return numerify(template) } }
	degrees := func(draw func() float64) func() string { return func() string { return fmt.Sprintf("%.8f", draw()) } }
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
			"buildingNumber": fake.StreetNumber, "streetAddressNumber": fake.StreetNumber, "city": fake.City, "cityName": fake.City,
			"country": fake.Country, "countryCode": fake.CountryAbr, "postcode": fake.Zip, "zipCode": fake.Zip, "zipCodePlus4": numbered("#####-####"),
			"state": fake.State, "stateAbbr": fake.StateAbr, "streetName": fake.StreetName, "secondaryAddress": numbered("Apt. ###"),
			"latitude": degrees(fake.Latitude), "longitude": degrees(fake.Longitude), "timeZone": fake.TimeZoneRegion,
			"fullAddress":   func() string { return fake.Address().Address },
			"streetAddress": overloads{fake.Street, func(flat bool) string { return fake.Street() + when(flat, numerify(" Apt. ###")) }},
		},
		"animal":   {"name": fake.Animal},
		"app":      {"name": fake.AppName, "version": fake.AppVersion, "author": fake.AppAuthor},
		"book":     {"title": fake.BookTitle, "author": fake.BookAuthor, "genre": fake.BookGenre},
		"bool":     {"bool": fake.Bool},
		"business": {"creditCardNumber": creditCard, "securityCode": numbered("###")},
		"color": {"name": fake.SafeColor, "hex": overloads{fake.HexColor, func(hash bool) string {
			return when(hash, "#") + fake.HexColor()[1:]
		}}},
		"commerce": {
			"productName": fake.ProductName, "department": fake.ProductCategory, "material": fake.ProductMaterial,
			"price": overloads{func() string { return price(0, 100) }, price},
		},
		"company":     {"name": fake.Company, "buzzword": fake.BuzzWord, "catchPhrase": fake.Slogan, "suffix": fake.CompanySuffix, "url": func() string { return "www." + fake.DomainName() }},
		"country":     {"name": fake.Country, "countryCode2": func() string { return strings.ToLower(fake.CountryAbr()) }, "currencyCode": fake.CurrencyShort},
		"credentials": {"username": username, "password": passwords},
		"date":        dates(),
		"finance": {
			"creditCard": creditCard, "usRoutingNumber": routingNumber, "iban": overloads{anyIBAN, iban},
			"bic": func() string { return regexify(`[A-Z]{6}[0-9A-Z]{2}([0-9A-Z]{3})?`) },
		},
		"food":     {"dish": fake.Dinner, "fruit": fake.Fruit, "vegetable": fake.Vegetable},
		"idNumber": {"valid": socialSecurity, "ssnValid": socialSecurity, "invalid": numbered("000-##-####")},
		"internet": {
			"emailAddress": emails("gmail.com", "yahoo.com", "hotmail.com"), "safeEmailAddress": emails("example.com"),
			"domainName": fake.DomainName, "domainSuffix": fake.DomainSuffix, "url": fake.URL, "uuid": fake.UUID, "uuidv4": fake.UUID,
			"username": username, "password": passwords, "macAddress": fake.MacAddress, "ipV4Address": fake.IPv4Address, "ipV6Address": fake.IPv6Address,
		},
		"job":   {"title": fake.JobTitle, "position": fake.JobTitle, "seniority": fake.JobDescriptor},
		"lorem": lorem(),
		"name": {
			"firstName": fake.FirstName, "lastName": fake.LastName, "fullName": fake.Name, "name": fake.Name,
			"nameWithMiddle": func() string { return fake.FirstName() + " " + fake.MiddleName() + " " + fake.LastName() },
			"prefix":         fake.NamePrefix, "suffix": fake.NameSuffix, "title": fake.JobTitle, "username": username,
		},
		"number": {
			"digit": numbered("#"), "digits": digits,
			"randomDigit": func() int { return between(0, 10) }, "randomDigitNotZero": func() int { return between(1, 10) },
			"positive": func() int { return between(1, math.MaxInt32) }, "negative": func() int { return between(math.MinInt32, 0) },
			"numberBetween": overloads{between, fake.Float64Range}, "randomDouble": randomDouble,
			"randomNumber": overloads{func() int { return randomNumber(15) }, randomNumber, func(n int, _ bool) int { return randomNumber(n) }},
		},
		"options": {"option": oneOf[any]},
		"phoneNumber": {
			"phoneNumber": national, "phoneNumberNational": national, "cellPhone": national,
			"phoneNumberInternational": international, "cellPhoneInternational": international,
			"extension": numbered("####"), "subscriberNumber": overloads{numbered("####"), digits},
		},
		"text":        {"text": texts},
		"timeAndDate": dates(),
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

// between leaves out the upper end, as Datafaker does.
func between(a, b int) int {
	return fake.IntRange(min(a, b), max(min(a, b), max(a, b)-1))
}

func randomNumber(digits int) int {
	require(digits >= 1 && digits <= 15, "a number has 1 to 15 digits; `digits` gives more, as text")
	least := int(math.Pow10(digits - 1))
	return between(least, least*10)
}

func randomDouble(places, least, most int) float64 {
	scale := math.Pow10(min(count(places), 15))
	return math.Round(fake.Float64Range(float64(least), float64(most))*scale) / scale
}

func price(least, most float64) string { return fmt.Sprintf("%.2f", fake.Float64Range(least, most)) }
