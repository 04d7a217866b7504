package search

import (
	"context"
	"errors"
	"slices"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// resolver turns the names of workspaces in one request into filter terms.
type resolver struct {
	workspaces Workspaces
	// revisions are the snapshots to look in, in turn. 0 is the present.
	revisions []int64
	// byPath keeps a term true to a path whose workspace is deleted and made
	// again, which matters only to a watch.
	byPath bool
}

func (r resolver) find(ctx context.Context, name string) (Workspace, bool, error) {
	if r.workspaces == nil {
		return Workspace{}, false, nil
	}
	for _, revision := range r.revisions {
		workspace, err := r.workspaces.Resolve(ctx, name, revision)
		if !errors.Is(err, storage.ErrNotFound) {
			return workspace, err == nil, err
		}
	}
	return Workspace{}, false, nil
}

func (r resolver) mustFind(ctx context.Context, name string) (Workspace, error) {
	workspace, found, err := r.find(ctx, name)
	if err == nil && !found {
		err = badRequest("workspace %s not found", quote(name))
	}
	return workspace, err
}

// filter returns all of a request's filter but its owner.
func (r resolver) filter(ctx context.Context, request *Request) (storage.Filter, error) {
	var filter storage.Filter
	for _, given := range request.workspaces {
		term, err := r.workspaceTerm(ctx, given)
		if err != nil {
			return filter, err
		}
		filter.Workspaces = append(filter.Workspaces, term)
	}
	for _, given := range request.names {
		if err := r.addNames(ctx, &filter, given); err != nil {
			return filter, err
		}
	}
	if export := request.export; export != (exportTerm{}) {
		term := storage.ExportTerm{Name: export.name}
		if export.workspace != "" {
			workspace, err := r.mustFind(ctx, export.workspace)
			if err != nil {
				return filter, err
			}
			term.Workspaces = slices.Compact([]string{workspace.Cluster, workspace.Path})
		}
		filter.Exports = []storage.ExportTerm{term}
	}
	return request.filter.And(filter), nil
}

func (r resolver) workspaceTerm(ctx context.Context, given workspaceTerm) (storage.WorkspaceTerm, error) {
	term := storage.WorkspaceTerm{Not: given.not}
	for _, name := range given.names {
		workspace, err := r.mustFind(ctx, name)
		switch {
		case err != nil:
			return term, err
		case given.under:
			term.Under = append(term.Under, workspace.Path)
		case r.byPath && name != workspace.Cluster:
			term.Paths = append(term.Paths, workspace.Path)
			fallthrough
		default:
			term.Clusters = append(term.Clusters, workspace.Cluster)
		}
	}
	return term, nil
}

// addNames adds a term on names. A name is qualified only if what comes before
// its ~ is a workspace, because the name of a role may hold a ~ of its own.
func (r resolver) addNames(ctx context.Context, filter *storage.Filter, given storage.SetTerm) error {
	var names []string
	var qualified storage.Allowlist
	for _, value := range given.Values {
		if qualifier, name := cutQualifier(value); qualifier != "" {
			workspace, found, err := r.find(ctx, qualifier)
			if err != nil {
				return err
			}
			if found {
				qualified = append(qualified, storage.Grant{Cluster: workspace.Cluster, Name: name})
				value = name
			}
		}
		names = append(names, value)
	}
	filter.Names = append(filter.Names, storage.SetTerm{Values: names, Not: given.Not})
	switch {
	case len(qualified) == 0:
		return nil
	case given.Not:
		return badRequest("a name of the form <workspace>~<name> cannot follow != or notin")
	case len(qualified) < len(names):
		return badRequest("in a list of names, all or none must be of the form <workspace>~<name>, with a workspace that exists")
	}
	filter.Allowed = append(filter.Allowed, qualified)
	return nil
}

// narrow returns the sources with a further filter.
func narrow(sources []storage.Source, filter storage.Filter) []storage.Source {
	narrowed := make([]storage.Source, len(sources))
	for i, source := range sources {
		narrowed[i] = storage.Source{Resource: source.Resource, Filter: source.Filter.And(filter)}
	}
	return narrowed
}
