// Package spelling finds what a misspelt word was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"

	"maestro-tools/analysis/lazy"
)

// longest bounds the cost of one comparison.
const longest = 200

// Closest returns the candidate that word is most likely a slip for: the same
// but for case and separators, or a few edits away.
func Closest(word string, candidates []string) (string, bool) {
	if len(word) > longest {
		return "", false
	}
	folded := fold(word)
	best, least := "", min(len(folded)/4, 3)+1
	for _, candidate := range candidates {
		if candidate == word || len(candidate) > longest {
			continue
		}
		if d := distance(folded, fold(candidate), least); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

// Guess is Closest, or else the shortest candidate that starts with word or
// that word starts with. It suits a closed list, such as the command names.
func Guess(word string, candidates []string) (string, bool) {
	if best, ok := Closest(word, candidates); ok {
		return best, true
	}
	best, folded := "", fold(word)
	for _, candidate := range candidates {
		other := fold(candidate)
		if len(folded) == 3 && len(other) == 4 && distance(folded, other, 2) == 1 {
			return candidate, true
		}
		related := strings.HasPrefix(other, folded) || strings.HasPrefix(folded, other)
		if related && min(len(other), len(folded)) >= 3 && (best == "" || gap(other, folded) < gap(fold(best), folded)) {
			best = candidate
		}
	}
	return best, best != ""
}

// IsSlip is stricter than Closest, for names that people choose: `USER_2` and
// `USER_B` are other variables than `USER_1`, not slips for it.
func IsSlip(word, name string) bool {
	a, b := fold(word), fold(name)
	switch {
	case word == name || max(len(a), len(b)) > longest:
		return false
	case a == b:
		return true
	case min(len(a), len(b)) < 4 || distance(a, b, 2) > 1:
		return false
	case lettered().MatchString(word) && lettered().MatchString(name) && word[:len(word)-1] == name[:len(name)-1]:
		return false
	}
	return numbering().ReplaceAllString(word, "") != numbering().ReplaceAllString(name, "")
}

var numbering = lazy.Regexp(`_?\d+|_[A-Za-z]$|\b[A-Za-z]_`)

// lettered is true for a name such as `pointX`.
var lettered = lazy.Regexp(`[a-z][A-Z]$`)

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

func gap(a, b string) int { return max(len(a)-len(b), len(b)-len(a)) }

// distance counts two swapped neighbours as one edit, and gives up at limit.
func distance(a, b string, limit int) int {
	if gap(a, b) >= limit {
		return limit
	}
	if len(a) == len(b) {
		for i := 0; i+1 < len(a); i++ {
			if a[i] != b[i] {
				if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
					return 1
				}
				break
			}
		}
	}
	return levenshtein.ComputeDistance(a, b)
}
