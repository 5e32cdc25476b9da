package parser

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type object = map[string]any

// normalise removes from either program what cannot change a run: fields that
// are unset or only repeat others, the spelling of numbers, and where dir lies.
func normalise(dir, key string, value any) any {
	switch value := value.(type) {
	case object:
		kept := object{}
		if value["continueOnFailure"] != true && key == "executionOrder" {
			kept["stopOnFailure"] = true
		}
		for key, field := range value {
			field = normalise(dir, key, field)
			if matters(key, field) {
				kept[key] = field
			}
		}
		return kept
	case []any:
		if key == "ext" { // the header's other keys, of which a run reads one
			return slices.ContainsFunc(value, func(pair any) bool { return show(pair) == `["androidWebViewHierarchy","devtools"]` })
		}
		kept := []any{}
		for _, item := range value {
			if key == "tags" && item == nil {
				continue
			}
			kept = append(kept, normalise(dir, key, item))
		}
		return kept
	case string:
		return normaliseText(dir, key, value)
	}
	return value
}

func matters(key string, value any) bool {
	list, isList := value.([]any)
	switch key {
	case "script", "continueOnFailure", "flowPath", "originalSpeedValue", "visibilityPercentageNormalized":
		return false
	case "baselineBranch", "notifications", "disableRetries", "disableAnimations", "android": // read by Maestro's cloud only
		return false
	case "enabled", "selected", "checked", "focused", "stopApp", "permissions", "containsDescendants": // false or empty is not unset
		return value != nil
	case "length": // Maestro's parser fills this in for some forms, and its engine for the rest
		return value != nil && value != 8.0
	case "onFlowStart", "onFlowComplete", "executionOrder", "platform", "ios":
		if fields, isObject := value.(object); isObject {
			return len(fields) > 0
		}
	}
	return value != nil && value != false && (!isList || len(list) > 0)
}

// normaliseText converts the texts that Maestro converts only when the command runs.
func normaliseText(dir, key, text string) any {
	switch key {
	case "timeout", "latitude", "longitude", "scrollDuration", "maxRetries", "index", "times":
		number, err := strconv.ParseFloat(strings.TrimSpace(strings.ReplaceAll(text, "_", "")), 64)
		if _, notInt := strconv.ParseInt(text, 10, 32); key == "maxRetries" && notInt != nil && !strings.Contains(text, "${") {
			return 1.0
		} else if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
			return text
		} else if key == "index" || key == "times" {
			return math.Trunc(min(number, math.MaxInt32))
		}
		if key == "timeout" {
			return max(number, -1) // any negative one means the default
		}
		return number
	case "point", "relativePoint", "startRelative", "endRelative":
		if strings.Contains(text, "${") {
			return text
		}
		numbers := strings.Split(strings.NewReplacer(" ", "", "%", "").Replace(text), ",")
		numbers = numbers[:min(2, len(numbers))]
		if strings.Contains(text, "%") {
			numbers = slices.Concat(numbers, []string{"%"})
		}
		return strings.Join(numbers, ",")
	case "sourceDescription", "mediaPaths":
		return filepath.ToSlash(strings.TrimPrefix(text, dir+string(filepath.Separator)))
	}
	return text
}
