package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apiserver/pkg/warning"

	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// scanTimeout bounds the search for one page's matches, as a statement's timeout does in the database.
	scanTimeout = 30 * time.Second
	// maxHeldBytes bounds the matches that a scan keeps. Those beyond it are read a second time.
	maxHeldBytes = 2 << 20
	// maxGroupBytes bounds a count's groups, each of which takes its key and groupOverhead.
	maxGroupBytes, groupOverhead = 32 << 20, 64
)

var errScanDone = errors.New("the scan has all that it needs")

// scanReader answers queries with expressions. The database applies every other
// filter and the order, and each object that it finds is tested here.
type scanReader struct {
	Reader
	where      expressions
	workspaces Workspaces
	seat       feed.Seat
}

// readerFor returns the reader that applies a request's expressions.
func (e *Executor) readerFor(request *Request, view View) Reader {
	if !request.HasExpression() {
		return e.reader
	}
	return scanReader{Reader: e.reader, where: request.where, workspaces: view.Workspaces, seat: view.Seat}
}

// failures counts the objects on which the expressions gave no answer.
type failures struct {
	count int
	first string
}

func (f failures) warn(ctx context.Context) {
	if f.count == 0 {
		return
	}
	objects := "1 object, which does"
	if f.count > 1 {
		objects = fmt.Sprint(f.count, " objects, which do")
	}
	warning.AddWarning(ctx, "", fmt.Sprintf("where: the expression failed on %s not match. The first is %s. Test a field that may be missing with has()", objects, f.first))
}

// scan passes every object of a query to visit, with whether it matches, until visit
// returns errScanDone. It sets the query's revision, and counts into failed before each visit.
func (r scanReader) scan(ctx context.Context, query *storage.Query, failed *failures, visit func(*storage.Object, bool) error) error {
	if query.Revision == 0 {
		head, err := r.Head(ctx)
		if err != nil {
			return err
		}
		query.Revision = head.Revision
	}
	limited, cancel := context.WithTimeoutCause(ctx, scanTimeout, storage.ErrTimeout)
	defer cancel()
	_, err := r.Reader.List(limited, *query, func(object *storage.Object) error {
		holds, failure := r.test(limited, object)
		if limited.Err() != nil {
			return limited.Err()
		}
		if failure != nil {
			if failed.count++; failed.count == 1 {
				failed.first = quote(object.Path+"~"+object.Name) + ": " + quote(failure.Error())
			}
		}
		return visit(object, holds)
	})
	switch {
	case err == nil, errors.Is(err, errScanDone):
		return nil
	case limited.Err() != nil:
		return context.Cause(limited)
	}
	return err
}

func (r scanReader) test(ctx context.Context, object *storage.Object) (holds bool, failure error) {
	if r.seat != nil {
		if err := r.seat.Take(ctx); err != nil {
			return false, err
		}
		defer r.seat.Leave()
	}
	return r.where.hold(ctx, object)
}

// List finds the whole page before it yields any of it, because a warning or an
// error has to come before the response's first byte.
func (r scanReader) List(ctx context.Context, asked storage.Query, yield func(*storage.Object) error) (page storage.Page, err error) {
	query := asked
	query.Limit, query.CountRemaining = 0, false
	var (
		held      []*storage.Object
		heldBytes int
		// later says of each object after the last one held whether it matches.
		later   []bool
		matches int64
		last    storage.Key
		// Failures after a full page's last object are the next page's to report.
		failed, failedInPage failures
	)
	err = r.scan(ctx, &query, &failed, func(object *storage.Object, holds bool) error {
		if asked.Limit > 0 && matches == asked.Limit {
			if !holds {
				return nil
			}
			if page.Next = &last; !asked.CountRemaining {
				return errScanDone
			}
			page.Remaining++
			return nil
		}
		if heldBytes >= maxHeldBytes {
			later = append(later, holds)
		} else if holds {
			held, heldBytes = append(held, object), heldBytes+len(object.Body)
		}
		if holds {
			matches, last, failedInPage = matches+1, object.Key, failed
		}
		return nil
	})
	if err != nil {
		return storage.Page{}, err
	}
	if page.Revision = query.Revision; page.Next != nil {
		failed = failedInPage
	}
	failed.warn(ctx)

	for _, object := range held {
		if err := yield(object); err != nil {
			return storage.Page{}, err
		}
	}
	if matches == int64(len(held)) {
		return page, nil
	}
	query.After, query.Limit = new(held[len(held)-1].Key), int64(len(later))
	return page, r.listAgain(ctx, query, later, yield)
}

// listAgain yields those of a query's objects that a scan of the same snapshot found to match.
func (r scanReader) listAgain(ctx context.Context, query storage.Query, matches []bool, yield func(*storage.Object) error) error {
	_, err := r.Reader.List(ctx, query, func(object *storage.Object) error {
		holds := matches[0]
		if matches = matches[1:]; !holds {
			return nil
		}
		return yield(object)
	})
	return err
}

func (r scanReader) Count(ctx context.Context, by storage.CountQuery) (storage.Counts, error) {
	query := storage.Query{Sources: by.Sources, Revision: by.Revision}
	totals, size := map[string]int64{}, 0
	if by.GroupBy == storage.GroupByNothing {
		totals[""] = 0
	}
	paths := map[string]string{}
	var failed failures
	err := r.scan(ctx, &query, &failed, func(object *storage.Object, holds bool) error {
		if !holds {
			return nil
		}
		if by.GroupBy == storage.GroupByExport {
			if err := r.findPaths(ctx, paths, by.Visible, object.Export.Workspace, object.Target.Workspace); err != nil {
				return err
			}
		}
		for _, key := range match.GroupKeys(match.NewSubject(object), by, paths) {
			if _, known := totals[key]; !known {
				size += len(key) + groupOverhead
			}
			// A key that is part of an object's text would keep all of it in memory.
			totals[strings.Clone(key)]++
		}
		if size > maxGroupBytes {
			return badRequest("a count with where may have %d MiB of groups: narrow it, or group by something with fewer values", maxGroupBytes>>20)
		}
		return nil
	})
	if err != nil {
		return storage.Counts{}, err
	}
	failed.warn(ctx)

	counts := storage.Counts{Revision: query.Revision}
	counts.Groups, counts.More = match.PageOfGroups(totals, by.After, by.Limit)
	return counts, nil
}

// findPaths adds the paths of the clusters that the caller may know, and "" for any other.
func (r scanReader) findPaths(ctx context.Context, paths map[string]string, visible []string, clusters ...string) error {
	names := resolver{workspaces: r.workspaces}
	for _, cluster := range clusters {
		if _, known := paths[cluster]; known || cluster == "" {
			continue
		}
		if paths[cluster] = ""; visible != nil && !slices.Contains(visible, cluster) {
			continue
		}
		workspace, err := names.find(ctx, cluster, 0)
		if err != nil {
			return err
		}
		paths[cluster] = workspace.Path
	}
	return nil
}
