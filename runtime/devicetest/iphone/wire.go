package iphone

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"testing"
)

type fields = map[string]any

// failure is a WebDriver error. Handlers panic with it.
type failure struct {
	status        int
	code, message string
}

// violation is a request that the driver should never send. Handlers panic with it.
type violation string

func unknownError(format string, args ...any) failure {
	return failure{500, "unknown error", fmt.Sprintf(format, args...)}
}

func require(ok bool, format string, args ...any) {
	if !ok {
		panic(violation(fmt.Sprintf(format, args...)))
	}
}

// as requires a JSON value of one type.
func as[T any](value any) T {
	typed, ok := value.(T)
	require(ok, "%#v is no %T", value, typed)
	return typed
}

// take removes a required field, so that exhausted can find the unknown ones.
func take[T any](body fields, name string) T {
	value, ok := body[name]
	require(ok, "the field %s is missing", name)
	delete(body, name)
	return as[T](value)
}

func takeStrings(body fields, name string) (list []string) {
	for _, item := range take[[]any](body, name) {
		list = append(list, as[string](item))
	}
	return list
}

func exhausted(body fields) {
	require(len(body) == 0, "unknown fields %q", slices.Sorted(maps.Keys(body)))
}

// respond answers with what handle returns or panics with. It must use up the body.
func respond(t testing.TB, w http.ResponseWriter, r *http.Request, handle func(body fields) any) {
	status, value := http.StatusOK, any(nil)
	defer func() {
		switch p := recover().(type) {
		case nil:
		case violation:
			t.Errorf("the simulated server refuses %s %s: %s", r.Method, r.URL, p)
			status, value = 400, fields{"error": "invalid argument", "message": p}
		case failure:
			status, value = p.status, fields{"error": p.code, "message": p.message, "traceback": ""}
		default:
			panic(p)
		}
		w.Header().Set("Content-Type", "application/json;charset=UTF-8")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(fields{"value": value})
	}()
	data, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	var body fields
	if r.Method == http.MethodPost && len(data) > 0 {
		require(json.Unmarshal(data, &body) == nil && body != nil, "the body %q is no JSON object", data)
	}
	value = handle(body)
	exhausted(body)
}
