package main

import (
	"strings"
	"testing"

	"maestro-tools/analysis/git/gittest"
)

func TestStaleSelectors(t *testing.T) {
	t.Setenv("MAESTRO_RUN_CACHE", t.TempDir())
	r := gittest.New(t, t.TempDir())
	t.Chdir(r.Folder)
	r.Commit("Add the screen", "-- App.tsx --\n<A testID=\"pay\">Old</A>\n-- flows/a.yaml --\n"+flowHeader+"- tapOn: {id: pay}\n- tapOn: Old\n")
	reworded := r.Commit("Reword", "-- App.tsx --\n<A testID=\"pay\"/>\n")
	r.Write("-- App.tsx --\n<A testID=\"buy\"/>\n")
	const id = "flows/a.yaml:3:15: warning: the app no longer has the id `pay`: an uncommitted edit changed it to `buy`"
	text := "the app no longer has the text `Old`: commit " + reworded + ` ("Reword") removed it from App.tsx`

	for _, c := range []struct {
		settings, args string
		status         int
		says, never    string
	}{
		{args: "check flows", says: id},
		{args: "check flows/a.yaml", says: text},
		{args: "check --fix", says: id},
		{args: "check --since HEAD", says: id, never: text},
		{args: "check --since HEAD~1", says: text},
		{args: "check --since nowhere", status: exitUsage, says: "--since: the repository has no commit `nowhere`"},
		{args: "check --since=", status: exitUsage, says: "is empty"},
		{settings: "[rules]\nstale-selector = 'error'", args: "check --since HEAD", status: exitErrors, says: "error: the app no longer"},
		{settings: "source = false", args: "check", never: "no longer"},
		{settings: "source = ['../nowhere']", args: "check", says: "`source` names `../nowhere`, which is not a folder", never: "no longer"},
		{settings: "source = 1", args: "check", status: exitErrors, says: "`source` takes a list of quoted folders"},
	} {
		r.Write("-- flows/maestro-run.toml --\n" + c.settings + "\n")
		status, output := execute(strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(output, c.says) || c.never != "" && strings.Contains(output, c.never) {
			t.Errorf("%s with %q gave status %d:\n%s", c.args, c.settings, status, output)
		}
	}

	r.Write("-- flows/maestro-run.toml --\n")
	t.Setenv("PATH", "")
	if status, output := execute("check"); status != 0 || !strings.Contains(output, "stale selectors may be missed: git: ") {
		t.Errorf("without git, status %d:\n%s", status, output)
	}
}

func TestSinceNeedsARepository(t *testing.T) {
	enter(t, map[string]string{"a.yaml": flowHeader + "- back\n"})
	if status, output := execute("check", "--since", "main"); status != exitUsage || !strings.Contains(output, "a.yaml is not in a git repository") {
		t.Errorf("status %d:\n%s", status, output)
	}
}
