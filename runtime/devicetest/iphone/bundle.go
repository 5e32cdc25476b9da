package iphone

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"howett.net/plist"

	"maestro-tools/runtime/devicetest/app"
)

// WriteApp writes a build of the app into a folder whose name ends in .app.
func WriteApp(t testing.TB, dir string) string {
	info, err := plist.Marshal(map[string]string{"CFBundleIdentifier": app.ID, "CFBundleExecutable": "Demo"}, plist.BinaryFormat)
	if err := errors.Join(err,
		os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "Info.plist"), info, 0o644),
		os.WriteFile(filepath.Join(dir, "Demo"), nil, 0o755),
	); err != nil {
		t.Error(err)
	}
	return dir
}
