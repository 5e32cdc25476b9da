package webdriver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Code is a W3C error code.
type Code string

const (
	InvalidSession      Code = "invalid session id"
	InvalidArgument     Code = "invalid argument"
	InvalidElementState Code = "invalid element state"
	NoSuchElement       Code = "no such element"
	StaleElement        Code = "stale element reference"
	UnknownCommand      Code = "unknown command"
	UnknownError        Code = "unknown error"
)

// Error is a failure that the server reported. Code is empty if the reply was
// not WebDriver's, as from a proxy.
type Error struct {
	Status  int    `json:"-"`
	Code    Code   `json:"error"`
	Message string `json:"message"`
	// Trace may hold a cause that Message leaves out. It is not masked, so it is not for printing.
	Trace string `json:"stacktrace"`
}

func (e *Error) Error() string {
	return cmp.Or(e.Message, string(e.Code), fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status)))
}

// Is reports whether err is an Error with that code.
func Is(err error, code Code) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

// Reported reports whether err is an Error, so that the server is known to have answered.
func Reported(err error) bool {
	_, ok := errors.AsType[*Error](err)
	return ok
}

// NoReplyError says that no whole reply came. The command may or may not have run.
type NoReplyError struct {
	Command string
	Timeout time.Duration // the deadline that passed; zero if the connection failed
	Cause   error
}

func (e *NoReplyError) Error() string {
	if e.Timeout > 0 {
		return fmt.Sprintf("no reply to %s within %s", e.Command, e.Timeout)
	}
	return fmt.Sprintf("no reply to %s: %v", e.Command, e.Cause)
}

func (e *NoReplyError) Unwrap() error { return e.Cause }

var shortWord = regexp.MustCompile(`^\w{1,5}$`)

func (c *Client) serverError(status int, value json.RawMessage) error {
	failure := &Error{Status: status}
	_ = json.Unmarshal(value, failure) // any other body leaves the status to speak
	// A server may quote the credentials that it rejects.
	for _, secret := range c.secrets() {
		pattern := regexp.QuoteMeta(secret)
		if shortWord.MatchString(secret) { // a user called "app" must not mangle every message
			pattern = `\b` + pattern + `\b`
		}
		failure.Message = regexp.MustCompile(pattern).ReplaceAllString(failure.Message, "***")
	}
	return failure
}

// secrets lists the forms that the address's credentials can take, the longest first.
func (c *Client) secrets() []string {
	password, _ := c.user.Password()
	_, escaped, _ := strings.Cut(c.user.String(), ":")
	list := []string{strings.TrimPrefix(c.Authorization(), "Basic "), escaped, password, c.user.Username()}
	for _, values := range c.address.Query() {
		list = append(list, values...)
	}
	slices.SortFunc(list, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(list, func(secret string) bool { return secret == "" || !utf8.ValidString(secret) })
}
