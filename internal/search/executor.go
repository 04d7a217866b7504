package search

import (
	"context"
	"errors"
	"time"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

var errPending = errors.New("not implemented")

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
	// Owners returns every kind that the caller may see, in any workspace, each in
	// its preferred version. It is called only for ownerSeniority. If nil, Sources
	// is used.
	Owners func(ctx context.Context) ([]storage.Source, error)
	// Horizon, unless 0, is how far back the caller may read. An older revision or
	// token gets 410, and the parameter at gets 403.
	Horizon time.Duration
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

// Watch says where a watch starts. It converts to a feed.Request.
type Watch struct {
	Sources []storage.Source
	// Revision is the revision to start after, or 0 for the newest. With
	// InitialEvents it is the oldest snapshot that will do.
	Revision int64
	// InitialEvents asks for an ADDED event for each object that exists.
	InitialEvents bool
	// MarkInitialEnd asks for the bookmark that ends the initial events.
	MarkInitialEnd bool
	// Bookmarks asks for all other bookmarks.
	Bookmarks bool
}

// PastRevision returns the revision that the parameter at names, or 0 if the
// request has none, so that a scope can be resolved as of then.
func (e *Executor) PastRevision(ctx context.Context, request *Request) (int64, error) {
	return 0, errPending
}

// List passes one page of the matching objects to yield, in order.
func (e *Executor) List(ctx context.Context, request *Request, view View, yield func(*storage.Object) error) (Page, error) {
	return Page{}, errPending
}

// Get returns the one object that has the target's name. With none it returns a
// 404, and with several a 400 that names them as <path>~<name>.
func (e *Executor) Get(ctx context.Context, request *Request, view View) (*storage.Object, error) {
	return nil, errPending
}

// Count returns one page of groups, the largest first.
func (e *Executor) Count(ctx context.Context, request *Request, view View) ([]storage.Group, Page, error) {
	return nil, Page{}, errPending
}

// PlanWatch narrows the view's sources by the request, and checks that the
// caller may read from its revision.
func (e *Executor) PlanWatch(ctx context.Context, request *Request, view View) (Watch, error) {
	return Watch{}, errPending
}
