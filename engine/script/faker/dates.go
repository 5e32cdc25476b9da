package faker

import (
	"math"
	"regexp"
	"sync"
	"time"

	"maestro-tools/engine/script/intl"
)

const fiftyYears = 18262 * 24 * time.Hour

// timeAndDate leaves out `birthday` with no pattern, whose value Maestro's scripts cannot read.
func timeAndDate() methods {
	return methods{
		"future":   append(moments(1), func() time.Time { return moment(1, 1, 0, fiftyYears) }),
		"past":     append(moments(-1), func() time.Time { return moment(-1, 1, 0, fiftyYears) }),
		"birthday": birthdays,
	}
}

// date is Datafaker's older provider.
func date() methods {
	return methods{
		"future": moments(1), "past": moments(-1),
		"birthday": append(overloads{func() time.Time { return born(18, 65) }, born}, birthdays...),
	}
}

func moment(direction time.Duration, most, least int, unit time.Duration) time.Time {
	require(least >= 0 && most > least && most <= int(math.MaxInt64/unit), "%d to %d is not a span of time", least, most)
	return time.Now().Add(direction * time.Duration(between(least*int(unit)+1, most*int(unit))))
}

func moments(direction time.Duration) overloads {
	return overloads{
		func(most int, unit time.Duration, pattern string) string {
			return format(pattern, moment(direction, most, 0, unit))
		},
		func(most, least int, unit time.Duration, pattern string) string {
			return format(pattern, moment(direction, most, least, unit))
		},
	}
}

var birthdays = overloads{func(pattern string) string { return birthday(18, 65, pattern) }, birthday}

func birthday(youngest, oldest int, pattern string) string {
	return format(pattern, born(youngest, oldest))
}

func born(youngest, oldest int) time.Time {
	require(youngest >= 0 && youngest <= oldest && oldest <= 1000, "%d to %d is not a span of ages", youngest, oldest)
	year, month, day := time.Now().Date()
	first := time.Date(year-oldest, month, day, 0, 0, 0, 0, time.Local)
	return first.AddDate(0, 0, between(0, (oldest-youngest)*365))
}

// yearOfEra finds Java's `u`, which is `y` for every year that we draw.
var yearOfEra = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'[^']*'|u`) })

func format(pattern string, at time.Time) string {
	pattern = yearOfEra().ReplaceAllStringFunc(pattern, func(found string) string {
		if found == "u" {
			return "y"
		}
		return found
	})
	text, err := intl.FormatPattern(pattern, at)
	require(err == nil, "%v", err)
	return text
}
