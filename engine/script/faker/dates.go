package faker

import (
	"math"
	"regexp"
	"strings"
	"time"

	"maestro-tools/engine/script/intl"
)

const fiftyYears = 18262 * 24 * time.Hour

// timeAndDate leaves out `birthday` with no pattern, whose value Maestro's scripts cannot read.
func timeAndDate() methods {
	return methods{
		"future":   append(moments(1, instant), func() time.Time { return moment(1, 1, 0, fiftyYears) }),
		"past":     append(moments(-1, instant), func() time.Time { return moment(-1, 1, 0, fiftyYears) }),
		"birthday": birthdays(localDate),
	}
}

// date is Datafaker's older provider.
func date() methods {
	return methods{
		"future": moments(1, timestamp), "past": moments(-1, timestamp),
		"birthday": append(overloads{func() time.Time { return born(18, 65) }, born}, birthdays(timestamp)...),
	}
}

func moment(direction time.Duration, most, least int, unit time.Duration) time.Time {
	require(least >= 0 && most > least && most <= int(math.MaxInt64/unit), "%d to %d is not a span of time", least, most)
	return time.Now().Add(direction * time.Duration(between(least*int(unit)+1, most*int(unit))))
}

func moments(direction time.Duration, write formatter) overloads {
	return overloads{
		func(most int, unit time.Duration, pattern string) string {
			return write(pattern, moment(direction, most, 0, unit))
		},
		func(most, least int, unit time.Duration, pattern string) string {
			return write(pattern, moment(direction, most, least, unit))
		},
	}
}

func birthdays(write formatter) overloads {
	return overloads{
		func(pattern string) string { return write(pattern, born(18, 65)) },
		func(youngest, oldest int, pattern string) string { return write(pattern, born(youngest, oldest)) },
	}
}

func born(youngest, oldest int) time.Time {
	require(youngest >= 0 && youngest <= oldest && oldest <= 1000, "%d to %d is not a span of ages", youngest, oldest)
	year, month, day := time.Now().Date()
	first := time.Date(year-oldest, month, day, 0, 0, 0, 0, time.Local)
	return first.AddDate(0, 0, between(0, (oldest-youngest)*365))
}

// formatter writes a moment by a pattern, as one of Java's classes does.
type formatter func(pattern string, at time.Time) string

// instant is Java's DateTimeFormatter. Its `u` is `y` for every year that we draw.
func instant(pattern string, at time.Time) string {
	refuseFields(pattern, `d{3,}|H{3,}|h{3,}|m{3,}|s{3,}`)
	pieces := strings.Split(pattern, "'")
	for i := 0; i < len(pieces); i += 2 {
		pieces[i] = strings.ReplaceAll(pieces[i], "u", "y")
	}
	return format(strings.Join(pieces, "'"), at)
}

// localDate is the same for a day, which has no time.
func localDate(pattern string, at time.Time) string {
	refuseFields(pattern, `[aHhmsS]+`)
	return instant(pattern, at)
}

// timestamp is Java's SimpleDateFormat, where five letters are not a name's initial.
func timestamp(pattern string, at time.Time) string {
	refuseFields(pattern, `M{5,}|E{5,}`)
	return format(pattern, at)
}

// refuseFields looks outside the pattern's quotes.
func refuseFields(pattern, fields string) {
	for _, found := range regexp.MustCompile(`'[^']*'|`+fields).FindAllString(pattern, -1) {
		require(found[0] == '\'', "`%s` in this date's pattern is not supported here", found)
	}
}

func format(pattern string, at time.Time) string {
	text, err := intl.FormatPattern(pattern, at)
	require(err == nil, "%v", err)
	return text
}
