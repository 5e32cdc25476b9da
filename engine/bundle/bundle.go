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
)

// Library finds the flows that events name.
type Library interface {
	Flow(path string) (*flow.Flow, error)
}

// Bundle is the folder of one attempt at a flow.
type Bundle struct {
	Folder string

	library Library
	secrets *secret.Set
	events  []event.Event
}

// Open claims a folder under parent. A shard counts from 1, and 0 is none.
func Open(parent string, f *flow.Flow, shard int, library Library, secrets *secret.Set) *Bundle {
	suffix := ""
	if shard > 0 {
		suffix = fmt.Sprint("-shard-", shard)
	}
	return &Bundle{Folder: Claim(parent, f.Name(), suffix), library: library, secrets: secrets}
}

// Observe takes the flow's events before they are masked. It writes the files at
// the flow's end, when all of its secrets are known.
func (b *Bundle) Observe(e event.Event) error {
	e.Time = time.Now()
	b.events = append(b.events, e)
	if e.Kind != event.FlowEnd {
		return nil
	}
	for i, e := range b.events {
		b.events[i] = mask.Event(b.secrets, e)
	}
	return errors.Join(b.writeLog(), b.writeCommands())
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
	return os.WriteFile(filepath.Join(b.Folder, "commands.json"), content, 0o644)
}
