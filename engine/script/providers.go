package script

import (
	"math"
	"strings"

	fake "github.com/brianvoe/gofakeit/v7"
)

// provider holds methods under Datafaker's names.
type provider map[string]func(arguments) any

func plain[T any](generate func() T) func(arguments) any {
	return func(arguments) any { return generate() }
}

func numerified(template string) func(arguments) any {
	return func(arguments) any { return numerify(template) }
}

var providers = map[string]provider{
	"address": {
		"buildingNumber": plain(fake.StreetNumber), "city": plain(fake.City), "cityName": plain(fake.City),
		"country": plain(fake.Country), "countryCode": plain(fake.CountryAbr), "postcode": plain(fake.Zip),
		"state": plain(fake.State), "stateAbbr": plain(fake.StateAbr), "streetAddress": plain(fake.Street),
		"streetName": plain(fake.StreetName), "zipCode": plain(fake.Zip), "secondaryAddress": numerified("Apt. ###"),
		"latitude": plain(fake.Latitude), "longitude": plain(fake.Longitude), "timeZone": plain(fake.TimeZoneRegion),
		"fullAddress": func(arguments) any { return fake.Address().Address },
	},
	"animal":   {"name": plain(fake.Animal)},
	"app":      {"name": plain(fake.AppName), "version": plain(fake.AppVersion), "author": plain(fake.AppAuthor)},
	"book":     {"title": plain(fake.BookTitle), "author": plain(fake.BookAuthor), "genre": plain(fake.BookGenre)},
	"bool":     {"bool": plain(fake.Bool)},
	"color":    {"name": plain(RandomColor), "hex": plain(fake.HexColor)},
	"commerce": {"productName": plain(fake.ProductName), "department": plain(fake.ProductCategory), "material": plain(fake.ProductMaterial), "price": numerified("##.##")},
	"company":  {"name": plain(fake.Company), "buzzword": plain(fake.BuzzWord), "catchPhrase": plain(fake.Slogan), "suffix": plain(fake.CompanySuffix), "url": plain(fake.URL)},
	"country":  {"name": plain(fake.Country), "countryCode2": func(arguments) any { return strings.ToLower(fake.CountryAbr()) }, "currencyCode": plain(fake.CurrencyShort)},
	"finance":  {"creditCard": func(arguments) any { return fake.CreditCardNumber(nil) }},
	"food":     {"dish": plain(fake.Dinner), "fruit": plain(fake.Fruit), "vegetable": plain(fake.Vegetable)},
	"internet": {
		"emailAddress": email(fake.DomainName), "safeEmailAddress": email(func() string { return "example.com" }),
		"domainName": plain(fake.DomainName), "url": plain(fake.URL), "uuid": plain(fake.UUID),
		"username": plain(fake.Username), "password": password, "macAddress": plain(fake.MacAddress),
		"ipV4Address": plain(fake.IPv4Address), "ipV6Address": plain(fake.IPv6Address),
	},
	"credentials": {"username": plain(fake.Username), "password": password},
	"job":         {"title": plain(fake.JobTitle), "position": plain(fake.JobTitle), "seniority": plain(fake.JobDescriptor)},
	"lorem": {
		"word": plain(fake.LoremIpsumWord),
		"words": func(a arguments) any {
			return strings.Fields(strings.ToLower(strings.TrimSuffix(fake.LoremIpsumSentence(a.count(0, 3)), ".")))
		},
		"sentence":   func(a arguments) any { return fake.LoremIpsumSentence(a.count(0, 6)) },
		"paragraph":  func(a arguments) any { return fake.LoremIpsumParagraph(1, a.count(0, 3), 6, "") },
		"characters": func(a arguments) any { return RandomText(a.length(255, 255)) },
	},
	"name": {
		"firstName": plain(fake.FirstName), "lastName": plain(fake.LastName), "fullName": plain(RandomPersonName),
		"name": plain(RandomPersonName), "prefix": plain(fake.NamePrefix), "suffix": plain(fake.NameSuffix),
		"title": plain(fake.JobTitle), "username": plain(fake.Username),
	},
	"number": {
		"digit": plain(fake.Digit), "digits": func(a arguments) any { return fake.DigitN(uint(a.count(0, 1))) },
		"randomDigit":        func(arguments) any { return fake.IntRange(0, 9) },
		"randomDigitNotZero": func(arguments) any { return fake.IntRange(1, 9) },
		"positive":           func(arguments) any { return fake.IntRange(1, math.MaxInt32) },
		"numberBetween":      func(a arguments) any { return below(a.number(0, 0), a.number(1, math.MaxInt32)) },
		"randomNumber": func(a arguments) any {
			least := int(math.Pow10(min(a.count(0, 9), 15) - 1)) // more digits would not survive as a number
			return below(least, least*10)
		},
		"randomDouble": func(a arguments) any {
			scale := math.Pow10(a.number(0, 2))
			return math.Round(fake.Float64Range(float64(a.number(1, 0)), float64(a.number(2, 1)))*scale) / scale
		},
	},
	"options": {"option": func(a arguments) any { return a.text(below(0, len(a))) }},
	"phoneNumber": {
		"phoneNumber": plain(fake.PhoneFormatted), "cellPhone": plain(fake.PhoneFormatted),
		"subscriberNumber": func(a arguments) any { return fake.DigitN(uint(a.count(0, 4))) },
	},
	"text": {"text": func(a arguments) any { return RandomText(a.length(20, 80)) }},
}

// templates are the methods of `faker` itself.
var templates = map[string]func(string) string{
	"numerify": numerify, "letterify": letterify, "regexify": fake.Regex,
	"bothify": func(template string) string { return letterify(numerify(template)) },
}

func numerify(template string) string  { return fill(template, '#', '0', '9') }
func letterify(template string) string { return fill(template, '?', 'a', 'z') }

func fill(template string, blank rune, low, high int) string {
	return strings.Map(func(c rune) rune {
		if c == blank {
			return rune(fake.IntRange(low, high))
		}
		return c
	}, template)
}

// below leaves out the upper end, as Datafaker does.
func below(low, high int) int {
	return fake.IntRange(min(low, high), max(min(low, high), max(low, high)-1))
}

// length reads no argument, an exact length, or a least and a greatest.
func (a arguments) length(least, most int) int {
	if len(a) > 0 {
		least = a.count(0, least)
		most = max(least, a.count(1, least))
	}
	return fake.IntRange(least, most)
}

func email(domain func() string) func(arguments) any {
	return func(a arguments) any {
		if len(a) > 0 {
			return a.text(0) + "@" + domain()
		}
		local, _, _ := strings.Cut(fake.Email(), "@")
		return local + "@" + domain()
	}
}

// password takes two lengths, then whether to hold a capital, a special character and a digit.
func password(a arguments) any {
	text, at := []byte(RandomText(a.length(8, 16))), 0
	for i, chars := range []string{"ABCDEFGHJKLMNPQRSTUVWXYZ", "!@#$%^&*", "0123456789"} {
		if wanted := a.text(2 + i); at < len(text) && (wanted == "true" || wanted == "" && i == 2) {
			text[at] = chars[below(0, len(chars))]
			at++
		}
	}
	return string(text)
}
