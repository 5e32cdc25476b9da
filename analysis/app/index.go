package app

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"

	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
)

// Index holds the names in one folder of source, with unsaved buffers before the
// disk. It reads nothing until Update, and is safe for concurrent use.
type Index struct {
	Folder string

	// updating is held by Update, which alone uses disk and buffers.
	updating      sync.Mutex
	disk, buffers map[string]*file // by absolute path
	fault         error

	mu sync.Mutex
	// changed holds the files and folders to read again.
	changed map[string]bool
	current *snapshot
}

// These limits keep the language server small. Apps of ten thousand files need a tenth of them.
const (
	maxFiles = 100_000
	maxBytes = 64 << 20
)

// NewIndex takes an absolute path.
func NewIndex(folder string) *Index {
	return &Index{Folder: folder, changed: map[string]bool{folder: true}, current: &snapshot{}}
}

// Relative gives a path as Read takes it. It is false for a file that the index would not read.
func (x *Index) Relative(path string) (string, bool) {
	if !workspace.Within(x.Folder, path) || path == x.Folder {
		return "", false
	}
	relative := filepath.ToSlash(strings.TrimPrefix(path[len(x.Folder):], string(filepath.Separator)))
	return relative, IsSource(relative)
}

func (x *Index) parse(path, text string) *file {
	relative, _ := x.Relative(path)
	names := Read(relative, text)
	f := &file{path: path, entries: make([]entry, len(names))}
	values := make([]string, len(names))
	for i, n := range names {
		f.entries[i], values[i] = entry{int32(n.Start), int32(n.End), uint16(len(n.Value)), n.Kind}, n.Value
	}
	f.values = strings.Clone(strings.Join(values, ""))
	return f
}

// Decode takes a file's bytes. Xcode used to save its strings in UTF-16.
func Decode(data []byte) string {
	if len(data) > 1 && (data[0] == 0xFF && data[1] == 0xFE || data[0] == 0xFE && data[1] == 0xFF) {
		data, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	return string(data)
}

// load returns nil for what is not a file, and known if that is still current.
func (x *Index) load(path string, known *file) *file {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	now := stamp{info.Size(), info.ModTime().UnixNano()}
	if known != nil && known.stamp == now {
		return known
	}
	var data []byte
	if relative, _ := x.Relative(path); fits(relative, int(info.Size())) {
		data, _ = os.ReadFile(path)
	}
	f := x.parse(path, Decode(data))
	f.stamp = now
	return f
}

// Changed says that a file or a folder was created, changed or deleted. It is false if that cannot concern the index.
func (x *Index) Changed(path string) bool {
	if filepath.Base(path) == ".gitignore" {
		path = filepath.Dir(path)
	}
	if !workspace.Within(x.Folder, path) {
		return false
	} else if relative, isSource := x.Relative(path); !isSource && path != x.Folder {
		// It may be a folder, even one that is gone. In a wanted folder, any code is source.
		if info, err := os.Stat(path); err == nil && !info.IsDir() || !IsSource(relative+"/any.ts") {
			return false
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.changed[path] = true
	return true
}

// manyChanges is where walking the folder costs less than asking about each.
const manyChanges = 200

// Update reads what has changed, and takes some texts for the content of their paths.
// Past a limit it leaves the index empty, as half of an app would mislead.
func (x *Index) Update(ctx context.Context, texts map[string]string) error {
	x.updating.Lock()
	defer x.updating.Unlock()
	x.mu.Lock()
	changed := x.changed
	x.changed = map[string]bool{}
	x.mu.Unlock()

	walk := changed[x.Folder] || len(changed) > manyChanges
	for path := range changed {
		if walk || x.fault != nil || workspace.Ignored(x.Folder, path) {
			continue
		} else if _, isSource := x.Relative(path); !isSource {
			walk = true
			continue
		}
		x.disk[path] = x.load(path, nil)
		if x.disk[path] == nil {
			delete(x.disk, path)
		}
	}
	if walk {
		x.disk, x.fault = x.walk(ctx)
	}
	buffers := map[string]*file{}
	for path, text := range texts {
		if f := x.buffers[path]; f != nil && f.text == text {
			buffers[path] = f
		} else if x.fault == nil && x.Holds(path) {
			f = x.parse(path, text)
			f.text, f.isBuffer, buffers[path] = text, true, f
		}
	}
	if len(changed) == 0 && maps.Equal(buffers, x.buffers) {
		return x.fault
	}
	x.buffers = buffers
	all := maps.Clone(buffers)
	for path, f := range x.disk {
		all[path] = cmp.Or(all[path], f)
	}
	files := slices.SortedFunc(maps.Values(all), func(a, b *file) int { return strings.Compare(a.path, b.path) })
	x.mu.Lock()
	defer x.mu.Unlock()
	if !slices.Equal(files, x.current.files) {
		x.current = &snapshot{files: files}
	}
	return x.fault
}

// walk reads the files whose size or time is new, less those that a `.gitignore` names.
func (x *Index) walk(ctx context.Context) (map[string]*file, error) {
	var mu sync.Mutex
	files, bytes := map[string]*file{}, 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for path := range workspace.Walk(x.Folder, isWanted) {
		group.Go(func() error {
			f := x.load(path, x.disk[path])
			mu.Lock()
			defer mu.Unlock()
			if f != nil {
				files[path], bytes = f, bytes+len(f.values)+12*len(f.entries)
			}
			if len(files) > maxFiles || bytes > maxBytes {
				return fmt.Errorf("%s holds more source than the limit of %d files or %d MiB of strings; name the app's folders with `source` in %s",
					x.Folder, maxFiles, maxBytes>>20, workspace.SettingsName)
			}
			return ctx.Err()
		})
		if ctx.Err() != nil {
			break
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return files, nil
}

func isWanted(relative string, isFolder bool) bool {
	return isFolder && !skipsFolder(relative) || !isFolder && !skipsFile(relative)
}

// Holds is true for a file that the index would read, if it were there.
func (x *Index) Holds(path string) bool {
	_, ok := x.Relative(path)
	return ok && !workspace.Ignored(x.Folder, path)
}

func (x *Index) snapshot() *snapshot {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.current
}

// Paths returns the files that were read, and apart those whose text is not taken from the disk.
func (x *Index) Paths() (all, buffers []string) {
	for _, f := range x.snapshot().files {
		all = append(all, f.path)
		if f.isBuffer {
			buffers = append(buffers, f.path)
		}
	}
	return all, buffers
}

// File returns the text of a file as it is now, which is empty if it has no names or cannot be read.
func (x *Index) File(path string) *source.File {
	files := x.snapshot().files
	var data []byte
	if i, ok := slices.BinarySearchFunc(files, path, func(f *file, path string) int { return strings.Compare(f.path, path) }); ok && files[i].isBuffer {
		return source.NewFile(path, files[i].text)
	} else if ok && len(files[i].entries) > 0 {
		data, _ = os.ReadFile(path)
	}
	return source.NewFile(path, Decode(data))
}
