package androidsim

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"reflect"
	"strconv"
	"strings"
)

const maxRequestBody = 64 << 10

type object = map[string]any

// session is the helper's one session.
type session struct {
	id       string
	settings object
}

// failure is a WebDriver error, as a route's value.
type failure struct {
	status  int
	Code    string `json:"error"`
	Message string `json:"message"`
	Trace   string `json:"stacktrace"`
}

func failed(status int, code, message string) failure {
	return failure{status: status, Code: code, Message: message}
}

var noSession = failed(http.StatusNotFound, "invalid session id", "A session is either terminated or not started")

func newSession() *session {
	return &session{rand.Text(), object{
		"waitForIdleTimeout": 10000.0, "waitForSelectorTimeout": 10000.0, "actionAcknowledgmentTimeout": 3000.0,
		"enableMultiWindows": false, "snapshotMaxDepth": 70.0, "alwaysTraversableViewClasses": "", "shutdownOnPowerDisconnect": true,
		"normalizeTagNames": false, "allowInvisibleElements": false, "simpleBoundsCalculation": false,
	}}
}

// route serves one request, with the phone locked.
type route func(p *Phone, body []byte) any

// takes makes a route that accepts exactly the fields of T.
func takes[T any](serve func(*Phone, T) any) route {
	return func(p *Phone, body []byte) any {
		var value T
		if err := decode(body, &value); err != nil {
			return p.invalid("the body %.200s: %v", body, err)
		}
		return serve(p, value)
	}
}

func decode(body []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(value)
}

// invalid fails the test and the request.
func (p *Phone) invalid(format string, args ...any) failure {
	p.reject(format, args...)
	return failed(http.StatusBadRequest, "invalid argument", "not simulated")
}

// sessionRoutes lie below /session/ID.
var sessionRoutes = map[string]route{
	"POST /appium/settings": takes(func(p *Phone, body struct{ Settings object }) any {
		for name, value := range body.Settings {
			if reflect.TypeOf(p.session.settings[name]) != reflect.TypeOf(value) {
				return p.invalid("the setting %s=%v", name, value)
			}
			p.session.settings[name] = value
		}
		return nil
	}),
	"GET /source": func(p *Phone, _ []byte) any {
		if p.session.settings["waitForIdleTimeout"] != 0.0 {
			return p.invalid("a capture that first waits for the app to be idle")
		}
		return p.source()
	},
	"GET /screenshot": func(p *Phone, _ []byte) any { return p.App.Screenshot(1) },
	"GET /appium/device/info": func(p *Phone, _ []byte) any {
		if p.options.NoDeviceInfo {
			return failed(http.StatusInternalServerError, "unknown error", "java.lang.SecurityException: Need android.permission.BLUETOOTH_CONNECT")
		}
		size := p.display().Max
		return object{"apiVersion": strconv.Itoa(p.options.APILevel), "realDisplaySize": fmt.Sprint(size.X, "x", size.Y), "model": Model}
	},
	"GET /window/current/size": func(p *Phone, _ []byte) any {
		return object{"width": p.display().Dx(), "height": p.display().Dy() - navigationBar}
	},
	"POST /actions":                     takes((*Phone).perform),
	"POST /appium/device/press_keycode": takes((*Phone).pressKey),
	"POST /appium/device/set_clipboard": takes((*Phone).setClipboard),
	"GET /element/active":               (*Phone).activeElement,
	"POST /element/focused/value":       takes((*Phone).sendKeys),
}

type newSessionBody struct {
	Capabilities struct {
		AlwaysMatch object
		FirstMatch  []object
	}
}

// serveHelper answers one request on a stream, as the driver opens one for each.
func (p *Phone) serveHelper(conn net.Conn) {
	request, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	body, _ := io.ReadAll(request.Body)
	id, name := splitRoute(request)
	if !p.arrive(name) || !p.HelperRunning() {
		return
	}
	status, reply := encode(p.answer(id, name, body))
	if !p.dropped(name) {
		fmt.Fprintf(conn, "HTTP/1.1 %d %s\r\nContent-Type: application/json\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s", status, http.StatusText(status), len(reply), reply)
	}
}

// splitRoute returns a request's session, if any, and its method and path below that.
func splitRoute(request *http.Request) (id, name string) {
	path := request.URL.Path
	if rest, ok := strings.CutPrefix(path, "/session/"); ok {
		id, rest, _ = strings.Cut(rest, "/")
		path = "/" + rest
	}
	return id, request.Method + " " + path
}

func encode(value any) (status int, body []byte) {
	status = http.StatusOK
	if failed, ok := value.(failure); ok {
		status = failed.status
	}
	body, _ = json.Marshal(object{"value": value})
	return status, body
}

func (p *Phone) dropped(name string) (drop bool) {
	p.locked(func() {
		drop = p.dropReply == name
		if drop {
			p.dropReply = ""
		}
	})
	return drop
}

func (p *Phone) answer(id, name string, body []byte) any {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.logf("appium", "%s %s", name, body)
	switch {
	case len(body) > maxRequestBody:
		return p.invalid("a body of %d bytes", len(body))
	case id == "" && name == "GET /status":
		return object{"ready": true, "build": object{"version": p.packages[helperPackage], "versionCode": 1}}
	case id == "" && name == "POST /session" && p.options.Automated:
		return failure{
			http.StatusInternalServerError, "unknown error", "Cannot invoke method getUiAutomation on object UiDevice with parameters []",
			"Caused by: java.lang.IllegalStateException: UiAutomationService android.accessibilityservice.IAccessibilityServiceClient$Stub$Proxy@f18df39already registered!",
		}
	case id == "" && name == "POST /session":
		return takes(func(p *Phone, _ newSessionBody) any {
			p.session = newSession()
			return object{"sessionId": p.session.id}
		})(p, body)
	case p.underAppium && appiumRoutes[name] != nil:
		return appiumRoutes[name](p, body)
	case id == "" || sessionRoutes[name] == nil:
		return p.invalid("the route %s", name)
	case p.session == nil || p.session.id != id:
		return noSession
	}
	return sessionRoutes[name](p, body)
}
