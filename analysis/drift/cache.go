package drift

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"maestro-tools/analysis/app"
	"maestro-tools/analysis/workspace"
)

// cache keeps what has been read from one repository's history. Its keys are
// digests, since a selector may hold a secret. Losing it costs only time.
type cache struct {
	// Program is the build that wrote it. Another may read source differently.
	Program string
	// Proofs holds how well a query traced at a commit, which never changes.
	Proofs map[string]app.Strength
	// Losses holds the answer, or nil, for each line of a flow as of Head.
	Head   string
	Losses map[string]*loss

	path string
}

// maxProofs is far more than one suite needs. Past it the cache starts afresh.
const maxProofs = 50_000

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:12])
}

func program() string {
	path, _ := os.Executable()
	if info, err := os.Stat(path); err == nil {
		return digest(info.Size(), info.ModTime().UnixNano())
	}
	return ""
}

// openCache takes the folders of an app, and all that its losses depend on.
func openCache(folders []string, head string) *cache {
	c := &cache{}
	if path, err := workspace.CachePath(filepath.Join("history", digest(folders)+".json")); err == nil {
		data, _ := os.ReadFile(path)
		if json.Unmarshal(data, c) != nil || c.Program != program() || len(c.Proofs) > maxProofs {
			c = &cache{}
		}
		c.path = path
	}
	c.Program = program()
	if c.Proofs == nil {
		c.Proofs = map[string]app.Strength{}
	}
	if c.Head != head || c.Losses == nil {
		c.Head, c.Losses = head, map[string]*loss{}
	}
	return c
}

func (c *cache) save() {
	if data, err := json.Marshal(c); err == nil && c.path != "" && os.MkdirAll(filepath.Dir(c.path), 0o700) == nil {
		_ = atomic.WriteFile(c.path, bytes.NewReader(data))
	}
}
