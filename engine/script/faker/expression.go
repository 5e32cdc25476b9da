package faker

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	directive = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`#\{([\w.]+)((?:[\s,]*'[^']*')*)\s*\}`) })
	quoted    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'((?:[^']|'')*)'`) })
)

// expression fills in each `#{provider.method 'argument'}`.
func expression(text string) string {
	require(!strings.Contains(directive().ReplaceAllString(text, ""), "#{"), "%q holds a `#{...}` of a form that is not supported here", text)
	return directive().ReplaceAllStringFunc(text, func(found string) string {
		parts := directive().FindStringSubmatch(found)
		var arguments []any
		for _, argument := range quoted().FindAllStringSubmatch(parts[2], -1) {
			arguments = append(arguments, expression(strings.ReplaceAll(argument[1], "''", "'")))
		}
		provider, method, dotted := strings.Cut(parts[1], ".")
		if dotted {
			provider = spelt(maps.Keys(providers()), provider)
		}
		if !dotted || providers()[provider] == nil {
			provider, method = "", provider
		}
		value, err := call(provider, spelt(maps.Keys(providers()[provider]), method), arguments, fromText)
		require(err == nil, "%v", err)
		if at, ok := value.(time.Time); ok && provider == "date" {
			return at.Format("2006-01-02 15:04:05.0") // a java.sql.Timestamp
		}
		return javaText(value)
	})
}

// spelt takes `Name.first_name` for `name.firstName`.
func spelt(known iter.Seq[string], name string) string {
	for candidate := range known {
		if strings.EqualFold(candidate, strings.ReplaceAll(name, "_", "")) {
			return candidate
		}
	}
	return name
}

var units = map[string]time.Duration{"MILLISECONDS": time.Millisecond, "SECONDS": time.Second, "MINUTES": time.Minute, "HOURS": time.Hour, "DAYS": 24 * time.Hour}

func fromText(argument any, to reflect.Type) (any, bool) {
	text := argument.(string)
	switch to {
	case reflect.TypeFor[int]():
		whole, err := strconv.Atoi(text)
		return whole, err == nil
	case reflect.TypeFor[float64]():
		number, err := strconv.ParseFloat(text, 64)
		return number, err == nil
	case reflect.TypeFor[bool]():
		return text == "true", text == "true" || text == "false"
	case reflect.TypeFor[time.Duration]():
		return units[text], units[text] != 0
	}
	return text, true
}

func javaText(value any) string {
	switch value := value.(type) {
	case time.Time:
		return value.UTC().Format("2006-01-02T15:04:05.000Z")
	case float64:
		return javaDouble(value)
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, javaText(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}

// javaDouble always has a fraction, and has an exponent outside 0.001 to 10 million.
func javaDouble(value float64) string {
	digits, exponent := strconv.FormatFloat(value, 'f', -1, 64), ""
	if size := math.Abs(value); size != 0 && (size < 1e-3 || size >= 1e7) {
		digits, exponent, _ = strings.Cut(strconv.FormatFloat(value, 'e', -1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		exponent = fmt.Sprint("E", power)
	}
	if !strings.Contains(digits, ".") {
		digits += ".0"
	}
	return digits + exponent
}
