package syncer

import (
	"context"
	"errors"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	deriveInterval      = 500 * time.Millisecond
	deriveRetryInterval = 10 * time.Second
)

// prepareSearches keeps searches quick. Their answers do not depend on it.
func (s *Syncer) prepareSearches(ctx context.Context) {
	deriver, ok := s.Store.(storage.Deriver)
	for ok && ctx.Err() == nil {
		if err := deriver.Derive(ctx); err != nil && ctx.Err() == nil && !errors.Is(err, storage.ErrUnavailable) {
			klog.FromContext(ctx).Error(err, "Failed to prepare searches by text, field and health; retrying")
			sleep.For(ctx, deriveRetryInterval)
		}
		select {
		case <-ctx.Done():
		case <-s.deriveSoon:
		case <-time.After(deriveInterval):
		}
	}
}
