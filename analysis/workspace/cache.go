package workspace

import (
	"os"
	"path/filepath"
)

// CachePath is a place in the user's cache, which both programs share. It may not exist.
func CachePath(name string) (string, error) {
	if cache := os.Getenv("MAESTRO_RUN_CACHE"); cache != "" {
		return filepath.Abs(filepath.Join(cache, name))
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "maestro-run", name), err
}

// RealPath gives one name to a file that can be reached through links.
func RealPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
