package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"maestro-tools/runtime/device"
	"maestro-tools/runtime/process"
	"maestro-tools/runtime/web/devtools"
	"maestro-tools/runtime/web/inpage"
)

const framesPerSecond = 25

// Record feeds ffmpeg the latest picture of the tab in front at a steady rate.
// The browser sends one only when something has changed.
func (b *browser) Record(ctx context.Context, file string) (func(context.Context) error, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, device.Refused("recording a browser takes ffmpeg; install it and put it on the PATH")
	}
	file, err = filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	if err := b.startPictures(ctx); err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	ffmpeg := exec.Command(program, "-loglevel", "error", "-y",
		"-f", "image2pipe", "-c:v", "mjpeg", "-framerate", strconv.Itoa(framesPerSecond), "-i", "-",
		"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-preset", "ultrafast", "-f", "mp4", file)
	ffmpeg.Stderr = &complaint
	pictures, err := ffmpeg.StdinPipe()
	var encoder *process.Process
	if err == nil {
		encoder, err = process.Start(ffmpeg, process.Options{})
	}
	if err != nil {
		return nil, errors.Join(err, b.stopPictures(ctx))
	}
	stop, done := make(chan struct{}), make(chan error, 1)
	go func() {
		b.feed(pictures, stop)
		pictures.Close()
		done <- errors.Join(encoder.Wait(), encoder.Stop())
	}()
	finish := sync.OnceFunc(func() { close(stop) })
	return func(ctx context.Context) error {
		// The film is whole even if the page is not.
		b.stopPictures(ctx)
		b.takePicture(ctx)
		finish()
		return within(ctx, loadLimit, fmt.Errorf("ffmpeg did not finish within %v", loadLimit), func(ctx context.Context) error {
			select {
			case err := <-done:
				if done <- err; err != nil {
					return fmt.Errorf("ffmpeg failed: %w: %s", err, bytes.TrimSpace(complaint.Bytes()))
				}
				return nil
			case <-ctx.Done():
				encoder.Stop()
				return context.Cause(ctx)
			}
		})
	}, nil
}

// feed makes up for late frames, so that the film keeps real time.
func (b *browser) feed(film io.Writer, stop <-chan struct{}) {
	const interval = time.Second / framesPerSecond
	began, written := time.Now(), 0
	for last := false; !last; {
		select {
		case <-stop:
			last = true
		case <-b.conn.Done():
			last = true
		case <-time.After(interval):
		}
		picture := locked(b, func() []byte { return b.picture })
		for due := max(written, int(time.Since(began)/interval)); written <= due; written++ {
			if _, err := film.Write(picture); err != nil {
				return
			}
		}
	}
}

// takePicture gives the film its first or last frame, which the stream may miss.
func (b *browser) takePicture(ctx context.Context) error {
	return b.read(ctx, func(ctx context.Context, t *tab, _ inpage.World) error {
		shot, err := devtools.Call(ctx, t.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg"})
		if err == nil {
			b.update(func() { b.picture = shot.Data })
		}
		return err
	})
}

func (b *browser) startPictures(ctx context.Context) error {
	if err := b.takePicture(ctx); err != nil {
		return err
	}
	start := sending(page.StartScreencast, page.StartScreencastParams{Format: "jpeg"})
	return b.set(ctx, "recording", setting{apply: func(s *devtools.Session) func(context.Context) error {
		on(b, s, page.ScreencastFrame, func(e page.EventScreencastFrame) {
			if front := b.newest(); front != nil && front.session == s {
				b.picture = e.Data
			}
			devtools.Send(s, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID})
		})
		return start.apply(s)
	}})
}

func (b *browser) stopPictures(ctx context.Context) error {
	stop := sending(page.StopScreencast, cdp.Empty{})
	return b.set(ctx, "recording", setting{apply: func(s *devtools.Session) func(context.Context) error {
		devtools.On(s, page.ScreencastFrame, func(page.EventScreencastFrame) {}) // one may still be on its way
		return stop.apply(s)
	}})
}
