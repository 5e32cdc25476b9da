package faker

import (
	"fmt"
	"iter"
	"maps"
	"reflect"
	"strconv"
	"strings"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/lazy"
)

var (
	directive = lazy.Regexp(`#\{([\w.]+)((?:[\s,]*'[^']*')*)\s*\}`)
	quoted    = lazy.Regexp(`'((?:[^']|'')*)'`)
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
		return flow.JavaDouble(value)
	case []any:
		var items []string
		for _, item := range value {
			items = append(items, javaText(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprint(value)
}
