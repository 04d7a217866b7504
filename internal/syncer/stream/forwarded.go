package stream

import (
	"context"
	"errors"
	"net/http"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

// A virtual workspace hides its shard's 404 behind an empty list, or a watch that stays
// open and silent until its timeout. This file gives streams the 404 back.

var errNotServed = &kcpclient.StatusError{Code: http.StatusNotFound, Message: "the virtual workspace answers for a shard that does not serve the resource"}

func (s *Shard) unmask(err error) error {
	if s.Forwarded && errors.Is(err, kcpclient.ErrNoResourceVersion) {
		return errNotServed
	}
	return err
}

// checkWatch is for a watch that has just been opened, and returns nil if it is a real one.
func (s *Shard) checkWatch(ctx context.Context, collection kcpclient.Collection) error {
	if !s.Forwarded {
		return nil
	}
	return s.unmask(s.Client.Probe(ctx, collection))
}

// saysNotServed reports whether an error agrees with a Planner that a cluster does not serve
// a resource. A virtual workspace refuses requests in a cluster that has no binding.
func (s *Shard) saysNotServed(err error) bool {
	code := kcpclient.Status(s.unmask(err)).Code
	return code == http.StatusNotFound || s.Forwarded && code == http.StatusForbidden && !kcpclient.IsInactive(err)
}
