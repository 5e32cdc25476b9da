package intl

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

var partTypes = [256]string{
	'G': "era", 'y': "year", 'M': "month", 'L': "month", 'd': "day", 'E': "weekday", 'e': "weekday", 'c': "weekday",
	'a': "dayPeriod", 'B': "dayPeriod", 'h': "hour", 'H': "hour", 'k': "hour", 'K': "hour", 'm': "minute", 's': "second",
	'S': "fractionalSecond", 'z': "timeZoneName", 'O': "timeZoneName",
}

// Parts writes a moment.
func (f *DateFormat) Parts(at time.Time) (parts []Part, err error) {
	at = at.In(f.zone.location)
	// ICU's other calendars count Julian days before 1583.
	if at.Year() < 1 || f.table.YearOffset != 0 && at.Year() < 1583 {
		return nil, fmt.Errorf("the year %d is not supported here", at.Year())
	}
	for _, field := range piece().FindAllString(f.pattern, -1) {
		part := Part{Type: partTypes[field[0]]}
		if part.Type == "" {
			part = Part{"literal", unquote(field)}
		} else {
			part.Value, err = f.field(field, at)
		}
		if err != nil {
			return nil, err
		}
		if last := len(parts) - 1; last >= 0 && part.Type == "literal" && parts[last].Type == "literal" {
			parts[last].Value += part.Value
		} else {
			parts = append(parts, part)
		}
	}
	return parts, nil
}

func unquote(text string) string {
	if text == "''" {
		return "'"
	} else if text[0] == '\'' && len(text) > 1 {
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	return text
}

func (f *DateFormat) field(field string, at time.Time) (string, error) {
	var number int
	switch field[0] {
	case 'y':
		number = at.Year() + f.table.YearOffset
		if field == "yy" {
			number %= 100
		}
	case 'M', 'L':
		number = int(at.Month())
		if len(field) > 2 {
			number--
		}
	case 'd':
		number = at.Day()
	case 'E', 'e', 'c':
		number = int(at.Weekday())
	case 'a', 'B':
		number = at.Hour()
		if f.showsNoon(at) {
			number = 24
		}
	case 'K':
		number = at.Hour() % 12
	case 'h':
		number = (at.Hour()+11)%12 + 1
	case 'H':
		number = at.Hour()
	case 'k':
		number = (at.Hour()+23)%24 + 1
	case 'm':
		number = at.Minute()
	case 's':
		number = at.Second()
	case 'S':
		return f.table.localDigits(fmt.Sprintf("%09d", at.Nanosecond())[:len(field)]), nil
	case 'z', 'O':
		return f.zone.name(f.table, field, at)
	}
	if names := f.table.Names[field]; names != nil {
		return names[number], nil
	} else if partTypes[field[0]] == "weekday" {
		return "", errors.New("a weekday as a number is not supported here")
	}
	return f.table.localDigits(fmt.Sprintf("%0*d", len(field), number)), nil
}

// showsNoon goes by the fields that the pattern shows, as ICU does.
func (f *DateFormat) showsNoon(at time.Time) bool {
	return at.Hour() == 12 && (at.Minute() == 0 || !strings.Contains(f.pattern, "m")) && (at.Second() == 0 || !strings.Contains(f.pattern, "s"))
}

// FormatPattern writes a moment in American English by one of ICU's patterns, which are Java's too.
func FormatPattern(pattern string, at time.Time) (string, error) {
	t, _, err := load("en-US")
	if err != nil {
		return "", err
	}
	for _, field := range piece().FindAllString(pattern, -1) {
		if c := field[0]; strings.IndexByte("yMdEaHhmsS", c) < 0 && (c|0x20 >= 'a' && c|0x20 <= 'z' || strings.Contains("[]{}#'", field)) ||
			(c == 'E' || c == 'a' || c == 'M' && len(field) > 2) && t.Names[field] == nil || c == 'S' && len(field) > 9 {
			return "", fmt.Errorf("`%s` in a date's pattern is not supported here", field)
		}
	}
	parts, err := (&DateFormat{table: t, zone: &zone{location: at.Location()}, pattern: pattern}).Parts(at)
	return Join(parts), err
}

// Join gives the whole text.
func Join(parts []Part) string {
	var b strings.Builder
	for _, part := range parts {
		b.WriteString(part.Value)
	}
	return b.String()
}
