package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/workspace"
)

// mark is what `--last-failed` knows of a path at a place. It is an empty file in the cache,
// so runs at the same time need no lock. A run marks its flows as failed before it
// starts them and takes that back at its end, so one that is killed has failed them all.
//
// A run does its best to write marks: a cache that cannot be written changes no
// verdict, and `--last-failed` then trusts none.
type mark string

const (
	markFailed mark = "failed"
	markPassed mark = "passed"
	// markUnplanned is on the paths that a run was given, until it has marked their flows.
	markUnplanned mark = "unplanned"
)

// place is where a flow runs. The device is as the user named it. An empty field stands for any.
type place struct{ platform, device string }

// placesOf gives one for each of the devices, which have commas between.
func placesOf(platform, devices string) (places []place) {
	for device := range strings.SplitSeq(strings.ToLower(devices), ",") {
		places = append(places, place{platform, strings.TrimSpace(device)})
	}
	return places
}

func (p place) overlaps(other place) bool {
	agree := func(a, b string) bool { return a == "" || b == "" || a == b }
	return agree(p.platform, other.platform) && agree(p.device, other.device)
}

// file is named by the path alone if the place is unknown. Other places lie in a folder beside it.
func (m mark) file(path string, at place) (string, error) {
	folder, err := workspace.CachePath(string(m))
	if err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(path)
	file := filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(absolute))))
	if at != (place{}) {
		file = filepath.Join(file+placesSuffix, url.QueryEscape(at.platform)+"@"+url.QueryEscape(at.device))
	}
	return file, err
}

const placesSuffix = ".at"

// places lists where the mark is on a path.
func (m mark) places(path string) (places []place) {
	file, err := m.file(path, place{})
	if err != nil {
		return nil
	}
	if _, err := os.Lstat(file); err == nil {
		places = append(places, place{})
	}
	entries, _ := os.ReadDir(file + placesSuffix)
	for _, entry := range entries {
		name, _ := url.QueryUnescape(entry.Name())
		if platform, device, ok := strings.Cut(name, "@"); ok {
			places = append(places, place{platform, device})
		}
	}
	return places
}

func (m mark) isOn(path string, places []place) bool {
	return slices.ContainsFunc(m.places(path), within(places))
}

func (m mark) set(path string, places []place) (err error) {
	for _, at := range places {
		file, fault := m.file(path, at)
		if fault != nil {
			return fault
		}
		_ = os.MkdirAll(filepath.Dir(file), 0o755) // WriteFile says if this mattered
		err = errors.Join(err, os.WriteFile(file, nil, 0o644))
	}
	return err
}

// clear takes the mark off a path at each place that meets a condition.
func (m mark) clear(path string, condition func(place) bool) {
	for _, at := range m.places(path) {
		if file, err := m.file(path, at); err == nil && condition(at) {
			_ = os.Remove(file)
		}
	}
}

func within(places []place) func(place) bool {
	return func(at place) bool { return slices.ContainsFunc(places, at.overlaps) }
}
