package client

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"
)

const maxMessage = 400

var (
	// ErrSilent means that the shard kept a request open and sent nothing.
	ErrSilent = errors.New("the shard went silent")
	// ErrEndedAtOnce means that a watch ended with no error, before it had been of use.
	ErrEndedAtOnce = errors.New("the watch ended at once")
)

// Error is a refusal by the shard, as an HTTP status or a watch's ERROR event.
type Error struct {
	Code    int
	Message string
	// RetryAfter is how long the shard asks us to wait, or 0.
	RetryAfter time.Duration
	// Continue carries on a list whose snapshot has expired, at a newer one.
	Continue string
}

func (e *Error) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", e.Code, http.StatusText(e.Code), e.Message), ": ")
}

// Refusal returns the Error in err's chain, or one with a Code of 0.
func Refusal(err error) *Error {
	var refusal *Error
	if errors.As(err, &refusal) {
		return refusal
	}
	return &Error{}
}

// IsInactive reports whether kcp refused because the workspace is marked inactive.
func IsInactive(err error) bool {
	refusal := Refusal(err)
	return refusal.Code == http.StatusForbidden && strings.Contains(refusal.Message, "marked inactive")
}

// newError reads a Status, or takes any other body as the message.
func newError(code int, retryAfter string, body []byte) *Error {
	e := &Error{Code: code, Message: string(body)}
	if status := gjson.ParseBytes(body); status.Get("kind").Str == "Status" {
		e.Message = status.Get("message").Str
		e.Continue = status.Get("metadata.continue").Str
		e.RetryAfter = time.Duration(status.Get("details.retryAfterSeconds").Int()) * time.Second
	}
	if seconds, err := strconv.Atoi(retryAfter); err == nil {
		e.RetryAfter = time.Duration(seconds) * time.Second
	}
	e.Message = printable(e.Message)
	return e
}

// printable makes one short line of a message, which ends up in logs and headers.
func printable(text string) string {
	if len(text) > maxMessage {
		text = text[:maxMessage] + "..."
	}
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text))
}
