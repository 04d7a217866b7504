package stream

import (
	"context"
	"errors"
	"io"
	"time"

	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// kcp sends no bookmark while nothing changes, so only a watch that ends on
// time shows that a quiet stream is alive. Jitter adds up to half to each timeout.
const (
	wildcardWatchTimeout = 10 * time.Second
	clusterWatchTimeout  = 30 * time.Second
	// busyWatchTimeout applies while workers are scarce.
	busyWatchTimeout = 2 * time.Second
)

const (
	// minWatchDuration is how long a watch with no event must last to count as working.
	minWatchDuration = time.Second
	// restoreCheckTimeout is how long a resumed watch may take to repeat the last
	// event. A shard that is behind the checkpoint sends nothing at all.
	restoreCheckTimeout = 5 * time.Second
	// maxResumeGap is the longest pause between two requests in which we take it
	// that the shard cannot have been restored.
	maxResumeGap = time.Minute
)

// resumePoint is where a list or watch ended in good order.
type resumePoint struct {
	resourceVersion string
	dialFailures    int64
	at              time.Time
}

func (p resumePoint) valid(client *kcpclient.Client) bool {
	return p.resourceVersion != "" && p.dialFailures == client.DialFailures() && time.Since(p.at) < maxResumeGap
}

func (r *reflector) watchTimeout() time.Duration {
	timeout := wildcardWatchTimeout
	if r.cluster != "" {
		if timeout = clusterWatchTimeout; r.shard.workers.busy() {
			timeout = busyWatchTimeout
		}
	}
	return jitter(timeout, r.collection()).Truncate(time.Second)
}

func (r *reflector) watch(ctx context.Context, batcher *batcher) error {
	client := r.shard.Client
	resumable := r.resumeFrom.valid(client)
	from, repeatsLastEvent := r.checkpoint.ResourceVersion, false
	switch {
	case resumable:
		from = r.resumeFrom.resourceVersion
	case r.checkpoint.beforeLastEvent() != "":
		from, repeatsLastEvent = r.checkpoint.beforeLastEvent(), true
	case r.checkpoint.StartTime == "":
		return errRestoreCheck
	}

	dialFailures, timeout := client.DialFailures(), r.watchTimeout()
	w, err := client.Watch(ctx, r.collection(), from, timeout)
	if err != nil {
		return err
	}
	defer w.Close()
	start := time.Now()
	if err := r.shard.checkWatch(ctx, r.collection()); err != nil {
		return err
	}
	if repeatsLastEvent {
		err = r.checkLastEvent(w, batcher.abort)
		from = r.checkpoint.ResourceVersion
	} else if !resumable {
		err = r.checkStartTime(ctx, start)
	}
	if err != nil {
		return err
	}

	r.resumeFrom = resumePoint{}
	last, gotEvent, err := r.readEvents(w, from, batcher)
	end := resumePoint{resourceVersion: last, dialFailures: dialFailures, at: time.Now()}
	switch {
	case !errors.Is(err, io.EOF):
		if !gotEvent && kcpclient.Status(err).Code != 0 {
			// An ERROR event in place of the first counts as an error status would.
			r.resumeFrom = end
		}
		return err
	case !gotEvent && time.Since(start) < minWatchDuration:
		return errEndedAtOnce
	case time.Since(start) >= timeout-minWatchDuration:
		r.resumeFrom = end
	}
	r.markWorking()
	return nil
}

func (r *reflector) checkLastEvent(w *kcpclient.Watch, abort context.CancelFunc) error {
	start := time.Now()
	timer := time.AfterFunc(restoreCheckTimeout, abort)
	event, err := w.Next()
	switch {
	case !timer.Stop():
		return errRestoreCheck
	case errors.Is(err, io.EOF) && time.Since(start) < minWatchDuration:
		return errEndedAtOnce
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case !r.checkpoint.isLastEvent(event):
		return errRestoreCheck
	}
	return nil
}

func (r *reflector) checkStartTime(ctx context.Context, watchOpened time.Time) error {
	startTime, err := r.shard.Client.StartTime(ctx, watchOpened)
	if err == nil && startTime != r.checkpoint.StartTime {
		return errRestoreCheck
	}
	return err
}

// readEvents passes events to the batcher until the watch ends. It returns the
// last resourceVersion that it saw, and whether it saw any event.
func (r *reflector) readEvents(w *kcpclient.Watch, from string, batcher *batcher) (last string, gotEvent bool, err error) {
	s := r.stream
	s.update(r.cluster, func(h *health) { h.synced = h.synced || h.failingSince.IsZero() })
	if !r.wentSilent {
		// A watch that stays open for a moment ends a failure. That is no proof if
		// the failure was a watch that stayed open and silent.
		done := make(chan struct{})
		timer := time.AfterFunc(minWatchDuration, func() {
			defer close(done)
			s.markSynced(r.cluster)
			if batcher.idle() {
				s.markWritten(r.cluster)
			}
		})
		defer func() {
			if !timer.Stop() {
				<-done
				r.failingSince, r.throttledSince = time.Time{}, time.Time{}
			}
		}()
	}

	for last = from; ; {
		event, err := w.Next()
		if err != nil {
			return last, gotEvent, err
		}
		if event.ResourceVersion != "" {
			last = event.ResourceVersion
		}
		if !gotEvent || event.Type == watch.Bookmark {
			gotEvent = true
			r.markWorking()
		}
		if event.Type == watch.Bookmark {
			continue
		}
		r.checkpoint = r.checkpoint.after(event)
		op := storage.Op{Content: r.content(event.Object), Delete: event.Type == watch.Deleted}
		if err := batcher.add(op, r.checkpoint); err != nil {
			return last, gotEvent, err
		}
	}
}

func (r *reflector) markWorking() {
	r.failures, r.wentSilent, r.failingSince, r.throttledSince = 0, false, time.Time{}, time.Time{}
	r.stream.markSynced(r.cluster)
}
