// Package helper fetches and caches the pinned programs that run on a phone,
// and keeps two runs from using one device.
package helper

import (
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
)

// CacheVariable names the environment variable that moves the cache.
const CacheVariable = "MAESTRO_RUN_CACHE"

const fetchTimeout = 5 * time.Minute

// ErrWrongFile says that a tarball is not the pinned one.
var ErrWrongFile = errors.New("its checksum differs")

// Package is one version of an npm package.
type Package struct {
	Name      string
	Version   string
	Integrity string // "sha512-" and the tarball's hash in base64, as npm writes it
}

func (p Package) String() string { return p.Name + "@" + p.Version }

// tarball is the name that `npm pack` gives the package's file.
func (p Package) tarball() string { return p.Name + "-" + p.Version + ".tgz" }

// DirIn is where the package's files lie in a cache.
func (p Package) DirIn(cache string) string { return filepath.Join(cache, p.Name+"-"+p.Version) }

// CacheDir returns the cache's folder, which it creates.
func CacheDir() (string, error) {
	dir := os.Getenv(CacheVariable)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder: %w; set %s", err, CacheVariable)
		}
		dir = filepath.Join(base, "maestro-run")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("no cache folder: %w; set %s to a writable one", err, CacheVariable)
	}
	return filepath.Abs(dir)
}

// cached returns the package's folder, and whether it is there already.
func (p Package) cached() (string, bool) {
	cache, err := CacheDir()
	if err != nil {
		return "", false
	}
	_, err = os.Stat(p.DirIn(cache))
	return p.DirIn(cache), err == nil
}

// Get returns the folder of the package's files. If they are not cached it
// unpacks file, or without one the tarball in the `helpers` folder beside the
// executable, or else what `npm pack` fetches. A file is always verified.
func (p Package) Get(ctx context.Context, file string) (string, error) {
	if dir, ok := p.cached(); ok && file == "" {
		return dir, nil
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(cache, ".unpack-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if file == "" {
		file, err = p.obtain(ctx, work)
		if err != nil {
			return "", err
		}
	}
	unpacked := filepath.Join(work, "files")
	if err := p.extract(file, unpacked); err != nil {
		return "", err
	}
	// The rename shows other runs all or nothing; it fails if one was faster.
	err = os.Rename(unpacked, p.DirIn(cache))
	if dir, ok := p.cached(); ok {
		return dir, nil
	}
	return "", err
}

// bundled returns the tarball that a release archive carries, if there is one.
func (p Package) bundled() (string, bool) {
	executable, err := os.Executable()
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable)
	}
	if err != nil {
		return "", false
	}
	file := filepath.Join(filepath.Dir(executable), "helpers", p.tarball())
	_, err = os.Stat(file)
	return file, err == nil
}

func (p Package) obtain(ctx context.Context, work string) (string, error) {
	if file, ok := p.bundled(); ok {
		return file, nil
	}
	_, err := process.Run(ctx, fetchTimeout, "npm", "pack", "--ignore-scripts", "--loglevel=error", "--pack-destination", work, p.String())
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		return "", fmt.Errorf("cannot fetch %s with npm: %v\n%s", p, err, p.offline())
	}
	return filepath.Join(work, p.tarball()), nil
}

func (p Package) offline() string {
	return fmt.Sprintf("Run `npm pack %s` on any machine and give the file to `maestro-run setup`.", p)
}

// Check says whether the package is at hand or can be fetched.
func (p Package) Check() device.Check {
	check := device.Check{Name: p.Name, OK: true}
	if dir, ok := p.cached(); ok {
		check.Detail = p.Version + " in " + dir
	} else if file, ok := p.bundled(); ok {
		check.Detail = p.Version + " in " + file
	} else if _, err := exec.LookPath("npm"); err == nil {
		check.Detail = p.Version + " will be fetched with npm on first use"
	} else {
		check.OK, check.Detail, check.Fix = false, p.Version+" is not cached, and npm is not on the PATH", p.offline()
	}
	return check
}

func (p Package) extract(file, dir string) error {
	tarball, err := os.Open(file)
	if err != nil {
		return err
	}
	defer tarball.Close()
	hash := sha512.New()
	if _, err := io.Copy(hash, tarball); err != nil {
		return err
	}
	if "sha512-"+base64.StdEncoding.EncodeToString(hash.Sum(nil)) != p.Integrity {
		return fmt.Errorf("%s is not %s: %w", file, p, ErrWrongFile)
	}
	if _, err := tarball.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := unpack(tarball, dir); err != nil {
		return fmt.Errorf("cannot unpack %s: %w", file, err)
	}
	return nil
}
