package workspace

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"maestro-tools/analysis/source"
)

// ErrNotFile is the error for a folder, a pipe or a device.
var ErrNotFile = errors.New("not a file")

// maxAliases bounds the paths to one folder. Symbolic links can make them
// endless, and each is a new file to us, as it is to Maestro.
const maxAliases = 128

// aliases holds, for each real folder, the other paths that it was read by.
type aliases map[string]map[string]bool

func (a aliases) admit(folder string) error {
	target, err := filepath.EvalSymlinks(folder)
	if err != nil || target == folder {
		return nil
	}
	known := inner(a, target)
	if !known[folder] && len(known) == maxAliases {
		return fmt.Errorf("symbolic links lead to its folder in more than %d ways; is there a loop?", maxAliases)
	}
	known[folder] = true
	return nil
}

// Read takes a file from the disk. It stops one byte past the limit, which is enough for a parser to refuse the file.
func Read(path string) (*source.File, error) {
	if err := regular(path); err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, cause(err)
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, source.MaxFileBytes+1))
	if err != nil {
		return nil, cause(err)
	}
	return source.NewFile(path, string(text)), nil
}

// Rewrite changes a file's text from old to text, in place: a new file renamed over
// it would lose its owner and its hard links. If the write fails, the old text goes back.
func Rewrite(path, old, text string) error {
	switch now, err := Read(path); {
	case err != nil:
		return err
	case now.Text == text: // by another of its names
		return nil
	case now.Text != old:
		return errors.New("it has changed since it was read")
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return cause(err)
	}
	// Cutting the file only afterwards keeps the room that the old text needs on a full disk.
	write := func(text string) error {
		if _, err := file.WriteAt([]byte(text), 0); err != nil {
			return cause(err)
		}
		return cause(file.Truncate(int64(len(text))))
	}
	err = write(text)
	if err != nil {
		_ = write(old)
	}
	return errors.Join(err, file.Close())
}

func regular(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return ErrNotFile
	}
	return cause(err)
}

// cause leaves out the absolute path: callers name the file as its author did.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Save writes a fix to the disk. It overwrites no file but those that the fix was made for.
func Save(fix source.Fix) error {
	for _, file := range fix.Files() {
		var err error
		if slices.Contains(fix.Creates, file) {
			err = Create(file.Path, file.Text)
		} else {
			own := slices.DeleteFunc(slices.Clone(fix.Edits), func(e source.Edit) bool { return e.Span.File != file })
			err = Rewrite(file.Path, file.Text, file.Apply(own))
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", source.DisplayPath(file.Path), err)
		}
	}
	return nil
}

// Create writes a file that must not exist.
func Create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return cause(err)
	}
	_, err = file.WriteString(text)
	return errors.Join(cause(err), file.Close())
}
