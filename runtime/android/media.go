package android

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"maestro-tools/runtime/adb"
	"maestro-tools/runtime/device"
)

const (
	// recorderTimeout is how long screenrecord may take to start, and to finish its file.
	recorderTimeout = 10 * time.Second
	bitRate         = "1000000"
	// scanVolumeLevel is Android 11. Android 10 has scan_volume too, but wants
	// an extra that the `content` command cannot give.
	scanVolumeLevel = 30
)

var mediaFolders = map[string]string{".png": "Pictures", ".jpg": "Pictures", ".jpeg": "Pictures", ".gif": "Pictures", ".mp4": "Movies"}

// mediaPath is where a file belongs on the device.
func mediaPath(file string) (string, error) {
	folder, ok := mediaFolders[strings.ToLower(filepath.Ext(file))]
	if !ok {
		return "", device.Refused("%s is not a PNG, JPEG, GIF or MP4 file", file)
	}
	return "/sdcard/" + folder + "/" + filepath.Base(file), nil
}

func (p *phone) AddMedia(ctx context.Context, files []string) error {
	for _, file := range files {
		path, err := mediaPath(file)
		if err != nil {
			return err
		}
		if err := p.push(ctx, file, path); err != nil {
			return err
		}
		if p.level < scanVolumeLevel {
			address := url.URL{Scheme: "file", Path: path}
			if err := p.do(ctx, "am", "broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d", address.String()); err != nil {
				return err
			}
		}
	}
	if p.level < scanVolumeLevel {
		return nil
	}
	return p.do(ctx, "content", "call", "--uri", "content://media", "--method", "scan_volume", "--arg", "external_primary")
}

func (p *phone) push(ctx context.Context, file, path string) error {
	content, err := os.Open(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return p.within(ctx, transferTimeout, "copying "+filepath.Base(file), func(ctx context.Context) error {
		return p.adb.Push(ctx, content, path)
	})
}

// recording is one run of screenrecord.
type recording struct {
	shell
	process *adb.Process
	path    string // on the device
}

func (p *phone) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	r := &recording{shell: p.shell, path: "/data/local/tmp/maestro-run-" + rand.Text() + ".mp4"}
	command := []string{"screenrecord", "--bit-rate", bitRate}
	if p.level >= 34 {
		command = append(command, "--time-limit", "0") // older ones stop after three minutes
	}
	r.process = p.adb.Start(append(command, r.path)...)
	what := "the recording " + r.path
	p.changes.Remember(what, "rm", "-f", r.path)
	p.changes.Defer(r.process.Close)
	discard := func(ctx context.Context) error {
		r.process.Close()
		return p.changes.Restore(ctx, what)
	}
	started, err := poll(ctx, recorderTimeout, func() (bool, error) {
		if err := r.failure(ctx); err != nil {
			return false, err
		}
		_, err := p.read(ctx, "ls", r.path)
		if answered(err) {
			return false, nil
		}
		return true, err
	})
	if err == nil && !started {
		err = fmt.Errorf("the screen recorder did not start within %s", recorderTimeout)
	}
	if err != nil {
		return nil, cmp.Or(err, discard(ctx))
	}
	return func(ctx context.Context) error { return cmp.Or(r.save(ctx, file), discard(ctx)) }, nil
}

// failure says why the recorder gave up, if it has.
func (r *recording) failure(ctx context.Context) error {
	select {
	case <-r.process.Done():
	default:
		return nil
	}
	result, err := r.process.Wait()
	if err != nil {
		return cmp.Or(r.probe(ctx), err)
	}
	if result.ExitCode != 0 {
		return device.Refused("this device cannot record its screen: %s", gist(result.Output()))
	}
	return nil
}

func (r *recording) save(ctx context.Context, file string) error {
	// An interrupt makes it finish the file. None is left to find if its time ran out.
	var cut error
	if _, err := r.read(ctx, "pkill", "-2", "-f", "^screenrecord .*"+r.path); answered(err) {
		cut = device.Warning("the video ends early: before Android 14, the recorder stops after 3 minutes")
	} else if err != nil {
		return err
	}
	select {
	case <-r.process.Done():
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(recorderTimeout):
		return errors.New("the screen recorder did not stop")
	}
	if err := r.failure(ctx); err != nil {
		return err
	}
	video, err := os.Create(file)
	if err != nil {
		return err
	}
	err = r.within(ctx, transferTimeout, "fetching the recording", func(ctx context.Context) error {
		return r.adb.Pull(ctx, r.path, video)
	})
	err = cmp.Or(err, video.Close())
	if err != nil {
		os.Remove(file)
	}
	return cmp.Or(err, cut)
}
