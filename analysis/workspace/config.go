package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"maestro-tools/analysis/flow"
)

// ConfigNames are those under which Maestro looks for a folder's config, in order.
var ConfigNames = []string{"config.yaml", "config.yml"}

// Globs are a config's `flows`.
type Globs struct {
	// Patterns are as written, or Maestro's default if the config has no `flows`.
	Patterns []string
	// A glob that starts with `!` takes files out, wherever it stands in the list.
	including, excluding []*regexp.Regexp
}

// ErrOnlyExcludes is for a list that Maestro refuses.
var ErrOnlyExcludes = errors.New("every glob of `flows` starts with `!`, so none is left to run; add one such as `\"*\"` or `\"**\"`")

// GlobsOf leaves out a glob that is not valid, and gives the last such as the error.
func GlobsOf(config *flow.Config) (globs Globs, fault error) {
	if config.Flows == nil {
		globs.Patterns = []string{"*"}
	}
	for _, glob := range config.Flows {
		globs.Patterns = append(globs.Patterns, glob.Value)
	}
	for _, pattern := range globs.Patterns {
		glob, excludes := strings.CutPrefix(pattern, "!")
		compiled, err := CompileGlob(glob)
		switch {
		case err != nil:
			fault = fmt.Errorf("`%s` is no glob: %w", pattern, err)
		case excludes:
			globs.excluding = append(globs.excluding, compiled)
		default:
			globs.including = append(globs.including, compiled)
		}
	}
	if fault == nil && globs.including == nil && globs.excluding != nil {
		fault = ErrOnlyExcludes
	}
	return globs, fault
}

// Selects takes a path from the config's folder, with slashes.
func (g Globs) Selects(path string) bool {
	return g.Includes(path) && !matchesAny(g.excluding, path)
}

// Includes is Selects before any glob has taken files out.
func (g Globs) Includes(path string) bool { return matchesAny(g.including, path) }

func matchesAny(globs []*regexp.Regexp, path string) bool {
	return slices.ContainsFunc(globs, func(glob *regexp.Regexp) bool { return glob.MatchString(path) })
}

// ConfigAbove returns the config nearest to a file, or nil.
func (w *Workspace) ConfigAbove(path string) *flow.Config {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		for _, name := range ConfigNames {
			name = filepath.Join(folder, name)
			if w.Kind(name) == ConfigFile {
				config, _ := w.Config(name)
				return config
			}
		}
	}
	return nil
}
