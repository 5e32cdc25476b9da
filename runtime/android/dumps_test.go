package android

import (
	"maps"
	"slices"
	"testing"
)

func TestParsePermissionsTakesTheFirstOfEachSection(t *testing.T) {
	requested, fixed, granted := parsePermissions(`Packages:
  Package [a.b] (1):
    declared permissions:
      a.b.OWN: prot=signature, INSTALLED
    requested permissions:
      p.NET
      p.STORAGE: restricted=true
      p.CAMERA
    install permissions:
      p.NET: granted=true
    User 0: installed=true
      runtime permissions:
        p.CAMERA: granted=false, flags=[ USER_SET ]
        p.STORAGE: granted=true
      disabledComponents:
        a.b.Receiver
    User 10: installed=true
      runtime permissions:
        p.CAMERA: granted=true

Hidden system packages:
  Package [a.b] (2):
    requested permissions:
      p.OLD
`)
	if !slices.Equal(requested, []string{"p.NET", "p.STORAGE", "p.CAMERA"}) || !maps.Equal(fixed, map[string]bool{"p.NET": true}) ||
		!maps.Equal(granted, map[string]bool{"p.CAMERA": false, "p.STORAGE": true}) {
		t.Errorf("got %v, %v, %v", requested, fixed, granted)
	}
}

func TestFindCrash(t *testing.T) {
	const log = `01-02 03:04:05.000  7  7 E AndroidRuntime: Process: a.java, PID: 7
01-02 03:04:05.000  7  7 E AndroidRuntime: java.lang.Error: boom
01-02 03:04:06.000  9  9 F DEBUG   : pid: 8, tid: 8, name: main  >>> a.native <<<
01-02 03:04:06.000  9  9 F DEBUG   : uid: 10123
01-02 03:04:06.000  9  9 F DEBUG   : signal 11 (SIGSEGV), code 1
01-02 03:04:07.000 10 10 E AndroidRuntime: Process: a.java:sync, PID: 10
01-02 03:04:07.000 10 10 E AndroidRuntime: java.lang.Error: in a service`
	for app, want := range map[string]string{"a.java": "java.lang.Error: boom", "a.native": "signal 11 (SIGSEGV), code 1", "a": ""} {
		if got := (crash{}).after(log, app).cause; got != want {
			t.Errorf("%s: got %q", app, got)
		}
	}
}
