package script

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"maestro-tools/analysis/lazy"
)

// toWall gives the moment at which a clock in UTC shows what the zone's clock shows at ms.
func toWall(ms float64, zone *time.Location) float64 {
	_, offset := time.UnixMilli(int64(ms)).In(zone).Zone()
	return ms + float64(offset)*1000
}

// fromWall inverts toWall. A time that is skipped or repeated takes the offset from before the change.
func fromWall(wall float64, zone *time.Location) float64 {
	const day = 24 * 60 * 60 * 1000
	byOffsetAt := func(ms float64) float64 { return wall - (toWall(ms, zone) - ms) }
	before, after := byOffsetAt(wall-day), byOffsetAt(wall+day)
	if toWall(before, zone) != wall && toWall(after, zone) == wall {
		return after
	}
	return before
}

// The standard leaves most of Date.parse to each engine, and the interpreter's own guesses are
// not Maestro's: it makes a date of "Order 12", and misreads "05:06-05:30". So the usual forms
// are read here and handed over in ISO 8601, and a form that neither rule below knows is refused.

const (
	monthName   = `jan(?:uary)?|feb(?:ruary)?|mar(?:ch?)?|apr(?:il?)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?`
	weekdayName = `(?:mon|tues?|wed(?:nes?|n)?|thu(?:rs?)?|fri|sat(?:ur?)?|sun)(?:day?|d)?`
	zoneName    = `z|utc?|gmt|[ecmp][sd]t`
)

var zoneHours = map[string]int{"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}

var standardDate = lazy.Regexp(`^((?:\d{4}|[+-]\d{6})(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?)(?:(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(?:(Z|[+-](?:[01]\d|2[0-3]):?[0-5]\d)|([+-](?:[01]\d|2[0-3])))?)?$`)

var usualDate = sync.OnceValue(func() *regexp.Regexp {
	forms := strings.NewReplacer(
		"YYYY", `(?P<year>[1-9]\d{3})`, "YY", `(?P<year>\d\d)`, "MONTH", `(?P<month>`+monthName+`)`,
		// A number that is out of range is no date, unless it could be taken for a year of two digits.
		"MM?", `(?P<month>\d\d?)`, "DD?", `(?P<day>\d\d?)`, "MM", `(?P<month>0?[1-9]|1[0-2])`, "DD", `(?P<day>0?[1-9]|[12]\d|3[01])`,
		"CLOCK", `(?:(?P<hour>0?\d|1[0-2])REST ?(?P<half>[ap]m)(?: OFFSET)?|(?P<hour>[01]?\d|2[0-3])REST(?: ?OFFSET)?)(?: \([^()]*\))?`,
	).Replace(`(?:YYYY[-/.]MM?[-/.]DD?|MM?[-/.]DD?[-/.]YYYY|MM[-/.]DD[-/.]YY|DD?[ /-]MONTH[ /-]YYYY|DD[ /-]MONTH[ /-]YY|` +
		`MONTH\.? DD?,? YYYY|MONTH,? YYYY|MONTH DD|DD MONTH|YYYY[ /-]MONTH[ /-]DD)(?:,? CLOCK| (?P<zone>gmt|utc))?|MONTH DD CLOCK YYYY`)
	forms = strings.NewReplacer(
		"REST", `:(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?`,
		"OFFSET", `(?:(?P<zone>`+zoneName+`)|(?:gmt|utc)?(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))??)`,
	).Replace(forms)
	return regexp.MustCompile(`^(?:` + weekdayName + `,? )?(?:` + forms + `)$`)
})

var (
	dateWord = lazy.Regexp(`\(.*\)|\b(?:jan|feb|apr|aug|sep|oct|nov|dec)[a-z]*|` + monthName + `|` + weekdayName + `|` + zoneName + `|[ap]m|t`)
	// neverInDate matches other words and signs, and numbers such as a count of seconds.
	neverInDate = lazy.Regexp(`[^\d ,./:()+-]|^\d{7,}$`)
)

// isoDate rewrites a date for the interpreter. It is empty for what Maestro takes for no date.
func isoDate(text string) (string, error) {
	// Intl writes a narrow no-break space before "PM".
	tidy := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	if parts := standardDate().FindStringSubmatch(text); parts != nil && parts[4] != "" {
		return parts[0] + ":00", nil
	} else if parts != nil {
		return parts[0], nil
	}
	if parts := usualDate().FindStringSubmatch(tidy); parts != nil {
		fields := map[string]string{}
		for i, name := range usualDate().SubexpNames() {
			fields[name] += parts[i]
		}
		return isoOf(fields), nil
	}
	if trimmed := strings.TrimSpace(text); trimmed != text {
		return isoDate(trimmed)
	}
	if !strings.ContainsAny(tidy, "0123456789") || neverInDate().MatchString(dateWord().ReplaceAllString(tidy, " ")) {
		return "", nil
	}
	return "", fmt.Errorf("the form of the date %q is not supported here; write it as 2031-03-04T05:06:07 or March 4, 2031", text)
}

func isoOf(fields map[string]string) string {
	number := func(name, fallback string) int {
		n, _ := strconv.Atoi(cmp.Or(fields[name], fallback))
		return n
	}
	year, month, day, hour := number("year", "2001"), number("month", ""), number("day", "1"), number("hour", "")
	if year < 50 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	if name := fields["month"]; len(name) > 2 {
		month = 1 + strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", name[:3])/4
	}
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return ""
	}
	if fields["half"] != "" {
		hour %= 12
	}
	if fields["half"] == "pm" {
		hour += 12
	}
	offset := ""
	// Unlike a browser, Maestro's engine reads any date that has no time as UTC.
	if zone := fields["zone"]; zone != "" || fields["hour"] == "" {
		offset = fmt.Sprintf("%+03d:00", zoneHours[zone])
	} else if sign := fields["sign"]; sign != "" {
		offset = fmt.Sprintf("%s%02d:%02d", sign, number("hours", ""), number("minutes", ""))
	}
	return fmt.Sprintf("%04d-%02d-%02dT%02d:%02d:%s%s", year, month, day, hour, number("minute", ""), cmp.Or(fields["second"], "00"), offset)
}
