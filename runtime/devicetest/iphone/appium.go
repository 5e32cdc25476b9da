package iphone

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
)

// CloudBuild is the server's own name for a build of the app.
const CloudBuild = "cloud://demo"

// appium stands in for a server with the XCUITest driver where the real one
// needs a Mac or a cable: simulators, installs, recordings and logs. Each session takes a free device.
type appium struct {
	t        testing.TB
	mu       sync.Mutex
	free     []*Device
	sessions map[string]*agent
}

// StartAppium serves devices and returns the address, which holds the credentials that it asks for.
func StartAppium(t testing.TB, devices ...*Device) string {
	server := httptest.NewServer(http.StripPrefix("/wd/hub", &appium{t: t, free: devices, sessions: map[string]*agent{}}))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//tester:hunter2@", 1) + "/wd/hub"
}

func (s *appium) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if user, key, _ := r.BasicAuth(); user != "tester" || key != "hunter2" {
		http.Error(w, "Unauthorized", http.StatusUnauthorized)
		return
	}
	session, path := splitSession(r.URL.RequestURI())
	route := r.Method + " " + path
	s.mu.Lock()
	defer s.mu.Unlock()
	respond(s.t, w, r, func(body fields) any {
		switch a := s.sessions[session]; {
		case session == "" && route == "GET /status":
			return fields{"ready": true, "build": fields{"version": "3.9.0"}}
		case session == "" && route == "POST /session":
			return s.newSession(take[fields](body, "capabilities"))
		case session == "":
			panic(violation("unknown route"))
		case a == nil:
			panic(failure{404, "invalid session id", "A session is either terminated or not started"})
		case route == "DELETE /":
			delete(s.sessions, session)
			a.KillAgent()
			s.free = append(s.free, a.Device)
			return nil
		default:
			return a.viaAppium(route, body)
		}
	})
}

func (s *appium) newSession(capabilities fields) fields {
	wanted := take[fields](capabilities, "alwaysMatch")
	exhausted(capabilities)
	require(strings.EqualFold(take[string](wanted, "platformName"), "iOS"), "the platform is not iOS")
	require(strings.EqualFold(take[string](wanted, "appium:automationName"), "XCUITest"), "the driver is not XCUITest")
	for name := range wanted {
		require(strings.Contains(name, ":"), "the capability %s has no vendor prefix", name)
	}
	i := slices.IndexFunc(s.free, func(d *Device) bool { return wanted["appium:udid"] == nil || wanted["appium:udid"] == d.UDID })
	if i < 0 {
		panic(failure{500, "session not created", "No device matches the capabilities"})
	}
	d := s.free[i]
	s.free = slices.Concat(s.free[:i], s.free[i+1:])
	d.mu.Lock()
	defer d.mu.Unlock()
	a := d.newAgent()
	s.sessions[a.newSession()] = a
	if wanted["appium:app"] != nil {
		a.startWithApp()
	}
	return fields{"sessionId": a.session, "capabilities": fields{"platformName": "iOS", "platformVersion": "26.1", "udid": d.UDID, "deviceName": "iPhone 17"}}
}

// proxied maps what Appium takes to the agent's route that it ends up at.
var proxied = map[string]string{
	"POST /appium/settings":          "POST /appium/settings",
	"GET /screenshot":                "GET /screenshot",
	"GET /window/rect":               "GET /window/rect",
	"GET /element/active":            "GET /element/active",
	"POST /actions":                  "POST /actions",
	"GET /orientation":               "GET /orientation",
	"POST /orientation":              "POST /orientation",
	"mobile: launchApp":              "POST /wda/apps/launch",
	"mobile: terminateApp":           "POST /wda/apps/terminate",
	"mobile: queryAppState":          "POST /wda/apps/state",
	"mobile: deepLink":               "POST /url",
	"mobile: pressButton":            "POST /wda/pressButton",
	"mobile: lock":                   "POST /wda/lock",
	"mobile: setSimulatedLocation":   "POST /wda/simulatedLocation",
	"mobile: resetSimulatedLocation": "DELETE /wda/simulatedLocation",
}

func (a *agent) viaAppium(route string, body fields) (value any) {
	if route == "POST /execute/sync" {
		route = take[string](body, "script")
		args := take[[]any](body, "args")
		require(len(args) == 1, "a script takes one object")
		body = as[fields](args[0])
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	fault := a.admit(route)
	switch {
	case a.agent != a && route == "POST /elements": // Appium swallows the errors of a search
		clear(body)
		return []any{}
	case a.agent != a:
		panic(unknownError("Could not proxy command to the remote server. Original error: connect ECONNREFUSED 127.0.0.1:8100"))
	case proxied[route] != "":
		value = a.command(proxied[route], body)
	default:
		value = a.appiumCommand(route, body)
	}
	exhausted(body)
	if fault == LoseReply {
		panic(unknownError("Could not proxy command to the remote server. Original error: socket hang up"))
	}
	return value
}

func (a *agent) appiumCommand(route string, body fields) any {
	switch route {
	case "POST /elements":
		require(take[string](body, "using") == "-ios predicate string", "unknown strategy")
		return a.find(take[string](body, "value"))
	case "POST /se/log":
		require(take[string](body, "type") == "syslog", "unknown log")
		return []fields{{"timestamp": 1, "level": "ALL", "message": LogLine}}
	case "mobile: source":
		require(take[string](body, "format") == "xml" && take[string](body, "excludedAttributes") == "visible,accessible", "unknown format")
		return a.source("AppiumAUT")
	case "mobile: tap":
		a.tapElement(take[string](body, "elementId"), take[float64](body, "x"), take[float64](body, "y"))
	case "mobile: deviceInfo":
		return fields{"isSimulator": a.simulated, "model": "iPhone"}
	case "mobile: getAppearance":
		return fields{"style": a.appearance()}
	case "mobile: setAppearance":
		a.setAppearance(take[string](body, "style"))
	case "mobile: activeAppInfo":
		return fields{"bundleId": a.screen().bundleID}
	case "mobile: removeApp":
		if a.has(take[string](body, "bundleId")) {
			a.uninstall()
		}
		return true
	case "mobile: installApp":
		build := take[string](body, "app")
		if a.quirks.NoInstalls {
			panic(unknownError("installApp is not supported"))
		}
		if _, err := os.Stat(build); err != nil && build != CloudBuild {
			panic(unknownError("The application does not exist or is not accessible"))
		}
		a.App.Stop()
		a.state.Installed = true
	case "mobile: startScreenRecording":
		require(take[string](body, "videoType") == "libx264" && take[string](body, "pixelFormat") == "yuv420p", "no video that players can show")
		require(take[float64](body, "timeLimit") <= 4200 && take[bool](body, "forceRestart"), "the time limit is too long")
	case "mobile: stopScreenRecording":
		return []byte(Video)
	default:
		require(a.simulated, "%s is for simulators, if it exists", route)
		a.simulatorCommand(route, body)
	}
	return nil
}

func (a *agent) simulatorCommand(script string, body fields) {
	switch script {
	case "mobile: clearApp":
		if bundleID := take[string](body, "bundleId"); !a.has(bundleID) {
			panic(unknownError("Error running 'get_app_container': No such file or directory"))
		}
		a.App.ClearState()
	case "mobile: clearKeychains":
		a.state.KeychainReset = true
	case "mobile: simctl":
		require(take[string](body, "command") == "privacy" && a.privacy(takeStrings(body, "args")), "unknown simctl command")
	case "mobile: pushFile":
		_, err := base64.StdEncoding.DecodeString(take[string](body, "payload"))
		require(err == nil, "the payload is not base64")
		a.state.Media = append(a.state.Media, take[string](body, "remotePath"))
	default:
		panic(violation("unknown command " + script))
	}
}
