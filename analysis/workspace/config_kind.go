package workspace

import (
	"path/filepath"
	"slices"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/spelling"
	"maestro-tools/analysis/syntax"
)

// Many tools have a config.yaml, so one is Maestro's only by its keys and its place.

// keyCounts sorts the keys of a config.yaml.
type keyCounts struct {
	// own keys are Maestro's and no one else's, or slips for those.
	own int
	// misplaced keys belong in a flow's header; people expect them to work in a config too.
	misplaced int
	foreign   int
}

// commonKeys are Maestro's, but say nothing alone, as many other tools have them.
var commonKeys = []string{"name", "url", "tags", "properties", "platform", "notifications"}

func countKeys(config *flow.Config) (counts keyCounts) {
	var names []string
	for _, field := range flow.ConfigShape().Fields {
		names = append(names, field.Name)
	}
	for _, document := range config.Documents {
		if document.Root.Kind == syntax.List {
			counts.foreign++
		}
		for _, pair := range document.Root.Pairs {
			key, value := pair.Key.Value, pair.Value
			if meant, isSlip := spelling.Closest(key, names); isSlip {
				key = meant
			}
			field, inHeader := flow.ConfigShape().Field(key), flow.HeaderShape().Field(key)
			fits := func(p syntax.Pair) bool { return field.Shape.Field(p.Key.Value) != nil }
			switch {
			case key == "platform" && slices.ContainsFunc(value.Pairs, fits):
				counts.own++
			case slices.Contains(commonKeys, key) && (field == nil || slices.ContainsFunc(value.Pairs, fits)):
			case field != nil && !slices.Contains(commonKeys, key) && (key != "flows" || isGlobs(value)):
				counts.own++
			case inHeader != nil && (key != "env" || value.Kind == syntax.Map):
				counts.misplaced++
			default:
				counts.foreign++
			}
		}
	}
	return counts
}

func isGlobs(n *syntax.Node) bool {
	return n.Kind != syntax.Map && !slices.ContainsFunc(n.Items, func(item *syntax.Node) bool { return item.Kind == syntax.Map })
}

// isConfig judges a config.yaml. With needsFlows, it must also have flows beside or below it.
func (w *Workspace) isConfig(path string, needsFlows bool) bool {
	config, err := w.Config(path)
	if err != nil {
		return false
	}
	folder, keys := filepath.Dir(path), countKeys(config)
	isOurs := len(config.Flows) > 0 && keys.own > 0 || keys.own > 0 && keys.own+keys.misplaced >= keys.foreign || isSuiteName(folder)
	if !needsFlows {
		return isOurs
	}
	deep := isOurs || keys.misplaced > 0 && keys.foreign == 0
	if !deep && keys.own == 0 && keys.foreign > 0 {
		return false
	}
	// A folder that is named for Maestro has a config of its own, unless this one is clearly Maestro's.
	wanted := func(relative string, isFolder bool) bool {
		return !isFolder || isOurs || deep && !isSuiteName(relative)
	}
	for other := range Walk(folder, wanted) {
		if IsYAML(other) && w.holdsFlow(other) {
			return true
		}
	}
	return false
}
