package app

import (
	"context"
	"fmt"
	"iter"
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
// disk. It is empty until Refresh, and safe for concurrent use.
type Index struct {
	Folder string

	mu      sync.Mutex
	files   map[string]*file // by absolute path
	buffers map[string]*file
}

// file holds names compactly, and without their keys: a large app has a million. It never changes.
type file struct {
	path  string
	stamp stamp
	// values holds the names' values end to end.
	values  string
	entries []entry
	// text is kept for a buffer only.
	text string
}

type stamp struct{ size, time int64 }

type entry struct {
	start, end int32
	length     uint16
	kind       Kind
}

// These limits keep the language server small. Apps of ten thousand files need a tenth of them.
const (
	maxFiles = 100_000
	maxBytes = 64 << 20
)

// NewIndex takes an absolute path.
func NewIndex(folder string) *Index {
	return &Index{Folder: folder, files: map[string]*file{}, buffers: map[string]*file{}}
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

func (f *file) names(yield func(Name) bool) {
	rest := f.values
	for _, e := range f.entries {
		if !yield(Name{Value: rest[:e.length], Kind: e.kind, Start: int(e.start), End: int(e.end)}) {
			return
		}
		rest = rest[e.length:]
	}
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

// Refresh reads what has changed in the folder, less what a `.gitignore` names.
// Past a limit it leaves the index empty, as half of an app would mislead.
func (x *Index) Refresh(ctx context.Context) error {
	x.mu.Lock()
	known := maps.Clone(x.files)
	x.mu.Unlock()

	var mu sync.Mutex
	files, bytes := map[string]*file{}, 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for path := range workspace.Walk(x.Folder, isWanted) {
		group.Go(func() error {
			f := x.load(path, known[path])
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
	err := group.Wait()
	if err != nil {
		clear(files)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.files = files
	return err
}

func isWanted(relative string, isFolder bool) bool {
	return isFolder && !skipsFolder(relative) || !isFolder && !skipsFile(relative)
}

// Holds is true for a file that Refresh would read, if it were there.
func (x *Index) Holds(path string) bool {
	_, ok := x.Relative(path)
	return ok && !workspace.Ignored(x.Folder, path)
}

// Reread takes in one file that was created, changed or deleted.
func (x *Index) Reread(path string) {
	if !x.Holds(path) {
		return
	}
	f := x.load(path, nil)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.files[path] = f; f == nil {
		delete(x.files, path)
	}
}

// SetBuffers makes some texts the content of their paths, in place of the buffers before.
func (x *Index) SetBuffers(texts map[string]string) {
	x.mu.Lock()
	known := x.buffers
	x.mu.Unlock()
	buffers := map[string]*file{}
	for path, text := range texts {
		if f := known[path]; f != nil && f.text == text {
			buffers[path] = f
		} else if x.Holds(path) {
			buffers[path] = x.parse(path, text)
			buffers[path].text = text
		}
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.buffers = buffers
}

// Buffers returns the paths whose text is not taken from the disk.
func (x *Index) Buffers() []string {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Sorted(maps.Keys(x.buffers))
}

// File returns the text of a file as it is now, which is empty if it cannot be read.
func (x *Index) File(path string) *source.File {
	x.mu.Lock()
	buffer, known := x.buffers[path], x.files[path]
	x.mu.Unlock()
	var data []byte
	if buffer != nil {
		return source.NewFile(path, buffer.text)
	} else if known != nil && len(known.entries) > 0 {
		data, _ = os.ReadFile(path)
	}
	return source.NewFile(path, Decode(data))
}

// Names yields every name with its file, in order of path.
func (x *Index) Names() iter.Seq2[string, Name] {
	x.mu.Lock()
	current := maps.Clone(x.files)
	maps.Copy(current, x.buffers)
	x.mu.Unlock()
	return func(yield func(string, Name) bool) {
		for _, path := range slices.Sorted(maps.Keys(current)) {
			for n := range current[path].names {
				if !yield(path, n) {
					return
				}
			}
		}
	}
}
