package adb_test

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/devicetest/androidsim"
)

func client(t *testing.T) *adb.Client {
	c, err := adb.FromEnvironment()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantFail(t *testing.T, err error, text string) {
	t.Helper()
	if failure, ok := errors.AsType[*adb.FailError](err); !ok || !strings.Contains(failure.Message, text) {
		t.Errorf("got %v, want a refusal with %q", err, text)
	}
}

func TestThroughTheRealServer(t *testing.T) {
	server := androidsim.StartServer(t)
	phone, locked := server.Attach(t, androidsim.Options{}), server.Attach(t, androidsim.Options{Unauthorized: true})
	c, ctx := client(t), t.Context()
	d := c.Device(phone.Serial)

	t.Run("states", func(t *testing.T) {
		entries, err := c.Devices(ctx)
		if err != nil || len(entries) != 2 ||
			!slices.Contains(entries, adb.Entry{Serial: phone.Serial, State: adb.Ready, Model: androidsim.Model}) ||
			!slices.Contains(entries, adb.Entry{Serial: locked.Serial, State: adb.Unauthorized}) {
			t.Errorf("got %v, %v", entries, err)
		}
		if features, err := d.Features(ctx); !slices.Contains(features, "shell_v2") {
			t.Errorf("got %v, %v", features, err)
		}
		_, err = c.Device(locked.Serial).Shell(ctx, "true")
		wantFail(t, err, "unauthorized")
		_, err = c.Device("absent").Shell(ctx, "true")
		wantFail(t, err, "not found")
		_, err = d.Dial(ctx, 6790)
		wantFail(t, err, "closed")
	})
	t.Run("shell", func(t *testing.T) {
		const name = `it's "$HOME" * \`
		want := adb.Result{Stderr: "ls: " + name + ": No such file or directory\n", ExitCode: 1}
		if got, err := d.Shell(ctx, "ls", name); got != want {
			t.Errorf("got %+v, %v", got, err)
		}
		for _, word := range []string{"a\x00b", strings.Repeat("x", 1<<16)} {
			if _, err := d.Shell(ctx, "ls", word); !errors.Is(err, adb.ErrUnsendable) {
				t.Errorf("got %v", err)
			}
		}
	})
	t.Run("files", func(t *testing.T) {
		for _, size := range []int{0, 1, 64 << 10, 1<<20 + 3} {
			content := make([]byte, size)
			rand.NewChaCha8([32]byte{}).Read(content)
			var back bytes.Buffer
			const path = "/sdcard/a, ü.bin"
			if err := errors.Join(d.Push(ctx, bytes.NewReader(content), path), d.Pull(ctx, path, &back)); err != nil || !bytes.Equal(back.Bytes(), content) {
				t.Errorf("%d bytes came back as %d: %v", size, back.Len(), err)
			}
		}
		wantFail(t, d.Push(ctx, strings.NewReader("x"), "/system/x"), "Read-only")
		wantFail(t, d.Pull(ctx, "/sdcard/absent", new(bytes.Buffer)), "open failed")
	})
	t.Run("install", func(t *testing.T) {
		apk := append(androidsim.APK("org.example", "2"), make([]byte, 1<<20)...)
		if err := d.Install(ctx, bytes.NewReader(apk), int64(len(apk))); err != nil || phone.Version("org.example") != "2" {
			t.Errorf("got %v", err)
		}
		wantFail(t, d.Install(ctx, strings.NewReader("junk"), 4), "INSTALL_PARSE_FAILED_NOT_APK")
	})
	t.Run("cancel", func(t *testing.T) {
		ctx, cancel := context.WithCancel(ctx)
		phone.Before(func(string) { cancel() })
		if _, err := d.Shell(ctx, "screenrecord", "--bit-rate", "1", "/sdcard/v.mp4"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("pulled", func(t *testing.T) {
		phone.Before(func(string) { phone.Unplug() })
		if _, err := d.Start("true").Wait(); !errors.Is(err, adb.ErrCutOff) {
			t.Errorf("got %v", err)
		}
		server.Kill()
		if _, err := c.Devices(ctx); !errors.Is(err, adb.ErrNoServer) {
			t.Errorf("got %v", err)
		}
	})
}

// standIn puts a script named adb first on the PATH, and points at a port with no server.
func standIn(t *testing.T, script string) (dir, port string) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir, port = t.TempDir(), androidsim.FreePort(t)
	if err := os.WriteFile(filepath.Join(dir, "adb"), []byte("#!/bin/sh\ncd \"${0%/*}\"\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	t.Setenv("ADB_SERVER_SOCKET", "tcp:"+port)
	return dir, port
}

func TestEnsureServerStartsOneOnce(t *testing.T) {
	real, err := exec.LookPath("adb")
	if err != nil {
		t.Skip(err)
	}
	// The server keeps the output open, and is ready once it has written to descriptor 3.
	dir, port := standIn(t, `echo "$@" >>calls; mkfifo ready
ADB_MDNS=0 ADB_EMU=0 ADB_USB=0 HOME=$PWD TMPDIR=$PWD '`+real+`' -L tcp:$2 fork-server server --reply-fd 3 3>ready &
printf $! >pid; read -r ok <ready`)
	t.Cleanup(func() {
		text, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if pid, err := strconv.Atoi(string(text)); err == nil {
			process, _ := os.FindProcess(pid)
			process.Kill()
		}
	})
	if err := errors.Join(client(t).EnsureServer(t.Context()), client(t).EnsureServer(t.Context())); err != nil {
		t.Fatal(err)
	}
	if calls, _ := os.ReadFile(filepath.Join(dir, "calls")); string(calls) != "-P "+port+" start-server\n" {
		t.Errorf("adb was run with %q", calls)
	}
}

func TestProgramFailures(t *testing.T) {
	_, port := standIn(t, `[ "$3" = start-server ] && { echo "cannot bind" >&2; exit 1; }; echo "KO: $*"`)
	if err := client(t).EnsureServer(t.Context()); err == nil || !strings.Contains(err.Error(), "cannot bind") {
		t.Errorf("got %v", err)
	}
	wantFail(t, client(t).Device("emulator-5554").Console(t.Context(), "geo", "fix", "4", "52"), "-P "+port+" -s emulator-5554 emu geo fix 4 52")
}

func TestProgramIsFoundInTheSDK(t *testing.T) {
	dir, _ := standIn(t, "")
	sdk := t.TempDir()
	if err := os.Symlink(dir, filepath.Join(sdk, "platform-tools")); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", sdk)
	t.Setenv("ANDROID_HOME", sdk)
	if path, err := adb.Program(); path != filepath.Join(sdk, "platform-tools", "adb") {
		t.Errorf("got %q, %v", path, err)
	}
}
