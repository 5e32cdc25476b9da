package script

import (
	"bytes"
	"fmt"
	"mime"
	"mime/multipart"
	"net/textproto"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

func (m *machine) multipart(form *goja.Object) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, name := range form.Keys() {
		header, content, err := m.part(name, form.Get(name))
		if err != nil {
			return nil, "", err
		}
		header.Set("Content-Length", strconv.Itoa(len(content)))
		part, err := writer.CreatePart(header)
		must(err)
		_, err = part.Write(content)
		must(err)
	}
	must(writer.Close())
	return buffer.Bytes(), writer.FormDataContentType(), nil
}

// part is a text, or the file that `{filePath, mediaType}` names.
func (m *machine) part(name string, value goja.Value) (textproto.MIMEHeader, []byte, error) {
	escape := strings.NewReplacer(`"`, "%22", "\r", "%0D", "\n", "%0A").Replace
	disposition := `form-data; name="` + escape(name) + `"`
	filePath := option(value, "filePath")
	if filePath == nil {
		text, err := fieldText(name, value)
		return textproto.MIMEHeader{"Content-Disposition": {disposition}}, []byte(text), err
	}
	path := filePath.String()
	header := textproto.MIMEHeader{"Content-Disposition": {disposition + `; filename="` + escape(filepath.Base(path)) + `"`}}
	mediaType := optionText(value, "mediaType", "")
	if kind, _, err := mime.ParseMediaType(mediaType); err == nil && strings.Contains(kind, "/") && !strings.ContainsAny(mediaType, "\r\n") {
		header.Set("Content-Type", mediaType)
	}
	content, err := m.upload(path)
	return header, content, err
}

// upload looks for a relative path beside the script, then in the working directory.
func (m *machine) upload(path string) ([]byte, error) {
	if beside := filepath.Join(m.dir, path); !filepath.IsAbs(path) && isFile(beside) {
		path = beside
	} else if !isFile(path) {
		return nil, fmt.Errorf("there is no file %q to upload", path)
	}
	return os.ReadFile(path)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
