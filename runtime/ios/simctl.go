package ios

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
)

func listSimulators(ctx context.Context) ([]candidate, error) {
	output, err := process.Run(ctx, listTimeout, "xcrun", "simctl", "list", "devices", "-j")
	if err != nil {
		return nil, err
	}
	var list struct {
		Devices map[string][]struct{ UDID, Name, State string }
	}
	if err := json.Unmarshal([]byte(output), &list); err != nil {
		return nil, fmt.Errorf("simctl's list is not understood: %w", err)
	}
	var booted []candidate
	for runtime, simulators := range list.Devices {
		_, version, isIOS := strings.Cut(runtime, ".SimRuntime.iOS-")
		for _, s := range simulators {
			if !isIOS || s.State != "Booted" {
				continue
			}
			name := fmt.Sprintf("%s (iOS %s simulator)", s.Name, strings.ReplaceAll(version, "-", "."))
			booted = append(booted, candidate{
				Info: device.Info{ID: s.UDID, Name: name, Platform: device.IOS},
				connect: func(ctx context.Context, d *iphone) error {
					d.host = &simctl{udid: s.UDID, logged: time.Now()}
					return d.startOnSimulator(ctx, s.UDID)
				},
			})
		}
	}
	slices.SortFunc(booted, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return booted, nil
}

// simctl is the host of a simulator.
type simctl struct {
	udid   string
	logged time.Time // up to when the log has been read
}

func (s *simctl) output(ctx context.Context, timeout time.Duration, command string, args ...string) (string, error) {
	output, err := process.Run(ctx, timeout, "xcrun", append([]string{"simctl", command, s.udid}, args...)...)
	if process.Said(err, "current state: Shut", "Invalid device") {
		return "", device.Lost("the simulator %s has shut down", s.udid)
	}
	return output, err
}

// do runs a command, and words its failure as one to do what.
func (s *simctl) do(ctx context.Context, what, command string, args ...string) error {
	_, err := s.output(ctx, toolTimeout, command, args...)
	return toolFailure(err, what, nil)
}

func (s *simctl) install(ctx context.Context, file string) error {
	path, err := filepath.Abs(file)
	if err == nil {
		_, err = s.output(ctx, installTimeout, "install", path)
	}
	return toolFailure(err, "install "+file, nil)
}

func (s *simctl) launch(ctx context.Context, app string, arguments []string) error {
	_, err := s.output(ctx, toolTimeout, "launch", append([]string{app}, arguments...)...)
	if err != nil { // its message buries the usual cause
		if _, err := s.bundle(ctx, app); err != nil {
			return err
		}
	}
	return toolFailure(err, "launch "+app, nil)
}

// bundle returns the folder of an installed app.
func (s *simctl) bundle(ctx context.Context, app string) (string, error) {
	output, err := s.output(ctx, toolTimeout, "get_app_container", app)
	if err != nil && noSuchBundle.MatchString(err.Error()) {
		return "", device.Refused("the app %s is not installed on the simulator", app)
	}
	return strings.TrimSpace(output), toolFailure(err, "find "+app, nil)
}

func (s *simctl) stop(ctx context.Context, app string) error {
	_, err := s.output(ctx, toolTimeout, "terminate", app)
	if process.Said(err, "found nothing to terminate") {
		return nil
	}
	return toolFailure(err, "stop "+app, nil)
}

// clearState reinstalls the app, as no lesser step reaches cached preferences and shared containers.
func (s *simctl) clearState(ctx context.Context, app string) error {
	bundle, err := s.bundle(ctx, app)
	if err != nil {
		return err
	}
	if !strings.Contains(filepath.ToSlash(bundle), "/Containers/Bundle/") {
		return device.Refused("cannot clear the state of %s, which is part of iOS", app)
	}
	dir, err := os.MkdirTemp("", "maestro-run-app-")
	if err != nil {
		return err
	}
	saved := filepath.Join(dir, filepath.Base(bundle))
	if err := s.uninstall(ctx, app, bundle, saved); err != nil {
		os.RemoveAll(dir)
		return err
	}
	// An interruption must not leave the simulator without the app.
	if err := s.install(context.WithoutCancel(ctx), saved); err != nil {
		return fmt.Errorf("%w\nThe app is uninstalled; its only copy may be %s", err, saved)
	}
	os.RemoveAll(dir)
	return nil
}

// uninstall removes an app once its bundle has been saved.
func (s *simctl) uninstall(ctx context.Context, app, bundle, saved string) error {
	if err := os.CopyFS(saved, os.DirFS(bundle)); err != nil {
		return err
	}
	if err := s.stop(ctx, app); err != nil {
		return err
	}
	return s.do(context.WithoutCancel(ctx), "uninstall "+app, "uninstall", app)
}

func (s *simctl) clearKeychain(ctx context.Context) error {
	return s.do(ctx, "clear the keychain", "keychain", "reset")
}

func (s *simctl) privacy(ctx context.Context, app string, plan permissionPlan) error {
	for _, change := range plan.changes {
		if err := s.do(ctx, "set the permissions of "+app, "privacy", change.verb, change.service, app); err != nil {
			return err
		}
	}
	return setWithSimUtils(ctx, s.udid, app, plan.answers)
}

func (s *simctl) openURL(ctx context.Context, url string) error {
	_, err := s.output(ctx, toolTimeout, "openurl", url)
	return toolFailure(err, "open the link", noLinkHandler)
}

func (s *simctl) setLocation(ctx context.Context, latitude, longitude float64) error {
	decimal := func(degrees float64) string { return strconv.FormatFloat(degrees, 'f', -1, 64) }
	return s.do(ctx, "set the location", "location", "set", decimal(latitude)+","+decimal(longitude))
}

func (s *simctl) clearLocation(ctx context.Context) error {
	return s.do(ctx, "clear the location", "location", "clear")
}

func (s *simctl) addMedia(ctx context.Context, files []string) (err error) {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i], err = filepath.Abs(file)
		if err != nil {
			return err
		}
	}
	return s.do(ctx, "add media", "addmedia", paths...)
}

func (s *simctl) record(ctx context.Context, file string) (func(context.Context) error, error) {
	path, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	recorder, err := startService(exec.Command("xcrun", "simctl", "io", s.udid, "recordVideo", "--force", "--codec", "h264", path), process.Options{})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	for !recorder.output.Contains("Recording started") {
		select {
		case <-recorder.Done():
			recorder.stop()
			return nil, fmt.Errorf("cannot record the screen%s", recorder.lastWords())
		case <-ctx.Done():
			recorder.stop()
			return nil, fmt.Errorf("the recording did not start: %w", ctx.Err())
		case <-time.After(retryInterval):
		}
	}
	return func(context.Context) error {
		recorder.stop()
		if info, err := os.Stat(path); err != nil || info.Size() == 0 {
			return fmt.Errorf("the recording was not written%s", recorder.lastWords())
		}
		return nil
	}, nil
}

// log keeps to the installed apps, as the system writes megabytes a minute.
func (s *simctl) log(ctx context.Context) (string, error) {
	const apps = `processImagePath CONTAINS "/Containers/Bundle/" AND NOT process BEGINSWITH "WebDriverAgent"`
	since := s.logged
	s.logged = time.Now()
	return s.output(ctx, listTimeout, "spawn", "log", "show", "--style", "compact",
		"--start", since.Format("2006-01-02 15:04:05-0700"), "--predicate", apps)
}
