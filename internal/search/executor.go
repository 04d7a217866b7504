package search

import (
	"context"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// maxCandidates is the most objects that the error of an ambiguous get names.
const maxCandidates = 10

// Reader is the part of [storage.Reader] that a search needs.
type Reader interface {
	Head(ctx context.Context) (storage.Head, error)
	RevisionAt(ctx context.Context, at time.Time) (int64, error)
	List(ctx context.Context, query storage.Query, yield func(*storage.Object) error) (storage.Page, error)
	Count(ctx context.Context, query storage.CountQuery) (storage.Counts, error)
}

// Workspace is one workspace by both of its names.
type Workspace struct {
	Cluster, Path string
}

// Workspaces finds the workspaces that a caller may know of.
type Workspaces interface {
	// Resolve finds a workspace by its path or cluster name, as of a revision or,
	// with 0, now. It returns [storage.ErrNotFound] for one that is missing or
	// hidden from the caller.
	Resolve(ctx context.Context, name string, revision int64) (Workspace, error)
}

// View is what one caller may see through one URL.
type View struct {
	// ID ties a continue token to the URL, and so must name the mount, the scope
	// and the resource. The URL's path will do.
	ID string
	// Sources are the objects to search: those in the scope that the caller may see.
	Sources    []storage.Source
	Workspaces Workspaces
	// Owners is every kind that the caller may see, in any workspace, each in its
	// preferred version. It is needed if [Request.WalksOwners]. If nil, Sources is used.
	Owners []storage.Source
	// Schemas are those that the caller may see. They are needed if [Request.HasOwner].
	Schemas []*storage.Schema
	// Visible, unless nil, holds the clusters whose paths the caller may learn. It
	// matters to a count by export, whose workspace may be hidden.
	Visible []string
	// Sorted says that the reader has a default order other than that of keys.
	Sorted bool
	// PastRevision, unless 0, is what [Executor.PastRevision] returned for the request.
	PastRevision int64
	// Horizon, unless 0, is how far back the caller may read. An older revision or
	// token gets 410, and the parameter at gets 403.
	Horizon time.Duration
	// Seat, unless nil, is held while a list or a count tests one object against its expressions.
	Seat feed.Seat
}

// Executor runs requests. It is safe for concurrent use.
type Executor struct {
	reader Reader
}

// NewExecutor returns an Executor that reads from reader.
func NewExecutor(reader Reader) *Executor {
	return &Executor{reader: reader}
}

// Page describes the answer to a list or a count.
type Page struct {
	// Revision is the snapshot that was read.
	Revision int64
	// Continue is the token of the next page, or empty on the last.
	Continue string
	// Remaining is set if it was asked for and there is a next page.
	Remaining *int64
}

// List passes one page of the matching objects to yield, in order.
func (e *Executor) List(ctx context.Context, request *Request, view View, yield func(*storage.Object) error) (Page, error) {
	sources, revision, err := e.plan(ctx, request, view)
	if err != nil {
		return Page{}, request.offerNewest(view, Status(err))
	}
	query := storage.Query{Sources: sources, Revision: revision, Order: request.order, Limit: request.limit, CountRemaining: request.countRemaining}
	if request.token != nil {
		query.After = &request.token.key
	}
	listed, err := listWhenReached(ctx, e.readerFor(request, view), query, yield)
	if err != nil {
		return Page{}, request.offerNewest(view, Status(err))
	}
	page := Page{Revision: listed.Revision}
	if listed.Next != nil {
		next := request.nextToken(view, listed.Revision)
		next.key = *listed.Next
		page.Continue = next.encode()
		if request.countRemaining {
			page.Remaining = &listed.Remaining
		}
	}
	return page, nil
}

// Get returns the one object that has the target's name. With none it returns a
// 404, and with several a 400 that names them as <path>~<name>.
func (e *Executor) Get(ctx context.Context, request *Request, view View) (*storage.Object, error) {
	sources, revision, err := e.plan(ctx, request, view)
	if err != nil {
		return nil, Status(err)
	}
	var found *storage.Object
	var candidates []string
	page, err := listWhenReached(ctx, e.readerFor(request, view), storage.Query{Sources: sources, Revision: revision, Limit: maxCandidates}, func(object *storage.Object) error {
		found = object
		candidate := object.Path + "~" + object.Name
		if request.target.Resource.Empty() {
			candidate += " (" + object.Resource.GroupResource().String() + ")"
		}
		candidates = append(candidates, candidate)
		return nil
	})
	switch {
	case err != nil:
		return nil, Status(err)
	case found == nil:
		return nil, apierrors.NewNotFound(request.target.Resource, request.target.Name)
	case len(candidates) == 1:
		return found, nil
	case page.Next != nil:
		candidates = append(candidates, "and more")
	}
	return nil, badRequest("several objects in this scope are named %s: ask for one of %s", quote(request.target.Name), strings.Join(candidates, ", "))
}

// PlanWatch narrows the view's sources by the request, and checks that the
// caller may read from its revision.
func (e *Executor) PlanWatch(ctx context.Context, request *Request, view View) (feed.Request, error) {
	names := resolver{workspaces: view.Workspaces, continues: true, watch: true}
	if request.revision != 0 && !request.initialEvents {
		if err := e.checkHorizon(ctx, view, request.revision); err != nil {
			return feed.Request{}, Status(err)
		}
		// A watch that resumes is owed the deletions of a workspace that has gone since.
		names.revision = request.revision
	}
	filter, err := names.filterWhenReached(ctx, request)
	if err != nil {
		return feed.Request{}, Status(err)
	}
	return feed.Request{
		Sources:        narrow(view.Sources, filter),
		Test:           request.watchTest(),
		Revision:       request.revision,
		InitialEvents:  request.initialEvents,
		MarkInitialEnd: request.markInitialEnd,
		Bookmarks:      request.Bookmarks,
	}, nil
}

// plan returns what to read, and at which revision or 0 for the newest.
func (e *Executor) plan(ctx context.Context, request *Request, view View) (sources []storage.Source, revision int64, err error) {
	if revision, err = e.snapshot(ctx, request, view); err != nil {
		return nil, 0, err
	}
	names := resolver{workspaces: view.Workspaces}
	if past := request.exact || !request.At.IsZero(); past || request.token != nil {
		names.revision, names.continues = revision, !past
	}
	filter, err := names.filterWhenReached(ctx, request)
	if err != nil {
		return nil, 0, err
	}
	if request.owner.isSet() {
		term, err := e.directOwners(ctx, request.owner, view, revision)
		if err != nil {
			return nil, 0, err
		}
		filter.Owners = []storage.OwnerTerm{term}
	}
	return narrow(view.Sources, filter), revision, nil
}

// listWhenReached waits for a database that is behind the query, unless it has begun to answer.
func listWhenReached(ctx context.Context, reader Reader, query storage.Query, yield func(*storage.Object) error) (page storage.Page, err error) {
	begun := false
	err = untilReached(ctx, func() (err error) {
		page, err = reader.List(ctx, query, func(object *storage.Object) error {
			begun = true
			return yield(object)
		})
		if begun {
			return Status(err)
		}
		return err
	})
	return page, err
}
