// Package workspace knows many files: which are Maestro's, what they say, with
// unsaved buffers before the disk, and which include which.
package workspace

import (
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/js"
	"maestro-tools/analysis/source"
)

// Workspace reads each file once, until told that it changed. Paths are
// absolute and clean. It is safe for concurrent use, and what it returns never changes.
type Workspace struct {
	mode flow.Mode

	mu       sync.Mutex
	version  int
	buffers  map[string]*source.File
	entries  map[string]*entry
	callers  map[string]map[string][]*flow.Slot // for each named file, the steps that name it, by flow
	passed   map[argument]map[string]bool       // the flows that pass a variable to a file
	aliases  aliases
	settings map[string]*Settings // by folder
	scanned  map[string]bool

	// whole holds the entries whose flows count against the budget; spent is their sum.
	whole         map[*entry]bool
	budget, spent int
}

// entry is all that has been worked out from one version of a file.
type entry struct {
	file   *source.File
	err    error
	flow   *flow.Flow
	config *flow.Config
	script *Script
	// isFlow is what the content alone says; nil until asked.
	isFlow *bool
}

// Script is a parsed JavaScript file.
type Script struct {
	File *source.File
	// Program is nil if there is a Fault. Offsets in both count from File.Start.
	Program *js.Program
	Fault   *js.SyntaxError
}

// Locate finds some bytes of the code in the file.
func (s *Script) Locate(start, end int) source.Span {
	first, last := s.File.Start(), len(s.File.Text)
	return s.File.Span(min(first+start, last), min(first+end, last))
}

// New returns an empty workspace. A mode other than "" overrides every settings file's.
func New(mode flow.Mode) *Workspace {
	return &Workspace{
		mode:     mode,
		buffers:  map[string]*source.File{},
		entries:  map[string]*entry{},
		callers:  map[string]map[string][]*flow.Slot{},
		passed:   map[argument]map[string]bool{},
		aliases:  aliases{},
		settings: map[string]*Settings{},
		scanned:  map[string]bool{},
		whole:    map[*entry]bool{},
		budget:   math.MaxInt,
	}
}

// OverridesMode is true if no settings file can change the mode.
func (w *Workspace) OverridesMode() bool { return w.mode != "" }

// Version changes whenever any file does.
func (w *Workspace) Version() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.version
}

// SetBuffer makes text the content of path, whatever the disk holds.
func (w *Workspace) SetBuffer(path, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.buffers[path] = source.NewFile(path, text)
	w.drop(path)
}

// CloseBuffer goes back to the disk.
func (w *Workspace) CloseBuffer(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.buffers, path)
	w.drop(path)
}

// Known returns a path and, if it is a folder, the files that have been read or looked for in it.
func (w *Workspace) Known(path string) []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	paths := map[string]bool{path: true}
	if e := w.entries[path]; e == nil || e.err != nil {
		for _, known := range slices.Concat(slices.Collect(maps.Keys(w.entries)), slices.Collect(maps.Keys(w.callers))) {
			if Within(path, known) {
				paths[known] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// Forget says that a file changed on disk.
func (w *Workspace) Forget(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drop(path)
}

func (w *Workspace) drop(path string) {
	w.version++
	if e := w.entries[path]; e != nil && e.flow != nil {
		w.unlink(e.flow)
		w.refund(e)
	}
	delete(w.entries, path)
	if filepath.Base(path) == SettingsName {
		clear(w.settings)
	}
}

// Within is true if path is folder or lies under it.
func Within(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

func (w *Workspace) entry(path string) *entry {
	e := w.entries[path]
	if e == nil {
		e = &entry{file: w.buffers[path]}
		if e.file == nil {
			e.file, e.err = Read(path)
			if e.err == nil && w.callers[path] != nil {
				e.err = w.aliases.admit(filepath.Dir(path))
				if e.err != nil {
					e.file = nil
				}
			}
		}
		// A failure is kept only while something depends on it.
		if e.err == nil || w.callers[path] != nil || filepath.Base(path) == SettingsName {
			w.entries[path] = e
		}
	}
	return e
}

// Stat is nil if path is a file, on disk or in a buffer. It reads nothing.
func (w *Workspace) Stat(path string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if e := w.entries[path]; e != nil {
		return e.err
	} else if w.buffers[path] != nil {
		return nil
	}
	return regular(path)
}

// File returns a file's text.
func (w *Workspace) File(path string) (*source.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	return e.file, e.err
}

// Flow reads path as a flow, and adds what it names to the include graph. The
// error is for a file that cannot be opened.
func (w *Workspace) Flow(path string) (*flow.Flow, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	if e.err == nil && (e.flow == nil || e.flow.IsDigest) {
		w.adopt(e, flow.Parse(e.file))
	}
	return e.flow, e.err
}

// Config reads path as a workspace config.
func (w *Workspace) Config(path string) (*flow.Config, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	if e.err == nil && e.config == nil {
		e.config = flow.ParseConfig(e.file)
	}
	return e.config, e.err
}

// Script reads path as JavaScript, without running it.
func (w *Workspace) Script(path string) (*Script, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.entry(path)
	if e.err == nil && e.script == nil {
		e.script = &Script{File: e.file}
		if fault := e.file.Unreadable(); fault != nil {
			e.script.Fault = &js.SyntaxError{Offset: max(fault.Span.Start-e.file.Start(), 0), Message: fault.Message}
		} else {
			e.script.Program, e.script.Fault = js.Parse(e.file.Text[e.file.Start():])
		}
	}
	return e.script, e.err
}
