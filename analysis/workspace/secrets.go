package workspace

import (
	"os"
	"strings"

	"maestro-tools/analysis/secret"
)

// AddSecrets adds to a set the secrets that are known of some files before they
// run: those of their settings, of the shell, and those that the flows spell out.
func (w *Workspace) AddSecrets(secrets *secret.Set, paths ...string) {
	seen := map[*Settings]bool{}
	var all []*Settings
	for _, path := range paths {
		if settings := w.Settings(path); !seen[settings] {
			seen[settings], all = true, append(all, settings)
			secrets.Declare(settings.Secrets...)
		}
	}
	for _, settings := range all {
		for _, given := range settings.Given() {
			secrets.AddNamed(given.Name, given.Value)
		}
	}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "MAESTRO_") {
			secrets.AddNamed(name, value)
		}
	}
	for _, path := range paths {
		if w.NamedKind(path) != FlowFile {
			continue
		}
		if f, err := w.Flow(path); err == nil {
			secrets.AddAuthored(f)
		}
	}
}

// Secrets returns a new set, with the secrets of some files.
func (w *Workspace) Secrets(paths ...string) *secret.Set {
	secrets := secret.NewSet()
	w.AddSecrets(secrets, paths...)
	return secrets
}
