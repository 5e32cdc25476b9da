package intl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"maestro-tools/analysis/lazy"
)

// decimal is 0.digits times ten to the power of point. Rounding goes by the
// digits that JavaScript shows, so that 1.005 becomes 1.01.
type decimal struct {
	digits string // with no zero at either end; empty for zero
	point  int
}

var decimalText = lazy.Regexp(`^(\d*)\.?(\d*)(?:[eE]([+-]?\d{1,3}))?$`)

func parseDecimal(text string) (decimal, error) {
	parts := decimalText().FindStringSubmatch(text)
	if parts == nil {
		return decimal{}, fmt.Errorf("the number %s is not supported here", text)
	}
	exponent, _ := strconv.Atoi(parts[3])
	digits := strings.TrimLeft(parts[1]+parts[2], "0")
	return decimal{strings.TrimRight(digits, "0"), len(digits) - len(parts[2]) + exponent}, nil
}

var roundingModes = []string{"halfExpand", "ceil", "floor", "expand", "trunc", "halfCeil", "halfFloor", "halfTrunc", "halfEven"}

type rounding struct {
	// Each pair is a least and a most. If both are set, the one that keeps more digits wins.
	places, significant *[2]int
	mode                string
	stripIfInteger      bool
}

func (f *NumberFormat) readDigits(r *reader, usual [2]int) {
	switch {
	case r.has("minimumSignificantDigits", "maximumSignificantDigits"):
		least := r.integer("minimumSignificantDigits", 1, 21, 1)
		f.significant = &[2]int{least, r.integer("maximumSignificantDigits", least, 21, 21)}
	case f.compact && !r.has("minimumFractionDigits", "maximumFractionDigits"):
		f.places, f.significant = &[2]int{}, &[2]int{1, 2}
	default:
		most := r.integer("maximumFractionDigits", 0, 100, 100)
		least := r.integer("minimumFractionDigits", 0, 100, min(usual[0], most))
		if !r.has("maximumFractionDigits") {
			most = max(usual[1], least)
		} else if least > most {
			r.fail(errors.New("`minimumFractionDigits` is above `maximumFractionDigits`"))
		}
		f.places = &[2]int{least, most}
	}
	if f.places != nil {
		f.Resolved = append(f.Resolved, Setting{"minimumFractionDigits", f.places[0]}, Setting{"maximumFractionDigits", f.places[1]})
	}
	if f.significant != nil {
		f.Resolved = append(f.Resolved, Setting{"minimumSignificantDigits", f.significant[0]}, Setting{"maximumSignificantDigits", f.significant[1]})
	}
}

func (r rounding) round(d decimal, negative bool) decimal {
	var keep int
	switch {
	case r.significant == nil:
		keep = d.point + r.places[1]
	case r.places == nil:
		keep = r.significant[1]
	default:
		keep = max(d.point+r.places[1], r.significant[1])
	}
	if d.digits == "" || keep >= len(d.digits) {
		return d
	}
	// Leading zeros give a digit to round at, and room for a carry.
	zeros := 1 + max(-keep, 0)
	padded := strings.Repeat("0", zeros) + d.digits
	kept, rest := []byte(padded[:zeros+keep]), padded[zeros+keep:]
	if r.roundsUp(rest, negative, kept[len(kept)-1]%2 == 1) {
		i := len(kept) - 1
		for ; kept[i] == '9'; i-- {
			kept[i] = '0'
		}
		kept[i]++
	}
	digits := strings.TrimLeft(string(kept), "0")
	return decimal{strings.TrimRight(digits, "0"), d.point + zeros - (len(kept) - len(digits))}
}

// roundsUp says whether the digits that are dropped take the number away from zero.
func (r rounding) roundsUp(dropped string, negative, odd bool) bool {
	direction, half := strings.CutPrefix(strings.ToLower(r.mode), "half")
	if half && dropped != "5" {
		return dropped > "5"
	}
	return direction == "expand" || direction == "ceil" && !negative || direction == "floor" && negative || direction == "even" && odd
}

// spell gives the digits on each side of the separator.
func (r rounding) spell(d decimal) (whole, fraction string) {
	if d.digits == "" {
		d.point = 1
	}
	text := strings.Repeat("0", max(-d.point, 0)) + d.digits + strings.Repeat("0", max(d.point-len(d.digits), 0))
	whole, fraction = text[:max(d.point, 0)], text[max(d.point, 0):]
	if fraction == "" && r.stripIfInteger {
		return whole, ""
	}
	var least int
	if r.significant != nil {
		least = r.significant[0] - d.point
	} else {
		least = r.places[0]
	}
	return whole, fraction + strings.Repeat("0", max(least-len(fraction), 0))
}
