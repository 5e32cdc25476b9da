package mask

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"maestro-tools/analysis/secret"
)

func TestALogIsMaskedWhileItIsWritten(t *testing.T) {
	for name, c := range map[string]struct {
		secrets                        []string
		written, overwritten, finished string
	}{
		"in two fields": {[]string{"correct horse"},
			`{"title":"a correct horse","message":"<correct horse> b","line":4}`,
			`{"title":"a *************","message":"<*************> b","line":4}`,
			`{"title":"a ***","message":"<***> b","line":4}`},
		"one after another": {[]string{"second", "first"},
			`{"message":"first, second and *** third"}`,
			`{"message":"*****, ****** and *** third"}`,
			`{"message":"***, *** and *** third"}`},
		"shorter than a mask": {[]string{"42", "abc"},
			`{"message":"inputText: 42 and abc"}`,
			`{"message":"inputText: ** and ***"}`,
			`{"message":"inputText: *** and ***"}`},
		"escaped": {[]string{`Zoë"\`},
			`{"message":"\"Zoë\"\\\""}`,
			`{"message":"\"********\""}`,
			`{"message":"\"***\""}`},
	} {
		t.Run(name, func(t *testing.T) {
			path, secrets := filepath.Join(t.TempDir(), "log"), secret.NewSet()
			writer, _ := os.Create(path)
			follower, _ := os.Open(path)
			defer follower.Close()
			os.Symlink(path, path+".link")
			log := NewLog(path+".link", secrets, JSON)
			expect := func(err error, want string) {
				t.Helper()
				if got, _ := os.ReadFile(path); string(got) != want || err != nil {
					t.Errorf("%v: got\n%swant\n%s", err, got, want)
				}
			}

			// The second line was on its way as the secrets became known, and arrives in two parts.
			half := len(c.written) - 3
			writer.WriteString(c.written + "\n" + c.written[:half])
			for _, text := range c.secrets {
				secrets.Add(text)
				log.Overwrite()
			}
			expect(nil, c.overwritten+"\n"+c.written[:half])
			writer.WriteString(c.written[half:] + "\n")
			expect(log.Overwrite(), c.overwritten+"\n"+c.overwritten+"\n")

			writer.Close()
			expect(log.Finish(), c.finished+"\n"+c.finished+"\n")
			if got, _ := io.ReadAll(follower); string(got) != c.overwritten+"\n"+c.overwritten+"\n" {
				t.Errorf("a reader that lags got\n%s", got)
			}
		})
	}
}
