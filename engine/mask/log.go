package mask

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/secret"
)

// A Log is a file that is masked again while the run still adds to it, and others may follow it.
type Log struct {
	path    string
	secrets *secret.Set
	hide    func(*secret.Set, string) string

	first    int               // version of the secrets when the log began
	version  int               // of the secrets that the log is known to hide,
	size     int64             // as far as this
	finished map[string]string // what each stretched entry becomes at the end
}

// NewLog is for a log that is about to be written, in a format that hide masks.
func NewLog(path string, secrets *secret.Set, hide func(*secret.Set, string) string) *Log {
	return &Log{path: path, secrets: secrets, hide: hide, first: secrets.Version(), finished: map[string]string{}}
}

// logEntry matches a whole line, and the indented lines that continue it.
var logEntry = lazy.Regexp(`.*\n(?:\t.*\n)*`)

// Overwrite puts stars over the secrets and moves no byte, since a reader may be in the middle of a line.
func (l *Log) Overwrite() error {
	version := l.secrets.Version()
	if version == l.first {
		return nil
	} else if version != l.version {
		l.version, l.size = version, 0
	}
	file, err := os.OpenFile(l.path, os.O_RDWR, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	rest, err := io.ReadAll(io.NewSectionReader(file, l.size, 1<<62))
	if err != nil {
		return err
	}
	for _, written := range logEntry().FindAllString(string(rest), -1) {
		if masked := l.mask(written); masked != written {
			stretched := stretch(written, masked)
			l.finished[stretched] = masked
			if _, err := file.WriteAt([]byte(stretched), l.size); err != nil {
				return err
			}
		}
		l.size += int64(len(written))
	}
	return nil
}

// Finish gives a closed log the usual masks. A reader that has it open keeps the overwritten one.
func (l *Log) Finish() error {
	if err := l.Overwrite(); err != nil || len(l.finished) == 0 {
		return err
	}
	return File(l.path, func(log string) string { return logEntry().ReplaceAllStringFunc(log, l.mask) })
}

func (l *Log) mask(written string) string {
	return l.hide(l.secrets, cmp.Or(l.finished[written], written))
}

// stretch makes each mask as long as what it hides in written.
func stretch(written, masked string) string {
	kept := strings.Split(masked, secret.Hidden)
	stars := len(written) - len(strings.Join(kept, ""))
	if stars < 0 || len(kept) == 1 {
		return written
	}
	var stretched strings.Builder
	stretched.WriteString(kept[0])
	for i, text := range kept[1:] {
		n := stars
		if i < len(kept)-2 {
			n = min(stars, max(0, strings.Index(written[stretched.Len():], text)))
		}
		stretched.WriteString(strings.Repeat("*", n) + text)
		stars -= n
	}
	return stretched.String()
}
