package main_test

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"testing"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/devicetest/contract"
	"maestro-tools/runtime/web"
)

// passPortableFlows runs the flows that every platform must pass.
func passPortableFlows(t *testing.T, app, link string, arguments ...string) *deviceRun {
	t.Helper()
	folder, _ := filepath.Abs(filepath.Join("testdata", "portable"))
	flows, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	r := newDeviceRun(t, append(arguments, "-e", "APP="+app, "-e", "LINK="+link, folder)...).wantStatus(0)
	ends := r.events(event.FlowEnd)
	if len(ends) == 0 || len(ends) != len(flows) || slices.ContainsFunc(ends, func(e event.Event) bool { return e.Status != event.Passed }) {
		t.Errorf("want %d passed flows:\n%s", len(flows), &r.console)
	}
	return r
}

func TestPortableFlowsOnChromium(t *testing.T) {
	if infos, _ := web.New(web.Options{}).List(t.Context()); len(infos) == 0 || infos[0].Problem != "" {
		t.Skip("there is no browser")
	}
	t.Parallel()
	twin := httptest.NewServer(http.HandlerFunc(contract.Twin))
	defer twin.Close()
	passPortableFlows(t, twin.URL+"/", twin.URL+"/#", "--platform", "web", "--headless")
}
