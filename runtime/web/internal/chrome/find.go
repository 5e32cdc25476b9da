// Package chrome finds and starts a browser of the Chromium family.
package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the absolute path of the named program, or of the first
// installed browser if name is empty.
func Find(name string) (string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("the browser %s cannot be run: %w", name, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	for _, candidate := range candidates(runtime.GOOS) {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", errors.New("found no Chrome, Chromium or Edge")
}

func candidates(system string) (paths []string) {
	switch system {
	case "darwin":
		for _, name := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			path := fmt.Sprintf("/Applications/%s.app/Contents/MacOS/%[1]s", name)
			paths = append(paths, path, os.Getenv("HOME")+path)
		}
	case "windows":
		for _, path := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := os.Getenv(variable); folder != "" {
					paths = append(paths, filepath.Join(folder, path))
				}
			}
		}
	}
	return append(paths, "google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome",
		"microsoft-edge", "microsoft-edge-stable", "chromium-headless-shell", "chrome-headless-shell")
}

// HowToInstall tells a user without a browser what to do.
func HowToInstall() string {
	command := "sudo apt install chromium"
	switch runtime.GOOS {
	case "darwin":
		command = "brew install --cask google-chrome"
	case "windows":
		command = "winget install Google.Chrome"
	}
	return fmt.Sprintf("install one (such as with `%s`), or give its path with --browser", command)
}

// HasDisplay reports whether a window can be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}
