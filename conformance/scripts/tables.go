package scripts

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"io"
	"os"

	"maestro-tools/analysis/js/library"
	"maestro-tools/conformance/maestro"
	"maestro-tools/engine/script/intl"
)

// WriteTables saves what the ICU in Maestro's engine knows of our locales, for engine/script/intl.
func WriteTables(path string) error {
	names, questions := []string{"zones"}, []map[string]any{{}}
	for _, locale := range library.Locales() {
		names, questions = append(names, locale), append(questions, map[string]any{"locale": locale, "skeletons": intl.Skeletons()})
	}
	tables, err := maestro.Ask[json.RawMessage]("locales", questions)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestCompression) })
	for i, table := range tables {
		file, err := archive.Create(names[i] + ".json")
		if err == nil {
			_, err = file.Write(table)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, packed.Bytes(), 0o644)
}
