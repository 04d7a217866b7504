package access

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/rest"
)

// endpoint is the address of one shard and the client that may use it.
type endpoint struct {
	url    string
	client *http.Client
}

// httpError is an answer that is not a success.
type httpError struct {
	code    int
	message string
}

func (e *httpError) Error() string { return fmt.Sprintf("HTTP %d: %s", e.code, e.message) }

// newClient returns a client with no rate limit, retry or time limit of its own.
func newClient(config *rest.Config) (*http.Client, error) {
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, fmt.Errorf("use the kcp credentials: %w", err)
	}
	// A redirect would carry the credentials to an address that no Shard names.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay}, nil
}

// open returns the body of a successful response, which the caller must close.
func (e endpoint) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := e.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		return response.Body, nil
	}
	text, _ := io.ReadAll(io.LimitReader(response.Body, 4096))
	_ = response.Body.Close()
	return nil, fmt.Errorf("%s %s: %w", method, path, &httpError{code: response.StatusCode, message: gjson.GetBytes(text, "message").Str})
}

// call sends a GET, or a POST if there is an object, and decodes the answer.
func call[T any](ctx context.Context, e endpoint, path string, object *T) (*T, error) {
	method, payload := http.MethodGet, []byte(nil)
	if object != nil {
		var err error
		if payload, err = json.Marshal(object); err != nil {
			return nil, err
		}
		method = http.MethodPost
	}
	body, err := e.open(ctx, method, path, payload)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	var answer T
	text, err := io.ReadAll(body)
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", method, path, err)
	}
	return &answer, nil
}
