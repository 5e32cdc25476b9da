package faker

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"strings"

	// Only the word lists: gofakeit's generators register themselves at start-up, which costs every run over 1 MiB.
	"github.com/brianvoe/gofakeit/v7/data"
)

func from(words []string) func() string { return func() string { return oneOf(words...) } }

// joined gives one word of each list.
func joined(separator string, lists ...[]string) func() string {
	return func() string {
		words := make([]string, len(lists))
		for i, list := range lists {
			words[i] = oneOf(list...)
		}
		return strings.Join(words, separator)
	}
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func capitalising(words func() string) func() string {
	return func() string { return capitalised(words()) }
}

// FullName is a first and a last name.
func FullName() string { return joined(" ", data.Person["first"], data.Person["last"])() }

// Email is an address at a common mail provider.
func Email() string { return address(username(), mailProviders) }

// City is a city's name.
func City() string { return oneOf(data.Address["city"]...) }

// Country is a country's name.
func Country() string { return oneOf(data.Address["country"]...) }

// Color is a colour's name.
func Color() string { return oneOf(data.Colors["safe"]...) }

// Letters is n lower-case letters.
func Letters(n int) string { return letterify(strings.Repeat("?", n), false) }

// Number is n digits, the first of them not zero.
func Number(n int) string { return numerify("Ø" + strings.Repeat("#", n-1)) }

func loremWord() string { return oneOf(data.Lorem["word"]...) }

func buildingNumber() string { return Number(between(3, 6)) }

func streetName() string { return joined(" ", data.Person["last"], data.Address["street_name"])() }

func streetAddress() string { return buildingNumber() + " " + streetName() }

func fullAddress() string {
	return fmt.Sprintf("%s, %s, %s %s", streetAddress(), City(), oneOf(data.Address["state_abr"]...), digits(5))
}

func domainName() string {
	return localPart(oneOf(data.Person["last"]...)) + "." + oneOf(data.Internet["domain_suffix"]...)
}

func randomBytes(n int) []byte {
	bytes := make([]byte, n)
	for i := range bytes {
		bytes[i] = byte(rand.Uint())
	}
	return bytes
}

func uuid() string {
	b := randomBytes(16)
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80 // the version and the variant
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func macAddress() string { return net.HardwareAddr(randomBytes(6)).String() }

func ipV4Address() string {
	return fmt.Sprintf("%d.%d.%d.%d", between(2, 256), between(2, 256), between(2, 256), between(2, 256))
}

func ipV6Address() string { return netip.AddrFrom16([16]byte(randomBytes(16))).StringExpanded() }

func hexColor() string { return fmt.Sprintf("#%X", randomBytes(3)) }
