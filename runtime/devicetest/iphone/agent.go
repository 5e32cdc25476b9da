package iphone

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	"maestro-tools/runtime/ios"
)

// agent is one run of WebDriverAgent. Its device's lock guards it.
type agent struct {
	*Device
	address string
	port    string // as it was told, which on a phone is not that of address
	server  *http.Server
	stopped chan struct{}
	session string
	found   map[string]bool // the ids of the elements that it has handed out
	// expected is the app that Appium started the session with, until the agent is told to stop it.
	expected, sessionApp string
}

// StartAgent runs the agent as a user would for --wda-url, and returns its address.
func (d *Device) StartAgent() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(d.t, err)
	return "http://" + d.startAgent(listener, nil).address
}

func (d *Device) startAgent(listener net.Listener, env map[string]string) *agent {
	d.mu.Lock()
	defer d.mu.Unlock()
	a := d.newAgent()
	a.address, a.port, a.server.Handler = listener.Addr().String(), env["USE_PORT"], a
	if env != nil {
		a.startStream(env["MJPEG_SERVER_PORT"])
	}
	go a.server.Serve(listener)
	return a
}

// startStream ignores USE_IP and goes on if its port is taken, as the real one
// does. A listener on loopback stands for one on every interface.
func (a *agent) startStream(port string) {
	if port == a.port && !a.quirks.SharedPorts {
		return
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+port)
	a.state.Streams = err == nil || port == a.port
	if err == nil {
		go func() {
			<-a.stopped
			listener.Close()
		}()
	}
}

func (a *agent) toolEnded() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.agent == a && !a.quirks.AgentOutlivesTool {
		a.stopAgent()
	}
}

func (d *Device) newAgent() *agent {
	d.stopAgent()
	d.agent = &agent{Device: d, server: new(http.Server), stopped: make(chan struct{})}
	d.state.AgentStarts++
	return d.agent
}

func (d *Device) stopAgent() {
	if a := d.agent; a != nil {
		d.agent, d.state.Sessions, d.state.Streams = nil, 0, false
		go a.server.Close() // it waits for Serve, which may not have begun
		close(a.stopped)
	}
}

// splitSession takes /session/ID off a path.
func splitSession(uri string) (session, path string) {
	rest, ok := strings.CutPrefix(uri, "/session/")
	if !ok {
		return "", uri
	}
	session, path, _ = strings.Cut(rest, "/")
	return session, "/" + path
}

func (a *agent) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	session, path := splitSession(r.URL.RequestURI())
	route := r.Method + " " + path
	a.mu.Lock()
	defer a.mu.Unlock()
	fault := NoFault
	if route != "GET /status" || a.session == "" { // the watch on Wi-Fi comes at times that no test chooses
		fault = a.admit(route)
	}
	if a.agent != a {
		panic(http.ErrAbortHandler)
	}
	if route == "GET /wda/shutdown" && session == "" {
		fmt.Fprint(w, "Shutting down")
		a.stopAgent()
		return
	}
	respond(a.t, w, r, func(body fields) (value any) {
		switch {
		case session == "" && route == "GET /status":
			value = a.status()
		case session == "" && route == "POST /session":
			value = a.startSession(take[fields](body, "capabilities"))
		case route == "GET /wda/device/info":
			value = fields{"isSimulator": a.simulated, "model": "iPhone", "userInterfaceStyle": a.appearance()}
		case session == "" && route == "POST /wda/device/appearance":
			a.setAppearance(take[string](body, "name"))
		case session == "":
			panic(violation("unknown route"))
		case session != a.session:
			panic(failure{404, "invalid session id", "Session does not exist"})
		default:
			value = a.command(route, body)
		}
		if fault == LoseReply {
			panic(http.ErrAbortHandler)
		}
		return value
	})
}

func (a *agent) status() fields {
	system := fields{"ip": nil}
	if a.simulated {
		system["simulatorVersion"] = "26.1"
	} else if a.quirks.WiFi {
		system["ip"] = "127.0.0.1"
	}
	return fields{"ready": true, "os": fields{"version": "26.1"}, "ios": system, "build": fields{"version": ios.Helper.Version}}
}

// startSession takes no capabilities from us, and whichever Appium sends.
func (a *agent) startSession(capabilities fields) fields {
	exhausted(take[fields](capabilities, "alwaysMatch"))
	id := a.newSession()
	if capabilities["firstMatch"] != nil {
		if as[fields](take[[]any](capabilities, "firstMatch")[0])["bundleId"] != nil {
			a.startWithApp()
		}
	}
	exhausted(capabilities)
	return fields{"sessionId": id, "capabilities": fields{"device": "iphone"}}
}

func (a *agent) startWithApp() {
	a.launch(nil)
	a.sessionApp, a.expected = a.App.ID(), a.App.ID()
}

// newSession ends any earlier one.
func (a *agent) newSession() string {
	a.session, a.found, a.state.Sessions = fmt.Sprint("S", serial.Add(1)), map[string]bool{}, 1
	a.state.Settings = fields{
		"waitForIdleTimeout": 10.0, "animationCoolOffTimeout": 2.0, "snapshotMaxDepth": 50.0, "respectSystemAlerts": false,
		"shouldUseCompactResponses": true, "elementResponseAttributes": "type,label",
		"maxTypingFrequency": 60.0, "defaultActiveApplication": "auto",
	}
	return a.session
}

// command serves the routes of a session.
func (a *agent) command(route string, body fields) any {
	switch route {
	case "DELETE /":
		a.session, a.state.Sessions = "", 0
	case "POST /appium/settings":
		for name, value := range take[fields](body, "settings") {
			require(fmt.Sprintf("%T", value) == fmt.Sprintf("%T", a.state.Settings[name]), "unknown setting %s = %#v", name, value)
			a.state.Settings[name] = value
		}
	case "GET /source?format=xml&excluded_attributes=visible,accessible":
		return a.source("")
	case "GET /source?format=xml&scope=AppiumAUT&excluded_attributes=visible%2Caccessible":
		return a.source("AppiumAUT")
	case "GET /screenshot":
		return a.App.Screenshot(2)
	case "GET /window/rect":
		return frame(screenBounds)
	case "POST /elements":
		require(take[string](body, "using") == "predicate string", "unknown strategy")
		return a.find(take[string](body, "value"))
	case "GET /element/active":
		return a.active()
	case "POST /actions":
		a.perform(take[[]any](body, "actions"))
	case "POST /wda/keys":
		a.typeKeys(strings.Join(takeStrings(body, "value"), ""))
	default:
		if rest, ok := strings.CutPrefix(route, "POST /wda/element/"); ok && strings.HasSuffix(rest, "/tap") {
			a.tapElement(strings.TrimSuffix(rest, "/tap"), take[float64](body, "x"), take[float64](body, "y"))
			return nil
		}
		return a.deviceCommand(route, body)
	}
	return nil
}

var orientations = []string{"PORTRAIT", "LANDSCAPE", "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT", "UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN"}

func (a *agent) deviceCommand(route string, body fields) any {
	switch route {
	case "POST /wda/apps/launch": // it keeps quiet about an app that starts and ends at once
		bundleID, arguments := take[string](body, "bundleId"), takeStrings(body, "arguments")
		if !a.has(bundleID) {
			panic(failure{400, "invalid argument", fmt.Sprintf("Application info provider (FBSApplicationLibrary) returned nil for %q", bundleID)})
		}
		a.launch(arguments)
		a.expected = a.sessionApp
	case "POST /wda/apps/terminate":
		bundleID := take[string](body, "bundleId")
		if bundleID == a.expected {
			a.expected = ""
		}
		running := a.runs(bundleID)
		if running {
			a.App.Stop()
		}
		return running
	case "POST /wda/apps/state":
		return a.appState(take[string](body, "bundleId"))
	case "POST /url":
		if link := take[string](body, "url"); !a.open(link) {
			panic(unknownError("Failed to open URL %s: The operation couldn’t be completed. (LSApplicationWorkspaceErrorDomain error 115.)", link))
		}
	case "POST /wda/pressButton":
		name := take[string](body, "name")
		require(name == "home" || !a.simulated && (name == "volumeUp" || name == "volumeDown"), "no button %s", name)
		a.state.Buttons = append(a.state.Buttons, name)
		if name == "home" {
			a.App.Home()
		}
	case "POST /wda/lock":
		a.state.Buttons = append(a.state.Buttons, "lock")
	case "POST /wda/simulatedLocation":
		a.state.Location = fmt.Sprint(take[float64](body, "latitude"), ",", take[float64](body, "longitude"))
	case "DELETE /wda/simulatedLocation":
		a.state.Location = ""
	case "GET /orientation": // it tells only two apart
		return orientations[[]int{0, 1, 1, 0}[slices.Index(orientations, a.state.Orientation)]]
	case "POST /orientation":
		wanted := take[string](body, "orientation")
		require(slices.Contains(orientations, wanted), "no orientation %s", wanted)
		a.state.Orientation = wanted
		// It checks the app after its own wait for animations, and iPhone apps do not turn upside down.
		if a.state.Settings["animationCoolOffTimeout"] == 0.0 || wanted == orientations[3] {
			panic(unknownError("Unable To Rotate Device"))
		}
	default:
		panic(violation("unknown route"))
	}
	return nil
}
