package flags

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"maestro-tools/analysis/lazy"
	"maestro-tools/analysis/source"
)

// readText gives a file as users save it with plain line ends. The file may be a pipe.
func readText(path string) (string, error) {
	in, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer in.Close()
	content, err := io.ReadAll(io.LimitReader(in, source.MaxFileBytes+1))
	if err != nil {
		return "", err
	}
	file := source.NewFile(path, string(content))
	if problem := file.Unreadable(); problem != nil {
		return "", fmt.Errorf("%s: %s", path, problem.Message)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(file.Text[file.Start():]), nil
}

// at names the line of an offset. Errors show no more, since the line may hold a secret.
func at(path, text string, offset int) string {
	return fmt.Sprintf("%s:%d", path, 1+strings.Count(text[:offset], "\n"))
}

const quoted = `"(?:[^"\\\n]|\\.)*"|'[^'\n]*'`

var (
	argument   = lazy.Regexp(`#.*|(?:` + quoted + `|[^\s"'])+|["']`)
	quotedPart = lazy.Regexp(quoted)
	escapes    = strings.NewReplacer(`\n`, "\n", `\r`, "\r", `\t`, "\t", `\"`, `"`, `\\`, `\`)
)

func unquote(text string) string {
	if text[0] == '"' {
		return escapes.Replace(text[1 : len(text)-1])
	}
	return text[1 : len(text)-1]
}

// Expand replaces each `@FILE` by the words in that file, and lists those files. As in Maestro,
// `@@` stands for `@`, and a word that names no file stays, as the tag `@smoke` must.
// With an error it still gives the words that it could read.
func Expand(arguments []string) (words, files []string, err error) {
	var x expansion
	x.add(arguments, nil)
	return x.words, x.files, x.err
}

type expansion struct {
	words, files []string
	err          error // the first
}

func (x *expansion) add(arguments, open []string) {
	for _, word := range arguments {
		path, marked := strings.CutPrefix(word, "@")
		if marked && strings.HasPrefix(path, "@") {
			x.words = append(x.words, path)
			continue
		}
		if info, err := os.Stat(path); !marked || err != nil || info.IsDir() {
			x.words = append(x.words, word)
			continue
		}
		absolute, _ := filepath.Abs(path)
		if slices.Contains(open, absolute) {
			x.err = cmp.Or(x.err, fmt.Errorf("`%s` includes itself", word))
		}
		if x.err != nil && slices.Contains(x.files, path) {
			continue
		}
		inner, err := readArguments(path)
		x.files, x.err = append(x.files, path), cmp.Or(x.err, err)
		x.add(inner, append(open, absolute))
	}
}

// readArguments leaves a backslash outside quotes alone, for the paths of Windows.
func readArguments(path string) (words []string, err error) {
	text, err := readText(path)
	for _, span := range argument().FindAllStringIndex(text, -1) {
		word := text[span[0]:span[1]]
		if word == `"` || word == "'" {
			err = cmp.Or(err, fmt.Errorf("%s: a quote is never closed", at(path, text, span[0])))
		} else if word[0] != '#' {
			words = append(words, quotedPart().ReplaceAllStringFunc(word, unquote))
		}
	}
	return words, err
}

// setting is one entry of a dotenv file, or a line that holds none. A quoted value may span lines.
var setting = lazy.Regexp(`^[ \t]*(?:(?:export[ \t]+)?([\pL_][\pL\d_.-]*)[ \t]*=` +
	`(?:[ \t]*("(?:[^"\\]|\\(?s:.))*"|'[^']*')|[ \t]*([^\s"'#](?:[ \t]*[^\s#]|#)*)|(#\S*))?[ \t]*)?(?:#.*)?(?:\n|$)`)

// readEnv reads a dotenv file. Libraries for that fill in `$NAME`, which would spoil a password.
func readEnv(path string, into map[string]string) error {
	text, err := readText(path)
	for rest := text; rest != ""; {
		parts := setting().FindStringSubmatch(rest)
		if parts == nil {
			return fmt.Errorf("%s: this is not NAME=VALUE, or a quote is never closed", at(path, text, len(text)-len(rest)))
		}
		if name := parts[1]; parts[2] != "" {
			into[name] = unquote(parts[2])
		} else if name != "" {
			into[name] = parts[3] + parts[4]
		}
		rest = rest[len(parts[0]):]
	}
	return err
}
