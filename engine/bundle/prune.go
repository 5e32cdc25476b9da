package bundle

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// DateLayout starts the name of a run's folder.
const DateLayout = "2006-01-02_150405"

const (
	// maxAge is how long Maestro keeps a run's folder.
	maxAge = 14 * 24 * time.Hour
	// maxPruned keeps a long backlog from holding up one run.
	maxPruned = 50
)

// Prune deletes the folders of our old runs. Maestro's lie beside them, and stay.
func Prune(parent string) {
	entries, _ := os.ReadDir(parent)
	pruned := 0
	for _, entry := range entries {
		name, folder := entry.Name(), filepath.Join(parent, entry.Name())
		if !entry.IsDir() || len(name) < len(DateLayout) || pruned == maxPruned {
			continue
		}
		began, err := time.ParseInLocation(DateLayout, name[:len(DateLayout)], time.Local)
		// A folder that the user has renamed is one to keep.
		isClaimed := strings.Trim(strings.TrimPrefix(name[len(DateLayout):], "-shard"), "-0123456789") == ""
		if err == nil && isClaimed && time.Since(began) > maxAge && hasOldLogOfOurs(folder) && os.RemoveAll(folder) == nil {
			pruned++
		}
	}
}

func hasOldLogOfOurs(folder string) bool {
	log, err := os.Open(filepath.Join(folder, LogName))
	if err != nil {
		return false
	}
	defer log.Close()
	info, err := log.Stat()
	start, _ := io.ReadAll(io.LimitReader(log, 64))
	_, text, _ := strings.Cut(string(start), " [ INFO] ")
	return err == nil && time.Since(info.ModTime()) > maxAge && strings.HasPrefix(text, runStart)
}
