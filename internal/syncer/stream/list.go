package stream

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// kcp builds a page in memory, and counts the rest of the list for each, so
// pages are as large as the objects allow.
const (
	firstPageSize   = 500
	minPageSize     = 20
	maxPageSize     = 10000
	targetPageBytes = 16 << 20
	// pageAttempts is how often one page is asked for before the list starts again.
	pageAttempts    = 5
	startTimeMaxAge = 30 * time.Second
)

var errStillServed = errors.New("kcp still serves the resource in the cluster")

// listing is one list in progress.
type listing struct {
	*reflector
	batcher *batcher
	begun   bool
	limit   int
	token   string
	// resourceVersion is that of the first page.
	resourceVersion string
	startTime       string
	done            bool
}

func (r *reflector) list(ctx context.Context, batcher *batcher) error {
	r.stream.update(r.cluster, func(h *health) { h.synced = false })
	l := &listing{reflector: r, batcher: batcher, limit: firstPageSize}
	dialFailures := r.shard.Client.DialFailures()

	// A start time from before a restart only costs another list later, so it may
	// be old, or even missing.
	if !r.shard.Forwarded {
		l.startTime, _ = r.shard.Client.StartTime(ctx, time.Now().Add(-startTimeMaxAge))
	}
	if err := l.readPages(ctx); err != nil {
		return r.shard.unmask(err)
	}
	r.checkpoint, r.listReason = l.end(), ""
	r.resumeFrom = resumePoint{resourceVersion: l.resourceVersion, dialFailures: dialFailures, at: time.Now()}
	r.stream.update(r.cluster, func(h *health) { *h = health{lastContact: time.Now()} })
	return nil
}

func (l *listing) readPages(ctx context.Context) error {
	for attempts := 0; !l.done; {
		err := l.readPage(ctx)
		status := kcpclient.Status(err)
		attempts++
		switch {
		case err == nil:
			attempts = 0
		case l.token == "" || attempts == pageAttempts:
			return err
		case status.Code == http.StatusGone && status.Continue != "":
			// The rest comes from a newer snapshot. The watch starts from the first
			// page's, and so replays what changed in between.
			l.token = status.Continue
		case status.Code == http.StatusTooManyRequests || status.Code == http.StatusGatewayTimeout:
			l.stream.markFailed(l.cluster, fmt.Errorf("list: %w", err))
			if !sleep.For(ctx, l.retryDelay(attempts, err)) {
				return err
			}
		default:
			return err
		}
	}
	return nil
}

// readPage takes a slot of the shard's limit for one page only, so that a short
// list does not wait for a long one to end.
func (l *listing) readPage(ctx context.Context) error {
	if err := l.shard.pages.Acquire(ctx, 1); err != nil {
		return err
	}
	defer l.shard.pages.Release(1)

	page, err := l.shard.Client.List(ctx, l.collection(), l.limit, l.token, func(item []byte) error {
		if err := l.begin(); err != nil {
			return err
		}
		return l.batcher.add(storage.Op{Content: l.content(item)}, checkpoint{})
	})
	l.batcher.flush()
	if err != nil {
		return err
	}
	if l.resourceVersion == "" {
		l.resourceVersion = page.ResourceVersion
	}
	if page.Items > 0 {
		l.limit = min(max(targetPageBytes/(page.Bytes/page.Items), minPageSize), maxPageSize, 4*l.limit)
	}
	if l.token = page.Continue; l.token != "" {
		return nil
	}

	if err := l.begin(); err != nil {
		return err
	}
	if err := l.batcher.wait(); err != nil {
		return err
	}
	if err := l.stream.Sink.EndList(l.ctx, l.cluster, l.end().String()); err != nil {
		return sinkError(err)
	}
	l.done = true
	return nil
}

// begin drops the stored checkpoints, so it is not called until the shard has responded.
func (l *listing) begin() error {
	if l.begun {
		return nil
	}
	s := l.stream
	if err := s.Sink.BeginList(l.ctx, l.cluster); err != nil {
		return sinkError(err)
	}
	l.begun = true
	s.update(l.cluster, func(*health) {
		s.counts.Lists[l.listReason]++
		if l.cluster == "" {
			s.warning = ""
		}
	})
	return nil
}

func (l *listing) end() checkpoint {
	return checkpoint{Fingerprint: l.fingerprint, ResourceVersion: l.resourceVersion, StartTime: l.startTime}
}

// removeCluster deletes the objects of a cluster that no longer serves the stream.
// It asks kcp first: the planner may not yet know of a binding that was just made.
func (r *reflector) removeCluster() error {
	s := r.stream
	if err := r.shard.pages.Acquire(r.ctx, 1); err != nil {
		return err
	}
	defer r.shard.pages.Release(1)

	if !s.Planner.Replaced(r.cluster) {
		empty, err := r.shard.Client.IsEmpty(r.ctx, r.collection())
		if err == nil && !empty {
			s.markSynced(r.cluster)
			s.markWritten(r.cluster)
			return errStillServed
		} else if err != nil && !r.shard.saysNotServed(err) {
			return fmt.Errorf("list: %w", err)
		}
	}
	if err := s.Sink.BeginList(r.ctx, r.cluster); err != nil {
		return sinkError(err)
	}
	if err := s.Sink.EndList(r.ctx, r.cluster, ""); err != nil {
		return sinkError(err)
	}
	r.removed.Store(true)
	return nil
}

// content returns nil for an object that cannot be stored, which must not hold up the rest.
func (r *reflector) content(raw []byte) *storage.Content {
	s := r.stream
	source := s.Source
	source.Cluster = r.collection().Cluster
	content, err := storage.NewContent(raw, source)
	if err == nil && source.Cluster != "" && content.Cluster != source.Cluster {
		// A resource with virtual storage can show a workspace the objects of another.
		annotation := gjson.GetBytes(raw, "metadata.annotations."+gjson.Escape(storage.AnnotationCluster))
		content, err = storage.NewContent(slices.Concat(raw[:annotation.Index], []byte(`""`), raw[annotation.Index+len(annotation.Raw):]), source)
	}
	if err != nil {
		klog.FromContext(r.ctx).Error(err, "Failed to read an object; skipping it", "path", r.collection().Path())
		s.update(r.cluster, func(*health) {
			s.counts.Skipped++
			s.warning = "an object was skipped: " + err.Error()
		})
		return nil
	}
	return content
}
