package helper_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"maestro-tools/runtime/helper"
)

// pack writes a tarball whose files hold their own names, and gives the test an empty cache and PATH.
func pack(t *testing.T, names ...string) (pinned helper.Package, file string) {
	t.Setenv(helper.CacheVariable, filepath.Join(t.TempDir(), "my cache"))
	t.Setenv("PATH", t.TempDir())
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	archive.WriteHeader(&tar.Header{Name: "package/link", Typeflag: tar.TypeSymlink, Linkname: ".."})
	for _, name := range names {
		archive.WriteHeader(&tar.Header{Name: "package/" + name, Size: int64(len(name)), Mode: 0o755})
		archive.Write([]byte(name))
	}
	sum, file := sha512.New(), filepath.Join(t.TempDir(), "demo.tgz")
	if err := errors.Join(archive.Close(), zipped.Close(), os.WriteFile(file, data.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
	sum.Write(data.Bytes())
	return helper.Package{Name: "demo", Version: "1.0.0", Integrity: "sha512-" + base64.StdEncoding.EncodeToString(sum.Sum(nil))}, file
}

func standInNpm(t *testing.T, script string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	if err := os.WriteFile(filepath.Join(os.Getenv("PATH"), "npm"), []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
}

func wantCache(t *testing.T, want string) {
	t.Helper()
	entries, _ := os.ReadDir(os.Getenv(helper.CacheVariable))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		t.Errorf("the cache holds %q, want %q", got, want)
	}
}

func TestRunsAtOnceAllGetTheWholePackage(t *testing.T) {
	pinned, file := pack(t, "apks/a.apk")
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			dir, err := pinned.Get(t.Context(), file)
			if content, _ := os.ReadFile(filepath.Join(dir, "apks", "a.apk")); string(content) != "apks/a.apk" {
				t.Errorf("got %q, %v", content, err)
			}
			if _, err := os.Lstat(filepath.Join(dir, "link")); err == nil {
				t.Error("a link was unpacked")
			}
		})
	}
	runs.Wait()
	wantCache(t, "demo-1.0.0")
}

func TestNpmIsAskedOnce(t *testing.T) {
	pinned, file := pack(t, "a")
	standInNpm(t, `[ "$1 $2 $6" = "pack --ignore-scripts demo@1.0.0" ] && mv '`+file+`' "$5/demo-1.0.0.tgz"`)
	for _, want := range []string{"will be fetched", "my cache"} {
		if check := pinned.Check(); !check.OK || !strings.Contains(check.Detail, want) {
			t.Errorf("got %+v", check)
		}
		if _, err := pinned.Get(t.Context(), ""); err != nil {
			t.Error(err)
		}
	}
	wantCache(t, "demo-1.0.0")
}

func TestFailuresLeaveNothingAndSayWhatToDo(t *testing.T) {
	pinned, file := pack(t, "a", "../outside")
	get := func(file, want string) {
		t.Helper()
		if _, err := pinned.Get(t.Context(), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantCache(t, "")
	}
	if check := pinned.Check(); check.OK || !strings.Contains(check.Fix, "npm pack demo@1.0.0") {
		t.Errorf("got %+v", check)
	}
	get("", "give the file to `maestro-run setup`")
	get(file, "cannot unpack")
	get("absent.tgz", "absent.tgz")
	standInNpm(t, "echo 'npm error no network' >&2; exit 1")
	get("", "no network")
	standInNpm(t, `echo other >"$5/demo-1.0.0.tgz"`)
	get("", helper.ErrWrongFile.Error())
}
