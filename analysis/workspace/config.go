package workspace

import (
	"fmt"
	"regexp"
	"slices"

	"maestro-tools/analysis/flow"
)

// ConfigNames are those under which Maestro looks for a folder's config, in order.
var ConfigNames = []string{"config.yaml", "config.yml"}

// Globs are a config's `flows`.
type Globs struct {
	// Patterns are as written, or Maestro's default if the config has no `flows`.
	Patterns []string
	compiled []*regexp.Regexp
}

// GlobsOf leaves out a glob that is not valid, and gives the last such as the error.
func GlobsOf(config *flow.Config) (globs Globs, fault error) {
	if config.Flows == nil {
		globs.Patterns = []string{"*"}
	}
	for _, glob := range config.Flows {
		globs.Patterns = append(globs.Patterns, glob.Value)
	}
	for _, pattern := range globs.Patterns {
		compiled, err := CompileGlob(pattern)
		if err != nil {
			fault = fmt.Errorf("`%s` is no glob: %w", pattern, err)
			continue
		}
		globs.compiled = append(globs.compiled, compiled)
	}
	return globs, fault
}

// Selects takes a path from the config's folder, with slashes.
func (g Globs) Selects(path string) bool {
	return slices.ContainsFunc(g.compiled, func(glob *regexp.Regexp) bool { return glob.MatchString(path) })
}
