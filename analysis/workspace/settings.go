package workspace

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/spelling"
)

// SettingsName is the file that both programs read and Maestro never sees.
const SettingsName = "maestro-run.toml"

// InvalidSettings is the code of a fault in a settings file.
const InvalidSettings source.Code = "invalid-settings"

// Settings is a maestro-run.toml, or the defaults where there is none.
type Settings struct {
	// File is nil for the defaults.
	File        *source.File       `toml:"-"`
	Diagnostics source.Diagnostics `toml:"-"`

	// Expressions is never empty, and takes in the workspace's override.
	Expressions flow.Mode `toml:"expressions"`
	// Variables is nil unless the file lists the names given from outside.
	Variables []string          `toml:"variables"`
	Env       map[string]string `toml:"env"`
	Secrets   []string          `toml:"secrets"`
	// Serve is absolute, or empty.
	Serve string `toml:"serve"`
	// Browser is a program's name, an absolute path, or empty.
	Browser string `toml:"browser"`
	// ExposeHelper accepts that the network can reach the helper on a phone.
	ExposeHelper bool               `toml:"exposeHelper"`
	Rules        map[string]string  `toml:"rules"`
	Profiles     map[string]Profile `toml:"profiles"`
	// Source is as it is written; see SourceFolders.
	Source any `toml:"source"`

	sourceFolders []string
	places        []Place
	spans         map[string]source.Span
}

// Profile is a named set of defaults for a run.
type Profile struct {
	Platform string            `toml:"platform"`
	Device   string            `toml:"device"`
	Env      map[string]string `toml:"env"`
}

var settingNames = []string{"expressions", "variables", "env", "secrets", "serve", "browser", "exposeHelper", "source", "rules", "profiles", "platform", "device"}

// Settings returns the nearest settings at or above a file. A subflow or script
// that has none takes those of a flow that includes it.
func (w *Workspace) Settings(path string) *Settings {
	own := w.SettingsIn(filepath.Dir(path))
	if own.File == nil {
		for _, caller := range w.Above(path) {
			if theirs := w.SettingsIn(filepath.Dir(caller.File.Path)); theirs.File != nil {
				return theirs
			}
		}
	}
	return own
}

// SettingsIn returns the nearest settings at or above a folder.
func (w *Workspace) SettingsIn(folder string) *Settings {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.settingsIn(folder)
}

func (w *Workspace) settingsIn(folder string) *Settings {
	s := w.settings[folder]
	if s != nil {
		return s
	}
	path := filepath.Join(folder, SettingsName)
	switch e := w.entry(path); {
	case e.err == nil:
		s = parseSettings(e.file)
	case errors.Is(e.err, fs.ErrPermission) && regular(path) == nil:
		s = &Settings{File: source.NewFile(path, "")}
		s.Diagnostics.Add(source.Error, InvalidSettings, s.File.Span(0, 0), "the file cannot be read: %v", e.err)
	case filepath.Dir(folder) != folder:
		w.settings[folder] = w.settingsIn(filepath.Dir(folder))
		return w.settings[folder]
	default:
		s = &Settings{}
	}
	s.Expressions = cmp.Or(w.mode, s.Expressions, flow.LookupMode)
	w.settings[folder] = s
	return s
}

// maxSettingsBytes bounds the TOML library, which is quadratic in the number of keys.
const maxSettingsBytes = 128 << 10

func parseSettings(file *source.File) *Settings {
	s := &Settings{File: file}
	if fault := file.Unreadable(); fault != nil {
		s.Diagnostics = source.Diagnostics{fault}
		return s
	}
	if len(file.Text) > maxSettingsBytes {
		s.Diagnostics.Add(source.Error, source.LimitExceeded, file.Span(0, 0), "the settings are larger than the limit of %d KiB", maxSettingsBytes>>10)
		return s
	}
	s.locate()
	err := toml.NewDecoder(strings.NewReader(file.Text[file.Start():])).DisallowUnknownFields().Decode(s)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, fault := range unknown.Errors {
			key := fault.Key()[len(fault.Key())-1]
			span := s.Key(fault.Key()...)
			report := s.Diagnostics.Add(source.Warning, flow.IgnoredKey, span, "the unknown setting `%s` is ignored", source.Short(key))
			if meant, ok := spelling.Guess(key, settingNames); ok && meant != key && span.Text() == key {
				report.Suggest(span, meant)
			} else if slices.Contains(settingNames, key) {
				report.Message = "`" + key + "` is ignored here; a setting belongs to the nearest line in `[ ]` above it, if there is one"
			}
		}
	} else if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line := s.lineOf(fault)
		s.invalid(line, "%s%s", explainTOML(fault), unseenCause(file.Text[line.Start:min(line.End+2, len(file.Text))]))
	} else if err != nil {
		s.invalid(file.Line(0), "%s", explainTOML(err))
	}
	s.validate()
	return s
}

// explainTOML leaves Go's types out of the library's message.
func explainTOML(err error) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	switch {
	case !strings.Contains(message, "cannot decode TOML") && !strings.Contains(message, "cannot store"):
		return "this is not valid TOML: " + message
	case strings.Contains(message, "type []string"):
		return `this setting takes a list of quoted names, such as ["USER"]`
	case strings.Contains(message, "type bool"):
		return "this setting takes true or false, without quotes"
	case strings.Contains(message, "type map[") || strings.HasSuffix(message, "Profile"):
		return "this setting takes a table"
	}
	return "this setting takes text in quotes"
}

func (s *Settings) lineOf(fault *toml.DecodeError) source.Span {
	line, column := fault.Position()
	start := s.File.Offset(source.Position{Line: line - 1, Column: column - 1}, source.Bytes)
	return s.File.Span(start, len(s.File.Text)).FirstLine()
}

func (s *Settings) invalid(span source.Span, format string, args ...any) {
	s.Diagnostics.Add(source.Error, InvalidSettings, span, format, args...)
}

func (s *Settings) validate() {
	oneOf := func(path []string, value string, allowed ...string) bool {
		if value == "" || slices.Contains(allowed, value) {
			return true
		}
		s.invalid(s.Value(path...), "`%s` takes one of \"%s\"", source.Short(path[len(path)-1]), strings.Join(allowed, `", "`))
		return false
	}
	if !oneOf([]string{"expressions"}, string(s.Expressions), string(flow.LookupMode), string(flow.JavaScriptMode)) {
		s.Expressions = ""
	}
	for _, code := range slices.Sorted(maps.Keys(s.Rules)) {
		if slices.Contains(settingNames, code) {
			s.invalid(s.Key("rules", code), "`%s` is in the `[rules]` table; move it above the first line in `[ ]`", code)
			delete(s.Rules, code)
		} else if !oneOf([]string{"rules", code}, s.Rules[code], "off", string(source.Hint), string(source.Warning), string(source.Error)) {
			delete(s.Rules, code)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Profiles)) {
		oneOf([]string{"profiles", name, "platform"}, s.Profiles[name].Platform, "android", "ios", "web")
	}
	s.readSource()
	folder := filepath.Dir(s.File.Path)
	if s.Serve != "" && !filepath.IsAbs(s.Serve) {
		s.Serve = filepath.Join(folder, s.Serve)
	}
	if strings.ContainsAny(s.Browser, `/\`) && !filepath.IsAbs(s.Browser) {
		s.Browser = filepath.Join(folder, s.Browser)
	}
}

// unseenCause names a character that breaks a line of TOML, and is hard to see.
func unseenCause(line string) string {
	switch {
	case strings.Contains(strings.ReplaceAll(line, "\r\n", "\n"), "\r"):
		return "; the line ends in CR alone, so save the file with LF or CRLF"
	case strings.Contains(line, "\u00a0"):
		return "; the line holds a no-break space"
	case strings.ContainsAny(line, "“”‘’"):
		return "; the line holds curly quotes"
	}
	return ""
}
