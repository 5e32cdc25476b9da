package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"maestro-tools/engine/event"
)

const maxLineBytes = 64 << 20

// Read reads the event log at the path name. A log that was cut off still
// opens, and logs that were joined end to end are merged.
func Read(name string, r io.Reader) (*Run, error) {
	// Windows PowerShell saves redirected output as UTF-16.
	lines := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	var (
		collector Collector
		runs      []*Run
		damaged   error // forgiven on the last line only
	)
	for number := 1; ; number++ {
		line, err := readLine(lines)
		if err == io.EOF {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d:1: %w", name, number, err)
		} else if len(line) == 0 {
			continue
		} else if damaged != nil {
			return nil, damaged
		}
		e, err := decode(line)
		if err != nil {
			damaged = fmt.Errorf("%s:%d:1: %w", name, number, err)
			if _, isCut := errors.AsType[*json.SyntaxError](err); !isCut || line[0] != '{' || collector.origin == nil {
				return nil, damaged
			}
			continue
		}
		if e.Kind == event.RunStart && collector.origin != nil {
			runs = append(runs, collector.Run())
		}
		collector.Observe(e)
		collector.origin.logDir = filepath.Dir(name)
	}
	if collector.origin == nil {
		return nil, fmt.Errorf("%s: the file holds no events; `maestro-run test --events FILE` writes an event log", name)
	}
	return join(append(runs, collector.Run())), nil
}

func readLine(r *bufio.Reader) (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = r.ReadLine()
		line = append(line, part...)
		if len(line) > maxLineBytes {
			return nil, fmt.Errorf("the line is longer than the limit of %d MiB", maxLineBytes>>20)
		}
	}
	if err == io.EOF && len(line) > 0 {
		err = nil
	}
	return bytes.TrimSpace(line), err
}

func decode(line []byte) (e event.Event, err error) {
	// A later version may give a field another type, and Unmarshal reads on past that.
	err = json.Unmarshal(line, &e)
	switch {
	case e.V > event.Version:
		return e, fmt.Errorf("the log has version %d and this program reads version %d; use a newer maestro-run", e.V, event.Version)
	case err != nil:
		return e, fmt.Errorf("the line is not an event: %w", err)
	case e.V < 1 || e.Kind == "":
		return e, errors.New(`the line is not an event: it needs "v" and "event"`)
	}
	return e, nil
}
