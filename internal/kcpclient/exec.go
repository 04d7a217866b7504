package kcpclient

import "net/http"

// abandonable gives up on a request when its context ends. client-go runs a
// kubeconfig's exec plugin with no context, so one that hangs would hold it for ever.
type abandonable struct{ next http.RoundTripper }

func (a abandonable) RoundTrip(request *http.Request) (*http.Response, error) {
	type result struct {
		response *http.Response
		err      error
	}
	done, ctx := make(chan result), request.Context()
	go func() {
		response, err := a.next.RoundTrip(request)
		select {
		case done <- result{response, err}:
		case <-ctx.Done():
			if err == nil {
				_ = response.Body.Close()
			}
		}
	}()
	select {
	case r := <-done:
		return r.response, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
