package script

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"os"
	"path/filepath"
	"strings"

	"github.com/dop251/goja"
)

const maxReplyBytes = 32 << 20

// client keeps no connection open, so a context needs no closing.
var client = &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true}}

func (m *machine) http() *goja.Object {
	object := m.vm.NewObject()
	for _, name := range []string{"get", "post", "put", "delete", "request"} {
		must(object.Set(name, func(call goja.FunctionCall) goja.Value {
			method, options := name, call.Argument(1)
			if name == "request" {
				method = cmp.Or(m.text(options, "method"), "get")
			}
			reply, err := m.send(strings.ToUpper(method), call.Argument(0).String(), options)
			if err != nil {
				m.throw(fmt.Errorf("http.%s: %w", name, err))
			}
			return reply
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

func (m *machine) send(method, url string, options goja.Value) (*goja.Object, error) {
	body, contentType := []byte(m.text(options, "body")), ""
	if form, ok := m.member(options, "multipartForm").(*goja.Object); ok {
		var err error
		if body, contentType, err = m.multipart(form); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(m.ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	// Scripts rely on Maestro's client to encode what a query cannot hold.
	request.URL.RawQuery = encodeQuery(request.URL.RawQuery)
	if headers, ok := m.member(options, "headers").(*goja.Object); ok {
		for _, name := range headers.Keys() {
			request.Header.Add(name, headers.Get(name).String())
		}
		request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	}
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return m.reply(response)
}

func encodeQuery(query string) string {
	var b strings.Builder
	for _, c := range []byte(query) {
		if c <= ' ' || c > '~' || strings.IndexByte(`"'<>`, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func (m *machine) reply(response *http.Response) (*goja.Object, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return nil, err
	} else if len(body) > maxReplyBytes {
		return nil, fmt.Errorf("the reply is larger than the limit of %d MiB", maxReplyBytes>>20)
	}
	reply, headers := m.vm.NewObject(), m.vm.NewObject()
	for name, values := range response.Header {
		must(headers.Set(strings.ToLower(name), strings.Join(values, ",")))
	}
	must(reply.Set("ok", response.StatusCode/100 == 2))
	must(reply.Set("status", response.StatusCode))
	must(reply.Set("body", string(bytes.TrimPrefix(body, []byte("\ufeff")))))
	must(reply.Set("headers", headers))
	return reply, nil
}

func (m *machine) multipart(form *goja.Object) (body []byte, contentType string, err error) {
	var buffer bytes.Buffer
	writer := multipart.NewWriter(&buffer)
	for _, name := range form.Keys() {
		value := form.Get(name)
		if path := m.text(value, "filePath"); path != "" {
			err = m.attach(writer, name, path, m.text(value, "mediaType"))
		} else {
			err = writer.WriteField(name, value.String())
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
