package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// OverwriteError is an error of usage: an output flag names an input. Mostly the
// flag's value was forgotten, so that it took the next word.
type OverwriteError struct{ flag, path string }

// WouldOverwrite returns an OverwriteError.
func WouldOverwrite(flag, path string) error { return &OverwriteError{flag, path} }

func (e *OverwriteError) Error() string {
	return fmt.Sprintf("`--%s` names a file to write, and `%s` looks like one to read; give the flag a file of its own", e.flag, e.path)
}

// IsAmong is true if one of the paths leads to the same file as path, which need not exist yet.
func IsAmong(path string, paths []string) bool {
	absolute, _ := filepath.Abs(path)
	info, _ := os.Stat(path)
	return path != "" && slices.ContainsFunc(paths, func(other string) bool {
		otherAbsolute, _ := filepath.Abs(other)
		otherInfo, _ := os.Stat(other)
		return absolute == otherAbsolute || os.SameFile(info, otherInfo)
	})
}

const (
	logStart = `\A\{"v":\d+,"event":`
	// These match a report of ours or of Maestro's, and no other tool's.
	junitStart = `\A<\?xml[^>]*>\s*<testsuites>\s*<testsuite name="[^"]*" (device="|tests="\d+" failures="\d+" (skipped|time)=)`
	htmlStart  = `default-src 'none'; img-src data:; style-src|<title>Maestro Test Report`
)

// formatOf gives the format of the earlier report that a file holds, or "".
func formatOf(path string) string {
	switch {
	case startsWith(path, junitStart):
		return "junit"
	case startsWith(path, htmlStart):
		return "html"
	}
	return ""
}

// IsReport is true if a file holds the report of an earlier run.
func IsReport(path string) bool { return formatOf(path) != "" }

// IsLog is true if a file holds an event log.
func IsLog(path string) bool { return startsWith(path, logStart) }

func startsWith(path, pattern string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1024))
	return regexp.MustCompile(pattern).Match(start)
}
