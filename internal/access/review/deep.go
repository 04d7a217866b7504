package review

import (
	"net/http"

	"k8s.io/client-go/rest"
)

// deepHeader makes a review [Review.Deep]. A shard heeds it only from system:masters.
const deepHeader = "X-Kcp-Internal-Deep-SubjectAccessReview"

// deepKey has true in the context of a request that needs [deepHeader].
type deepKey struct{}

func withDeepReviews(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return deepTransport{next} })
	return config
}

type deepTransport struct{ next http.RoundTripper }

func (t deepTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if deep, _ := r.Context().Value(deepKey{}).(bool); deep {
		r = r.Clone(r.Context())
		r.Header.Set(deepHeader, "true")
	}
	return t.next.RoundTrip(r)
}
