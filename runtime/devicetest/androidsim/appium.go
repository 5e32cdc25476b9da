package androidsim

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// AppiumVersion is what the simulated Appium server reports.
const AppiumVersion = "3.1.0"

// Appium is a simulated Appium server with the UiAutomator2 driver. Each session gets a new phone.
type Appium struct {
	URL string

	t        testing.TB
	options  Options
	mu       sync.Mutex
	phones   []*Phone
	sessions map[string]*remote
}

// remote is one session.
type remote struct {
	*Phone
	logRead   int
	recording bool
}

// StartAppium serves until the end of t.
func StartAppium(t testing.TB, options Options) *Appium {
	needs(t, "sh")
	a := &Appium{t: t, options: options, sessions: map[string]*remote{}}
	server := httptest.NewServer(http.HandlerFunc(a.serve))
	t.Cleanup(server.Close)
	a.URL = server.URL
	return a
}

// Phones returns the phone of each session so far, and how many sessions are still open.
func (a *Appium) Phones() (phones []*Phone, open int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append(phones, a.phones...), len(a.sessions)
}

func (a *Appium) serve(w http.ResponseWriter, request *http.Request) {
	body, _ := io.ReadAll(request.Body)
	id, name := splitRoute(request)
	a.mu.Lock()
	r := a.sessions[id]
	if name == "DELETE /" {
		delete(a.sessions, id)
	}
	a.mu.Unlock()
	var value any
	switch {
	case id == "" && name == "GET /status":
		value = object{"ready": true, "build": object{"version": AppiumVersion}}
	case id == "" && name == "POST /session":
		value = takes(a.open)(newPhone(a.t, a.options), body)
	case r == nil:
		value = noSession
	case name == "DELETE /":
	case !r.arrive(name):
		value = serverError("Could not proxy command to the remote server. Original error: socket hang up")
	default:
		if value = r.drive(id, name, body); r.dropped(name) {
			panic(http.ErrAbortHandler)
		}
	}
	status, reply := encode(value)
	w.WriteHeader(status)
	w.Write(reply)
}

func serverError(message string) failure {
	return failure{http.StatusInternalServerError, "unknown error", "An unknown server-side error occurred while processing the command. Original error: " + message}
}

func (a *Appium) open(p *Phone, body newSessionBody) any {
	asked, granted := body.Capabilities.AlwaysMatch, object{"deviceModel": Model}
	for name, value := range asked {
		if name != "platformName" && !strings.Contains(name, ":") {
			return failure{http.StatusBadRequest, "invalid argument", "All non-standard capabilities should have a vendor prefix. The following capabilities did not have one: " + name}
		}
		granted[strings.TrimPrefix(name, "appium:")] = value
	}
	if asked["platformName"] != "Android" || asked["appium:automationName"] != "UiAutomator2" {
		return p.invalid("the capabilities %v", asked)
	}
	p.session = newSession()
	a.mu.Lock()
	defer a.mu.Unlock()
	a.phones, a.sessions[p.session.id] = append(a.phones, p), &remote{Phone: p}
	return object{"sessionId": p.session.id, "capabilities": granted}
}

// drive serves the routes of the driver itself and proxies the others to the helper.
func (r *remote) drive(id, name string, body []byte) any {
	var request struct {
		Script, Type string
		Args         []json.RawMessage
		X, Y, Z      int
		Options      struct {
			TimeLimit    int
			BitRate      string
			ForceRestart bool
		}
	}
	own := map[string]func() any{
		"POST /execute/sync": func() any { return r.execute(id, request.Script, request.Args) },
		"POST /se/log":       func() any { return r.newLog(request.Type) },
		"GET /window/rect":   func() any { return object{"x": 0, "y": 0} },
		"GET /rotation": func() any {
			turns, _ := strconv.Atoi(r.Settings()["user_rotation"])
			return object{"x": 0, "y": 0, "z": 90 * turns}
		},
		"POST /rotation": func() any {
			r.exec("settings", "put", "system", "accelerometer_rotation", "0")
			return r.adb("settings", "put", "system", "user_rotation", strconv.FormatFloat(float64(request.Z)/90, 'f', -1, 64))
		},
		"POST /appium/start_recording_screen": func() any {
			if r.recording = request.Options.TimeLimit >= 1 && request.Options.TimeLimit <= 1800; !r.recording {
				return r.invalid("the time limit %d", request.Options.TimeLimit)
			}
			return ""
		},
		"POST /appium/stop_recording_screen": func() any {
			if !r.recording {
				return ""
			}
			return []byte(Video)
		},
	}[name]
	switch {
	case own == nil && strings.Contains(name, " /appium/device/"):
		return r.invalid("%s, which Appium 3 has retired", name)
	case own == nil:
		return r.answer(id, name, body)
	case len(body) > 0 && decode(body, &request) != nil:
		return r.invalid("the body %s of %s", body, name)
	}
	return own()
}

func (r *remote) newLog(kind string) any {
	if kind != "logcat" {
		return r.invalid("the log type %q", kind)
	}
	entries := []object{}
	r.locked(func() {
		for ; r.logRead < len(r.log); r.logRead++ {
			entries = append(entries, object{"timestamp": now * 1000, "level": "ALL", "message": r.log[r.logRead].text})
		}
	})
	return entries
}
