package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// CompileGlob translates a config's `flows` glob, which has Java's syntax, for
// paths with slashes from the config's folder. `**` crosses folders wherever it
// stands, so `**/*` needs at least one.
func CompileGlob(glob string) (*regexp.Regexp, error) {
	var out strings.Builder
	inGroup := false
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case strings.HasPrefix(glob[i:], "**"):
			out.WriteString(".*")
			i++
		case c == '*':
			out.WriteString("[^/]*")
		case c == '?':
			out.WriteString("[^/]")
		case c == '[':
			class, _, closed := strings.Cut(glob[i+1:], "]")
			if !closed {
				return nil, errors.New("a `[` is never closed")
			}
			i += len(class) + 1
			class = regexp.QuoteMeta(class)
			if strings.HasPrefix(class, "!") {
				class = "^" + class[1:] + "/"
			}
			out.WriteString("[" + class + "]")
		case c == '{' && inGroup:
			return nil, errors.New("`{ }` groups cannot nest")
		case c == '{':
			out.WriteString("(?:")
			inGroup = true
		case c == ',' && inGroup:
			out.WriteString("|")
		case c == '}' && inGroup:
			out.WriteString(")")
			inGroup = false
		default:
			if c == '\\' {
				i++
				if i == len(glob) {
					return nil, errors.New("it ends in a backslash")
				}
			}
			out.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	if inGroup {
		return nil, errors.New("a `{` is never closed")
	}
	compiled, err := regexp.Compile("(?s)^" + out.String() + "$")
	if err != nil {
		return nil, errors.New("a `[ ]` class is not valid")
	}
	return compiled, nil
}

// Candidates returns the files under a folder that its config's globs choose
// from, with slashes and from that folder. As in Maestro, `.gitignore` hides none.
func Candidates(folder string) (found, unreadableFolders []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(path string, e fs.DirEntry, err error) error {
		switch extension := filepath.Ext(path); {
		case err != nil:
			unreadableFolders = append(unreadableFolders, path)
		case e.IsDir() && (e.Name() == ".git" || e.Name() == "node_modules"):
			return fs.SkipDir
		case !e.IsDir() && (extension == ".yaml" || extension == ".yml") && !isConfigName(path):
			found = append(found, path)
		}
		return nil
	})
	return found, unreadableFolders
}
