package engine

import (
	"context"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
)

// recording is a video in the making.
type recording struct {
	path  string
	began time.Time
	stop  func(context.Context) error
}

func (r *run) startRecording(a *flow.StartRecordingArgs) error {
	name, err := r.artifactName("startRecording", a.Path, ".mp4")
	if err != nil {
		return err
	}
	if r.recording != nil {
		if err := r.stopRecording(nil); err != nil {
			return err
		}
	}
	path, ok := r.artifactPath(name)
	if !ok {
		return nil
	}
	stop, err := r.screen.Record(r.ctx, path)
	if err == nil {
		r.recording = &recording{path, time.Now(), stop}
	}
	return err
}

func (r *run) stopRecording(*flow.NoArgs) error {
	if r.recording == nil {
		return device.NoEffect("nothing is being recorded")
	}
	// A phone's recorder leaves a broken file if it is stopped at once.
	if err := device.Sleep(r.ctx, shortestRecording-time.Since(r.recording.began)); err != nil {
		return err
	}
	return r.finishRecording(r.ctx)
}

func (r *run) finishRecording(ctx context.Context) error {
	video := r.recording
	r.recording = nil
	err := video.stop(ctx)
	if is[*device.WarningError](err) { // the video is not whole, but it is there
		r.vars.log(event.Warning, err.Error())
		err = nil
	}
	if err == nil {
		r.attach(event.Recording, video.path)
	}
	return err
}

// endRecording saves a video that the flow did not stop, as when it failed.
func (r *run) endRecording() {
	if r.recording == nil {
		return
	}
	err := r.stopRecording(nil)
	if r.recording != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.ctx), cleanUpTimeout)
		defer cancel()
		err = r.finishRecording(ctx)
	}
	if err != nil {
		r.vars.log(event.Warning, "the recording could not be saved: "+err.Error())
	}
}
