package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

// shortestEncoding is the least length at which a word of Base64 is no accident.
const shortestEncoding = 6

// encodings gives what a text looks like within Base64, as in a Basic authorization
// header. That depends on its offset modulo 3, and leaves out the characters at
// both ends, which it shares with its neighbours.
func encodings(text string) (all []string) {
	for offset := range 3 {
		for _, alphabet := range []*base64.Encoding{base64.StdEncoding, base64.URLEncoding} {
			encoded := alphabet.EncodeToString([]byte(strings.Repeat(" ", offset) + text))
			all = append(all, encoded[(offset*8+5)/6:(offset+len(text))*8/6])
		}
	}
	all = append(all, base64.StdEncoding.EncodeToString([]byte(text)))
	for _, encoded := range all {
		all = append(all, strings.ReplaceAll(encoded, "+", " ")) // as a reading has it
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(encoded string) bool { return len(encoded) < shortestEncoding })
}

// withSharedEnds widens a match of an encoding by the characters that hold the secret's first and last bits.
func withSharedEnds(text string, at stretch) stretch {
	const alphabets = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_"
	if at.start > 0 && strings.IndexByte(alphabets, text[at.start-1]) >= 0 {
		at.start--
	}
	if at.end < len(text) && strings.IndexByte(alphabets, text[at.end]) >= 0 {
		at.end++
	}
	at.end = len(text) - len(strings.TrimLeft(text[at.end:], "="))
	return at
}
