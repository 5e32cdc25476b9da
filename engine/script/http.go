package script

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"
)

func (m *machine) http() *goja.Object {
	object := m.vm.NewObject()
	for _, name := range []string{"get", "post", "put", "delete", "request"} {
		must(object.Set(name, func(call goja.FunctionCall) goja.Value {
			method, options := strings.ToUpper(name), call.Argument(1)
			if name == "request" {
				method = cmp.Or(m.text(options, "method"), "GET")
			}
			r, err := m.request(method, call.Argument(0).String(), options)
			var answer *reply
			if err == nil {
				answer, err = r.send(m.ctx)
			}
			if err != nil {
				m.throw("Error", fmt.Errorf("http.%s: %w", name, err))
			}
			return m.reply(answer)
		}))
	}
	return object
}

// text is empty unless the member is a string.
func (m *machine) text(object goja.Value, name string) string {
	if value := m.member(object, name); value != nil && goja.IsString(value) {
		return value.String()
	}
	return ""
}

func isAbsent(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

// fieldText is the value of a header or a form's field. Java has only one word for nothing.
func fieldText(value goja.Value) string {
	if isAbsent(value) {
		return "null"
	}
	return value.String()
}

func (m *machine) request(method, address string, options goja.Value) (r request, err error) {
	if _, isObject := options.(*goja.Object); !isObject && !isAbsent(options) {
		return r, errors.New("the second argument is an object, such as `{body: text}`")
	}
	r = request{method: method, header: http.Header{}}
	r.address, err = resolve(nil, address)
	if err != nil {
		return r, err
	}
	if headers, ok := m.member(options, "headers").(*goja.Object); ok {
		for _, name := range headers.Keys() {
			value := fieldText(headers.Get(name))
			if strings.ContainsFunc(value, func(c rune) bool { return c > '~' || c < ' ' && c != '\t' }) {
				return r, fmt.Errorf("the header %q holds a character that is not printable ASCII", name)
			}
			r.header.Add(name, value)
		}
	}
	if r.header.Get("User-Agent") == "" {
		r.header.Set("User-Agent", userAgent)
	}
	return r, m.addBody(&r, options)
}

func (m *machine) addBody(r *request, options goja.Value) (err error) {
	body := m.member(options, "body")
	form, hasForm := m.member(options, "multipartForm").(*goja.Object)
	switch hasBody := hasForm || !isAbsent(body); {
	case hasBody && (r.method == "GET" || r.method == "HEAD"):
		return fmt.Errorf("a %s cannot have a body", r.method)
	case !hasBody && slices.Contains([]string{"POST", "PUT", "PATCH"}, r.method):
		return fmt.Errorf("a %s needs a body; for an empty one pass `{body: \"\"}`", r.method)
	case hasForm && len(form.Keys()) == 0:
		return errors.New("`multipartForm` has no fields")
	case hasForm:
		var contentType string
		r.body, contentType, err = m.multipart(form)
		r.header.Set("Content-Type", contentType)
	case hasBody && !goja.IsString(body):
		return errors.New("`body` must be text; pass `JSON.stringify(value)`")
	case hasBody:
		r.body = []byte(body.String())
	}
	return err
}

func (m *machine) reply(answer *reply) *goja.Object {
	object, headers := m.vm.NewObject(), m.vm.NewObject()
	for _, name := range slices.Sorted(maps.Keys(answer.header)) {
		must(headers.Set(strings.ToLower(name), strings.Join(answer.header[name], ",")))
	}
	must(object.Set("ok", answer.status/100 == 2))
	must(object.Set("status", answer.status))
	must(object.Set("body", answer.body))
	must(object.Set("headers", headers))
	return object
}

func (m *machine) multipart(form *goja.Object) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, name := range form.Keys() {
		value := form.Get(name)
		if path := m.text(value, "filePath"); path != "" {
			err = m.attach(writer, name, path, m.text(value, "mediaType"))
		} else {
			err = writer.WriteField(name, fieldText(value))
		}
		if err != nil {
			return nil, "", err
		}
	}
	err = writer.Close()
	return buffer.Bytes(), writer.FormDataContentType(), err
}

// attach looks for a relative path beside the script, then in the working directory.
func (m *machine) attach(writer *multipart.Writer, name, path, mediaType string) error {
	if beside := filepath.Join(m.dir, path); !filepath.IsAbs(path) && isFile(beside) {
		path = beside
	} else if !isFile(path) {
		return fmt.Errorf("there is no file %q to upload", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	header := textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition(name, filepath.Base(path))}}
	if mediaType != "" && !strings.ContainsAny(mediaType, "\r\n") {
		header.Set("Content-Type", mediaType)
	}
	part, err := writer.CreatePart(header)
	if err == nil {
		_, err = part.Write(content)
	}
	return err
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
