package drift

import (
	"context"
	"slices"
	"strings"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/git"
)

// libraries matches the code of others that a repository may hold.
var libraries = []string{"**/node_modules/**", "**/vendor/**", "**/Pods/**", "**/Carthage/**", "**/assets/**/*.js"}

// inLibraries returns the names that committed libraries spell out. They are
// too large to index, but a screen that has moved into one is still there.
func inLibraries(ctx context.Context, repository git.Repository, cases []evidence) (map[string]bool, error) {
	var spellings []string
	for _, e := range cases {
		if value := chief(e.Before).Value; e.by != uncommitted {
			spellings = append(spellings, `"`+value+`"`, "'"+value+"'", ">"+value+"<")
		}
	}
	spellings = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(spellings))), func(s string) bool { return strings.Contains(s, app.Hole) })
	found, err := repository.Grep(ctx, spellings, libraries)
	values := map[string]bool{}
	for _, spelling := range found {
		values[spelling[1:len(spelling)-1]] = true
	}
	return values, err
}
