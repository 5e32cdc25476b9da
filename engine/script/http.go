package script

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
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
				method = optionText(options, "method", "GET")
			}
			if len(call.Arguments) > 2 {
				m.throw("TypeError", fmt.Errorf("http.%s takes an address and one object, such as `{headers, body}`", name))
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

// option is a member of options, inherited or not, or else nil.
func option(options goja.Value, name string) goja.Value {
	if object, ok := options.(*goja.Object); ok {
		return object.Get(name)
	}
	return nil
}

// optionText is the fallback unless the option is a string.
func optionText(options goja.Value, name, fallback string) string {
	if value := option(options, name); value != nil && goja.IsString(value) {
		return value.String()
	}
	return fallback
}

func isAbsent(value goja.Value) bool {
	return value == nil || goja.IsUndefined(value) || goja.IsNull(value)
}

// fieldText is the value of a header or a form's field. Java has only one word for nothing.
func fieldText(name string, value goja.Value) (string, error) {
	if _, isObject := value.(*goja.Object); isObject {
		return "", fmt.Errorf("the value of %q must be text; pass `JSON.stringify(value)`, or a date's `toISOString()`", name)
	} else if isAbsent(value) {
		return "null", nil
	}
	return value.String(), nil
}

// fields is the option `headers` or `multipartForm`, or nil if it is not an object.
func (m *machine) fields(options goja.Value, name string) (*goja.Object, error) {
	object, ok := option(options, name).(*goja.Object)
	if ok && (object.ClassName() != "Object" || object.GetSymbol(goja.SymIterator) != nil) {
		return nil, fmt.Errorf("`%s` must be a plain object, such as `{name: value}`", name)
	}
	return object, nil
}

func (m *machine) request(method, address string, options goja.Value) (r request, err error) {
	if _, isObject := options.(*goja.Object); !isObject && !isAbsent(options) {
		return r, errors.New("the second argument is an object, such as `{body: text}`")
	} else if method == "" {
		return r, errors.New("`method` is empty")
	}
	r = request{method: method, header: http.Header{}, spelling: map[string]string{}}
	r.address, err = resolve(nil, address)
	if err == nil {
		err = m.addHeaders(&r, options)
	}
	if err == nil {
		err = m.addBody(&r, options)
	}
	if r.header["User-Agent"] == nil {
		r.header.Set("User-Agent", userAgent)
	}
	return r, err
}

func (m *machine) addHeaders(r *request, options goja.Value) error {
	headers, err := m.fields(options, "headers")
	if headers == nil {
		return err
	}
	for _, name := range headers.Keys() {
		value, err := fieldText(name, headers.Get(name))
		if err != nil {
			return err
		} else if strings.ContainsFunc(value, func(c rune) bool { return c > '~' || c < ' ' && c != '\t' }) {
			return fmt.Errorf("the header %q holds a character that is not printable ASCII", name)
		}
		r.header.Add(name, value)
		r.spelling[http.CanonicalHeaderKey(name)] = name
	}
	return nil
}

func (m *machine) addBody(r *request, options goja.Value) error {
	body := option(options, "body")
	form, err := m.fields(options, "multipartForm")
	hasForm := form != nil
	switch hasBody := hasForm || !isAbsent(body); {
	case err != nil:
		return err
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
		delete(r.spelling, "Content-Type")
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
