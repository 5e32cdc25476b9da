package faker

import (
	"math"
	"regexp"
	"sync"
	"time"

	"maestro-tools/engine/script/intl"
)

const fiftyYears = 18262 * 24 * time.Hour

// dates leaves out `birthday` with no pattern, whose value Maestro's scripts cannot read.
func dates() methods {
	return methods{
		"future": moments(1), "past": moments(-1),
		"birthday": overloads{func(pattern string) string { return birthday(18, 65, pattern) }, birthday},
	}
}

func moments(direction time.Duration) overloads {
	draw := func(most, least int, unit time.Duration) time.Time {
		require(least >= 0 && most > least && most <= int(math.MaxInt64/unit), "%d to %d is not a span of time", least, most)
		return time.Now().Add(direction * time.Duration(between(least*int(unit)+1, most*int(unit))))
	}
	return overloads{
		func() time.Time { return draw(1, 0, fiftyYears) },
		func(most int, unit time.Duration, pattern string) string { return format(pattern, draw(most, 0, unit)) },
		func(most, least int, unit time.Duration, pattern string) string {
			return format(pattern, draw(most, least, unit))
		},
	}
}

func birthday(youngest, oldest int, pattern string) string {
	require(youngest >= 0 && youngest <= oldest && oldest <= 1000, "%d to %d is not a span of ages", youngest, oldest)
	year, month, day := time.Now().Date()
	first := time.Date(year-oldest, month, day, 0, 0, 0, 0, time.Local)
	return format(pattern, first.AddDate(0, 0, between(0, (oldest-youngest)*365)))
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
