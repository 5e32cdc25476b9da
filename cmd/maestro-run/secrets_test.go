package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"maestro-tools/cmd/maestro-run/internal/flags"
	"maestro-tools/engine/runner"
	"maestro-tools/engine/session"
)

// refusal is all that a run writes when it cannot start.
func refusal(t *testing.T, commandLine string) string {
	t.Helper()
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	given, err := flags.Parse(strings.Fields("--platform web --browser none --events - --format junit " + commandLine))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	status := newRunner().Test(t.Context(), given.Request, runner.Caller{Out: &out, Err: &out})
	report, _ := os.ReadFile("report.xml")
	out.Write(report)
	if status != session.ExitFailed || strings.Contains(out.String(), "canary") {
		t.Errorf("status %d:\n%s", status, &out)
	}
	return out.String()
}

func TestAnErrorShowsNoSecretOfItsLine(t *testing.T) {
	const header, steps = "-- a.yaml --\nurl: a\n", "-- a.yaml --\nurl: a\n---\n"
	for archive, want := range map[string]string{
		header + "env: {PASSWORD: canary}}\n---\n- back":                              "{PASSWORD: ***}}",
		header + "env:\n  PASSWORD: \"canary\n---\n- back":                            `PASSWORD: "***`,
		header + "env:\n  PASSWORD: *canary\n---\n- back":                             "PASSWORD: ***",
		header + "env:\n  PASSWORD: @a,b}canary: x\n---\n- back":                      "PASSWORD: ***",
		steps + "- runFlw: {env: {TOKEN: canary, USER: ann}}":                         "{TOKEN: ***, USER: ann}",
		steps + "- runFlw: {env: {TOKEN: '${A}', SECRET: canary}}":                    "SECRET: ***",
		steps + "- runScript: a.js\n-- a.js --\noutput.token = 'canary' +;":           "output.token = '***' +;",
		steps + "- runScript: a.js\n-- a.js --\noutput.token = reply.body +;":         "output.token = reply.body +;",
		steps + "- back\n-- maestro-run.toml --\nenv = { TOKEN = \"canary\", A = 1 }": `TOKEN = "***", A = 1`,
		steps + "- back\n-- maestro-run.toml --\nenv = { TOKEN = canary }":            "TOKEN = *** }",
		header + "env: {CARD: canary}}\n-- maestro-run.toml --\nsecrets = ['CARD']":   "CARD: ***",
	} {
		inFolder(t, archive)
		if said := refusal(t, "a.yaml"); !strings.Contains(said, want) {
			t.Errorf("%q is not in:\n%s", want, said)
		}
	}
}

func TestSecretsFromOutsideAreKnownWhenARunCannotStart(t *testing.T) {
	inFolder(t, "-- a.yaml --\nproperties: {a: canary-1 canary-2}\nFLOW")
	t.Setenv("MAESTRO_TOKEN", "canary-2")
	refusal(t, "--profile none -e PASSWORD=canary-1 a.yaml")
}

func TestAGridsCredentialsAreNeverPrinted(t *testing.T) {
	grid := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, _ := io.ReadAll(r.Body)
		_, password, _ := r.BasicAuth()
		w.WriteHeader(http.StatusForbidden)
		_ = json.NewEncoder(w).Encode(map[string]any{"value": map[string]string{"error": "no", "message": "denied " + password + r.URL.Path + string(asked)}})
	}))
	defer grid.Close()
	inFolder(t, "-- a.yaml --\nFLOW\n-- c.json --\n"+`{"cloud:options": {"accessKey": "canary-2"}}`)
	address := strings.Replace(grid.URL, "//", "//ann:canary-1@", 1) + "/v0/canary0123456789abcdef0123456789/wd/hub"
	if said := refusal(t, "a.yaml --capabilities c.json --webdriver-url "+address); !strings.Contains(said, "/v0/***/wd/hub gave no browser: denied") {
		t.Error(said)
	}
}

func TestPlanningShowsNoSecret(t *testing.T) {
	inFolder(t, "-- a.yaml --\nFLOW\n-- b.yaml --\ntags: [draft]\nFLOW\n- runFlow: {env: {PASSWORD: *canary}}")
	for commandLine, want := range map[string]string{
		"--exclude-tags draft .":           "Maestro would refuse the run",
		"-e USER=ann PASSWORD=canary .":    "`PASSWORD=***` does not exist",
		"--timeout PASSWORD=canary a.yaml": "not `PASSWORD=***`",
	} {
		if said, _ := list(t, commandLine); strings.Contains(said, "canary") || !strings.Contains(said, want) {
			t.Errorf("%s gives: %s", commandLine, said)
		}
	}
	refusal(t, "--exclude-tags draft .")
}
