package bundle

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/engine/event"
	"maestro-tools/engine/mask"
	"maestro-tools/engine/trace"
)

const commandsName = "commands.json"

// Library finds the flows that events name.
type Library interface {
	Flow(path string) (*flow.Flow, error)
}

// Bundle is the folder of one attempt at a flow.
type Bundle struct {
	Folder string

	library   Library
	secrets   *secret.Set
	first     int // version of the secrets before any file was written
	version   int // of the secrets that every file is known to hide
	events    []event.Event
	artifacts []event.Artifact
}

// Open claims a folder under parent. A shard counts from 1, and 0 is none.
func Open(parent string, f *flow.Flow, shard int, library Library, secrets *secret.Set) *Bundle {
	suffix := ""
	if shard > 0 {
		suffix = fmt.Sprint("-shard-", shard)
	}
	version := secrets.Version()
	return &Bundle{Folder: Claim(parent, f.Name(), suffix), library: library, secrets: secrets, first: version, version: version}
}

// Observe takes the flow's events before they are masked. It writes the files at
// the flow's end, when all of its secrets are known.
func (b *Bundle) Observe(e event.Event) error {
	e.Time = time.Now()
	e.Untyped = nil
	b.events, b.artifacts = append(b.events, e), append(b.artifacts, e.Artifacts...)
	if len(e.Artifacts) > 0 {
		b.version = b.first // a secret may have become known while they were written
	}
	if e.Kind != event.FlowEnd {
		_ = b.MaskAgain() // the run's last pass reports a fault that lasts
		return nil
	}
	for i, e := range b.events {
		b.events[i] = mask.Event(b.secrets, e)
	}
	err := errors.Join(b.writeLog(), b.writeCommands())
	b.events = nil
	return err
}

// MaskAgain masks the files for what a later step or flow has shown to be a secret.
// Until the flow ends, only Observe may call it.
func (b *Bundle) MaskAgain() error {
	version := b.secrets.Version()
	if version == b.version {
		return nil
	}
	inJSON := func(text string) string { return mask.JSON(b.secrets, text) }
	inLog := func(text string) string { return MaskLog(b.secrets, text) }
	err := errors.Join(mask.File(filepath.Join(b.Folder, "logs", LogName), inLog), mask.File(filepath.Join(b.Folder, commandsName), inJSON))
	for _, artifact := range b.artifacts {
		switch artifact.Kind {
		case event.Hierarchy, event.Screens:
			err = errors.Join(err, mask.File(artifact.Path, inJSON))
		case event.DeviceLog:
			err = errors.Join(err, mask.File(artifact.Path, b.secrets.MaskLog))
		case event.Trace:
			err = errors.Join(err, mask.File(artifact.Path, func(page string) string { return trace.WithData(page, inJSON) }))
		}
	}
	if err == nil {
		b.version = version
	}
	return err
}

func (b *Bundle) writeLog() error {
	file, err := OpenLog(filepath.Join(b.Folder, "logs"))
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(file)
	log := Logger(buffer)
	for _, e := range b.events {
		log(e)
	}
	return errors.Join(buffer.Flush(), file.Close())
}

func (b *Bundle) writeCommands() error {
	content, err := json.MarshalIndent(b.commands(), "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(b.Folder, commandsName), content, 0o644)
}
