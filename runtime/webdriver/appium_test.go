package webdriver_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/webdriver"
)

type object = map[string]any

// startAppium opens a session whose commands and probes fail with the given
// "CODE: MESSAGE", or succeed if that is empty. It returns what was asked for.
func startAppium(t *testing.T, command, probe string, capabilities ...object) (*webdriver.Appium, object) {
	var request struct{ Capabilities struct{ AlwaysMatch object } }
	fail := func(failure string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			code, message, failed := strings.Cut(failure, ": ")
			if failed {
				w.WriteHeader(http.StatusInternalServerError)
			}
			json.NewEncoder(w).Encode(object{"value": object{"error": code, "message": message}})
		}
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		json.NewDecoder(r.Body).Decode(&request)
		fmt.Fprint(w, `{"value": {"sessionId": "1"}}`)
	})
	routes.Handle("/session/1/execute/sync", fail(command))
	routes.Handle("/session/1/window/rect", fail(probe))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	client, err := webdriver.New(server.URL, webdriver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	session, err := client.StartAppium(t.Context(), webdriver.XCUITest, capabilities...)
	if err != nil {
		t.Fatal(err)
	}
	return session, request.Capabilities.AlwaysMatch
}

func TestDefaultsGiveWayToTheUsersCapabilitiesInAnySpelling(t *testing.T) {
	grouped := object{"automationName": "Flutter", "appium:newCommandTimeout": 5.0}
	_, asked := startAppium(t, "", "", object{"appium:options": grouped, "appium:a": "user"}, object{"appium:a": "driver", "appium:b": "driver"})
	if want := (object{"platformName": "iOS", "appium:options": grouped, "appium:a": "user", "appium:b": "driver"}); !reflect.DeepEqual(asked, want) {
		t.Errorf("asked for %v", asked)
	}
}

func TestOnlyAKnownMessageIsARefusal(t *testing.T) {
	const unproxied = "unknown error: Could not proxy command to the remote server"
	for _, c := range []struct{ command, probe, kind, text string }{
		{"unknown error: the app is not installed", "", "refused", "cannot launch: the app is not installed"},
		{"unknown error: Lost connection to testmanagerd", "", "fault", "cannot launch: Lost connection"},
		{"unknown error: Lost connection to testmanagerd", "stale element reference: gone", "fault", "cannot launch"},
		{unproxied, "", "fault", "not sent again"},
		{unproxied, unproxied, "lost", "has stopped"},
		{"unknown error: the app is not installed", unproxied, "lost", "lost the iOS session at"},
		{"invalid session id: over", "invalid session id: over", "lost", "another tool"},
	} {
		session, _ := startAppium(t, c.command, c.probe)
		err := webdriver.Refusal(session.Mobile(t.Context(), "launchApp", nil, nil), "launch", regexp.MustCompile("not installed"))
		kind := "fault"
		if errors.As(err, new(*device.RefusedError)) {
			kind = "refused"
		} else if errors.As(err, new(*device.LostError)) {
			kind = "lost"
		}
		if err == nil || kind != c.kind || !strings.Contains(err.Error(), c.text) {
			t.Errorf("%+v: got %s: %v", c, kind, err)
		}
	}
}
