package apiserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/changed"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// openChanges reads the scope's changes, or one object's, newest first.
func (a *authorized) openChanges(ctx context.Context) (*reader, error) {
	view := a.searched
	if subject := a.search.Subject(); subject.Name != "" {
		var err error
		if view.Sources, err = a.sourceOfSubject(ctx, subject); err != nil {
			return nil, err
		}
	}
	a.warnOfGaps(ctx)
	return &reader{list: func(ctx context.Context, yield func(*storage.Object) error) (metav1.ListMeta, error) {
		page, err := a.objects.Changes(ctx, a.search, view, func(found *storage.FoundChange) error {
			body, err := encodeChange(presentChange(found))
			if err != nil {
				return err
			}
			return yield(&storage.Object{Body: body})
		})
		return listMeta(page), err
	}}, nil
}

// sourceOfSubject checks that a subject names one object, and returns the sources that can hold it.
func (a *authorized) sourceOfSubject(ctx context.Context, subject search.Subject) ([]storage.Source, error) {
	if a.scope.Single() {
		subject.Workspace = cmp.Or(subject.Workspace, a.scope.Workspace.Cluster)
	}
	if subject.Resource == "" || subject.Workspace == "" {
		return nil, badRequest("a request for one object's changes needs resource, workspace and name, as parameters or in a field selector: " +
			"resource=widgets.example.io,workspace=root:acme,namespace=default,name=cart. For every object of a name, use names")
	}
	workspace, err := a.Resolve(ctx, subject.Workspace, 0)
	if errors.Is(err, storage.ErrNotFound) || err == nil && !a.scope.Contains(directory.Workspace{Cluster: workspace.Cluster, Path: workspace.Path}) {
		return nil, access.UnknownScope(subject.Workspace)
	} else if err != nil {
		return nil, err
	}

	// Of the resources that a short name may mean, it is the one that the workspace serves, if it still does.
	chosen, served := groupResources(a.resources), a.directory.APIsOf([]string{workspace.Cluster})
	if own := slices.DeleteFunc(slices.Clone(chosen), func(name schema.GroupResource) bool { return served.Resource(name) == nil }); len(own) > 0 {
		chosen = own
	}
	var hasVersion, fits bool
	for _, s := range schemasOf(a.visibleAPIs()) {
		if slices.Contains(chosen, s.Resource) {
			hasVersion = hasVersion || subject.Version == "" || slices.Contains(s.Versions, subject.Version)
			fits = fits || s.Namespaced == (subject.Namespace != "")
		}
	}
	switch {
	case !hasVersion:
		return nil, badRequest("%.100s has no version %.100q", subject.Resource, subject.Version)
	case !fits && subject.Namespace == "":
		return nil, badRequest("%.100s is namespaced: give namespace too", subject.Resource)
	case !fits:
		return nil, badRequest("%.100s is not namespaced: leave out namespace", subject.Resource)
	}
	// With no version, each state comes in the one that was preferred at the time.
	return slices.DeleteFunc(slices.Clone(a.searched.Sources), func(source storage.Source) bool {
		return !slices.Contains(chosen, source.Resource.GroupResource()) || subject.Version != "" && source.Resource.Version != subject.Version
	}), nil
}

func presentChange(found *storage.FoundChange) v1alpha1.Change {
	revision, object := strconv.FormatInt(found.Revision, 10), cmp.Or(found.New, found.Old)
	change := v1alpha1.Change{
		Header:   v1alpha1.NewHeader("Change", revision),
		Revision: revision, Time: metav1.NewMicroTime(found.Time), Type: v1alpha1.ChangeModified,
		Resource: object.Resource.GroupResource().String(), Workspace: found.Path, ObjectNamespace: object.Namespace, ObjectName: object.Name,
		Manager: found.Manager, Cause: found.Cause,
	}
	change.Old, change.New = servedJSON(found.Old), servedJSON(found.New)
	switch {
	case found.New == nil:
		change.Type = v1alpha1.ChangeDeleted
	case found.Truncated:
		change.Type = v1alpha1.ChangeEarliest
	case found.Old == nil:
		change.Type = v1alpha1.ChangeAdded
	default:
		change.Paths = changed.Paths(change.Old, change.New)
	}
	return change
}

// servedJSON returns nil for no object.
func servedJSON(object *storage.Object) []byte {
	if object == nil {
		return nil
	}
	// This is room for the revision and the path's key.
	const added = 80
	return object.AppendJSON(make([]byte, 0, len(object.Body)+len(object.Path)+added), false)
}

// encodeChange splices in the objects' bytes, which the encoder would scan and copy once more.
func encodeChange(change v1alpha1.Change) ([]byte, error) {
	old, next := change.Old, change.New
	change.Old, change.New = nil, nil
	head, err := json.Marshal(change)
	if err != nil {
		return nil, err
	}
	body := append(make([]byte, 0, len(head)+len(old)+len(next)+16), head[:len(head)-1]...)
	if old != nil {
		body = append(append(body, `,"old":`...), old...)
	}
	if next != nil {
		body = append(append(body, `,"new":`...), next...)
	}
	return append(body, '}'), nil
}
