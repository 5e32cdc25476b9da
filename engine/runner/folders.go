package runner

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"maestro-tools/engine/bundle"
)

// claimFolders gives the folders that get a maestro.log, where Maestro would have
// them. The first also gets the artifacts.
func (t *test) claimFolders() []string {
	home, _ := os.UserHomeDir()
	output := t.OutputDir
	if t.plan != nil && t.plan.Config != nil {
		output = cmp.Or(output, t.plan.Config.TestOutputDir.Value)
	}
	if t.Flatten {
		return []string{cmp.Or(t.DebugOutput, output, home)}
	}
	var parents []string
	if output != "" {
		parents = append(parents, output)
	}
	if state := os.Getenv("XDG_STATE_HOME"); t.DebugOutput == "" && output == "" && state != "" {
		parents = append(parents, filepath.Join(state, "maestro", "tests"))
	} else if t.DebugOutput != "" || output == "" {
		parents = append(parents, filepath.Join(cmp.Or(t.DebugOutput, home), ".maestro", "tests"))
	}
	if output == "" && t.DebugOutput == "" {
		bundle.Prune(parents[0])
	}
	name, suffix := time.Now().Format(bundle.DateLayout), ""
	if t.Shards > 0 {
		suffix = fmt.Sprint("-shard-", t.Shard)
	}
	for i, parent := range parents {
		parents[i] = bundle.Claim(parent, name, suffix)
	}
	return parents
}
