package workspace

import (
	"errors"
	"testing"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
)

func TestGlobsThatExclude(t *testing.T) {
	of := func(list string) (Globs, error) {
		return GlobsOf(flow.ParseConfig(source.NewFile("config.yaml", "flows: "+list)))
	}
	globs, err := of(`["!drafts/**", "**", "!**/*-wip.yaml"]`)
	for path, want := range map[string]bool{"a.yaml": true, "shop/a.yaml": true, "drafts/x/a.yaml": false, "shop/a-wip.yaml": false} {
		if err != nil || globs.Selects(path) != want {
			t.Errorf("%s: selected is %t, %v", path, !want, err)
		}
	}
	if _, err := of(`"!drafts/**"`); !errors.Is(err, ErrOnlyExcludes) {
		t.Errorf("only `!` globs: %v", err)
	}
}
