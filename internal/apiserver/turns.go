package apiserver

import (
	"context"
	"math"
	"net/http"
	"runtime"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/apiserver/fairness"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// searchesPerCPU bounds how long a get waits for the CPU while searches burn it.
const searchesPerCPU = 4

var errNoTurn = apierrors.NewTooManyRequests(
	"this request waited too long for its turn: you have too many running at once, or the server is busy", 1)

// turns makes users take turns at the database and the CPU. Gets have their own
// queue, so that they wait for no search.
type turns struct {
	searches, gets *fairness.Queue
	// tests is for the expressions of watches, one object at a time.
	tests *fairness.Queue
	// expressions is for those of lists and counts. It keeps one user from having every CPU busy,
	// when each step of another's request would wait for a goroutine to be preempted.
	expressions *fairness.Queue
	// maxWait is how long a request may wait for its first turn.
	maxWait time.Duration
}

func newTurns(c *Config) turns {
	searches, ofOneUser := c.MaxSearches, c.MaxSearches
	if searches == 0 {
		searches = min(c.DatabaseConnections/2, searchesPerCPU*runtime.GOMAXPROCS(0))
		ofOneUser = max(2, runtime.GOMAXPROCS(0))
	}
	halfOfCPUs := max(1, runtime.GOMAXPROCS(0)/2)
	return turns{
		expressions: fairness.NewCappedQueue(math.MaxInt, halfOfCPUs, queued.WithLabelValues("expression")),
		searches:    fairness.NewCappedQueue(searches, ofOneUser, queued.WithLabelValues("search")),
		gets:        fairness.NewQueue(c.DatabaseConnections*3/4, queued.WithLabelValues("get")),
		tests:       fairness.NewQueue(halfOfCPUs, queued.WithLabelValues("watch")),
		maxWait:     c.MaxQueueWait,
	}
}

// sharerOf names whose share a request counts against. A workspace's service
// accounts and its own users have one share, since its admin can make up any number.
func sharerOf(ctx context.Context) string {
	caller, ok := genericrequest.UserFrom(ctx)
	if !ok {
		return ""
	}
	if home, ok := authn.HomeOf(caller.GetExtra()); ok {
		return "workspace " + home
	}
	return "user " + caller.GetName()
}

// apply makes a reader's get and list wait for their turn. The response must be
// written to the writer that it returns.
func (t turns) apply(ctx context.Context, r *reader, w http.ResponseWriter, verb string) http.ResponseWriter {
	switch get, list := r.get, r.list; {
	case verb == verbGet && get != nil:
		r.get = func(ctx context.Context) (*storage.Object, error) {
			seat := t.gets.Seat(sharerOf(ctx))
			if err := t.await(ctx, seat); err != nil {
				return nil, err
			}
			defer seat.Leave()
			return get(ctx)
		}
	case verb == verbList && list != nil:
		seat := t.searches.Seat(sharerOf(ctx))
		r.list = func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
			if err := t.await(ctx, seat); err != nil {
				return metav1.ListMeta{}, err
			}
			defer seat.Leave()
			return list(ctx, func(object *storage.Object) error {
				if err := yield(object); err != nil || seat.Taken() {
					return err
				}
				return seat.Take(ctx)
			})
		}
		return &seatedWriter{ResponseWriter: w, seat: seat}
	}
	return w
}

// applyToWatch makes a watch's initial list and its expressions wait for their turn, for however long.
func (t turns) applyToWatch(ctx context.Context, plan *feed.Request) {
	sharer := sharerOf(ctx)
	if plan.InitialEvents {
		plan.Seat = t.searches.Seat(sharer)
	}
	if test := plan.Test; test != nil {
		plan.Test = func(ctx context.Context, object *storage.Object) (bool, error) {
			seat := t.tests.Seat(sharer)
			if err := seat.Take(ctx); err != nil {
				return false, err
			}
			defer seat.Leave()
			return test(ctx, object)
		}
	}
}

func (t turns) await(ctx context.Context, seat *fairness.Seat) error {
	if seat.TryTake() {
		return nil
	}
	waiting, cancel := context.WithTimeoutCause(ctx, t.maxWait, errNoTurn)
	defer cancel()
	if seat.Take(waiting) != nil {
		return context.Cause(waiting)
	}
	return nil
}

// seatedWriter gives a list's seat to others while its client reads.
type seatedWriter struct {
	http.ResponseWriter
	seat *fairness.Seat
}

func (w *seatedWriter) Write(data []byte) (int, error) {
	w.seat.Leave()
	return w.ResponseWriter.Write(data)
}

func (w *seatedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
