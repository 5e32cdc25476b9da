package webdriver

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"
)

const (
	// sessionTimeout allows for a cloud's queue, and for a server that builds its helper.
	sessionTimeout = 15 * time.Minute
	// TransferTimeout is the deadline of a call that carries an app or a video.
	TransferTimeout = 10 * time.Minute
	// idleSeconds replaces Appium's minute, which would end a session that
	// sits at a breakpoint or in a script.
	idleSeconds = 900
	// longestRecording is the most seconds that Appium records.
	longestRecording = 1800
)

// AppiumDriver names one of Appium's drivers.
type AppiumDriver struct {
	platform, automation, log string
}

var (
	UiAutomator2 = AppiumDriver{"Android", "UiAutomator2", "logcat"}
	XCUITest     = AppiumDriver{"iOS", "XCUITest", "syslog"}
)

// Appium is a session on an Appium server or a device cloud.
type Appium struct {
	Guard
	// Version is the server's, or "" if it does not tell.
	Version string

	driver AppiumDriver
}

// StartAppium starts a session. Each of the lists of capabilities supplies only
// those that no earlier one names, so the user's go first and defaults after.
func (c *Client) StartAppium(ctx context.Context, driver AppiumDriver, capabilities ...map[string]any) (*Appium, error) {
	asked := map[string]any{}
	for _, more := range capabilities {
		fillIn(asked, more)
	}
	fillIn(asked, map[string]any{"platformName": driver.platform, "appium:automationName": driver.automation, "appium:newCommandTimeout": idleSeconds})
	session, err := c.Within(sessionTimeout).NewSession(ctx, asked)
	if err != nil {
		return nil, fmt.Errorf("no %s session at %s: %w", driver.platform, c.Address(), err)
	}
	var status struct{ Build struct{ Version string } }
	_ = c.Within(probeTimeout).Get(ctx, "/status", &status) // a cloud need not have the route
	name := fmt.Sprintf("the %s session at %s", driver.platform, c.Address())
	return &Appium{Guard: Guard{Session: session.Within(c.timeout), Name: name}, Version: status.Build.Version, driver: driver}, nil
}

// fillIn adds the capabilities that asked does not name in any of Appium's spellings.
func fillIn(asked, more map[string]any) {
	grouped, _ := asked["appium:options"].(map[string]any)
	missing := maps.Clone(more)
	maps.DeleteFunc(missing, func(name string, _ any) bool {
		bare := strings.TrimPrefix(name, "appium:")
		return asked[name] != nil || asked[bare] != nil || grouped[name] != nil || grouped[bare] != nil
	})
	maps.Copy(asked, missing)
}

// Mobile runs one of the driver's `mobile:` commands.
func (a *Appium) Mobile(ctx context.Context, name string, argument, value any) error {
	return a.Do(ctx, func(s *Session) error { return s.Execute(ctx, "mobile: "+name, argument, value) })
}

// Transfer is Mobile for a command that carries an app or a file.
func (a *Appium) Transfer(ctx context.Context, name string, argument, value any) error {
	return a.Do(ctx, func(s *Session) error {
		return s.Within(TransferTimeout).Execute(ctx, "mobile: "+name, argument, value)
	})
}

// Log returns the lines that the device has logged since the last call, which
// the server gives only once. A server that collects no log gives none.
func (a *Appium) Log(ctx context.Context) ([]string, error) {
	var entries []struct{ Message string }
	err := a.Do(ctx, func(s *Session) error {
		return s.Post(ctx, "/se/log", map[string]any{"type": a.driver.log}, &entries)
	})
	if Reported(err) {
		return nil, nil
	}
	var lines []string
	for _, entry := range entries {
		lines = append(lines, entry.Message)
	}
	return lines, err
}

// Record starts a screen recording with the driver's own options. stop writes it to file.
func (a *Appium) Record(ctx context.Context, file string, options map[string]any) (stop func(context.Context) error, err error) {
	all := map[string]any{"timeLimit": longestRecording, "forceRestart": true}
	maps.Copy(all, options)
	// Each driver has its own name for the same two commands.
	call := func(ctx context.Context, verb string, options map[string]any, value any) error {
		if a.driver == XCUITest {
			return a.Transfer(ctx, verb+"ScreenRecording", options, value)
		}
		return a.Do(ctx, func(s *Session) error {
			return s.Within(TransferTimeout).Post(ctx, "/appium/"+verb+"_recording_screen", map[string]any{"options": options}, value)
		})
	}
	if err := call(ctx, "start", all, nil); err != nil {
		return nil, Refusal(err, "record the screen", nil)
	}
	return func(ctx context.Context) error {
		var video []byte
		if err := call(ctx, "stop", map[string]any{}, &video); err != nil {
			return Refusal(err, "end the recording", nil)
		}
		if len(video) == 0 {
			return fmt.Errorf("%s returned an empty recording", a.Name)
		}
		return os.WriteFile(file, video, 0o644)
	}, nil
}

// Close ends the session, which may be paid for by the minute, even if its device is lost.
func (a *Appium) Close(ctx context.Context) error {
	err := a.Session.Close(ctx)
	if Is(err, InvalidSession) || a.lost.Load() != nil {
		return nil
	}
	return err
}
