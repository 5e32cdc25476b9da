package script

import (
	"strings"

	"github.com/brianvoe/gofakeit/v7"
)

// defaultLength stands in for a length that is not positive.
const defaultLength = 8

// RandomText is length lower-case letters.
func RandomText(length int) string { return strings.ToLower(gofakeit.LetterN(uint(orDefault(length)))) }

// RandomNumber is length digits, the first of them not zero.
func RandomNumber(length int) string {
	return string(rune(gofakeit.IntRange('1', '9'))) + gofakeit.DigitN(uint(orDefault(length)))[1:]
}

func orDefault(length int) int {
	if length <= 0 {
		return defaultLength
	}
	return length
}

// RandomEmail is an email address.
func RandomEmail() string { return gofakeit.Email() }

// RandomPersonName is a first and a last name.
func RandomPersonName() string { return gofakeit.FirstName() + " " + gofakeit.LastName() }

// RandomCity is a city's name.
func RandomCity() string { return gofakeit.City() }

// RandomCountry is a country's name.
func RandomCountry() string { return gofakeit.Country() }

// RandomColor is a colour's name.
func RandomColor() string { return gofakeit.SafeColor() }
