package kcp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Workspace is one workspace, reached directly on its shard as system:masters.
type Workspace struct {
	Path    string
	Cluster string // the logical cluster's name
	Shard   string
	Config  *rest.Config
	Client  dynamic.Interface

	owner *rest.Config
}

// Apply creates or replaces the objects of a YAML manifest, as env.Apply does.
func (w *Workspace) Apply(ctx context.Context, manifest string) error {
	if err := env.Apply(ctx, w.Config, manifest); err != nil {
		return fmt.Errorf("%s: %w", w.Path, err)
	}
	return nil
}

// List returns a resource's objects in all namespaces, or none if the workspace
// does not serve that resource and version.
func (w *Workspace) List(ctx context.Context, resource schema.GroupVersionResource) ([]unstructured.Unstructured, error) {
	list, err := w.Client.Resource(resource).List(ctx, metav1.ListOptions{})
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("list %s in %s: %w", resource.GroupResource(), w.Path, err)
	}
	return list.Items, nil
}

// Delete deletes an object and waits until it is gone.
func (w *Workspace) Delete(ctx context.Context, resource schema.GroupVersionResource, namespace, name string) error {
	client := w.Client.Resource(resource).Namespace(namespace)
	err := client.Delete(ctx, name, metav1.DeleteOptions{})
	if err == nil {
		err = proc.Eventually(ctx, settleTimeout, func(ctx context.Context) error {
			_, err := client.Get(ctx, name, metav1.GetOptions{})
			if apierrors.IsNotFound(err) {
				return nil
			}
			return errors.Join(errors.New("still there"), err)
		})
	}
	if err != nil {
		return fmt.Errorf("delete %s %s in %s: %w", resource.GroupResource(), name, w.Path, err)
	}
	return nil
}

const bindingManifest = `
apiVersion: apis.kcp.io/v1alpha1
kind: APIBinding
metadata: {name: %[2]q}
spec:
  reference:
    export: {path: %[1]q, name: %[2]q}
`

// Bind binds the export of the workspace at exportPath, with an APIBinding of
// the export's name, and waits as WaitBound does.
func (w *Workspace) Bind(ctx context.Context, exportPath, export string) error {
	if err := w.Apply(ctx, fmt.Sprintf(bindingManifest, exportPath, export)); err != nil {
		return err
	}
	return w.WaitBound(ctx, export)
}

type bindingView struct {
	Status struct {
		Phase          string `json:"phase"`
		BoundResources []struct {
			Group           string   `json:"group"`
			Resource        string   `json:"resource"`
			StorageVersions []string `json:"storageVersions"`
		} `json:"boundResources"`
	} `json:"status"`
}

// WaitBound returns when an APIBinding is bound and its resources are in discovery.
func (w *Workspace) WaitBound(ctx context.Context, binding string) error {
	err := proc.Eventually(ctx, settleTimeout, func(ctx context.Context) error {
		object, err := w.Client.Resource(APIBindings).Get(ctx, binding, metav1.GetOptions{})
		if err != nil {
			return err
		}
		var view bindingView
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &view); err != nil {
			return proc.Permanent(err)
		}
		if view.Status.Phase != "Bound" {
			return fmt.Errorf("not bound: %v", object.Object["status"])
		}
		for _, bound := range view.Status.BoundResources {
			if err := w.serves(ctx, bound.Group, bound.Resource, bound.StorageVersions); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("wait for APIBinding %s in %s: %w", binding, w.Path, err)
	}
	return nil
}

// serves is nil if discovery has the resource in one of the versions, or if there are none.
func (w *Workspace) serves(ctx context.Context, group, resource string, versions []string) error {
	var errs []error
	for _, version := range versions {
		served, err := env.Discover(ctx, w.Config, schema.GroupVersion{Group: group, Version: version})
		if slices.ContainsFunc(served, func(r metav1.APIResource) bool { return r.Name == resource }) {
			return nil
		}
		errs = append(errs, fmt.Errorf("%s.%s.%s is not in discovery", resource, version, group), err)
	}
	return errors.Join(errs...)
}

// IdentityHash waits for an APIExport of this workspace to get its identity.
func (w *Workspace) IdentityHash(ctx context.Context, export string) (hash string, err error) {
	err = proc.Eventually(ctx, settleTimeout, func(ctx context.Context) error {
		object, err := w.Client.Resource(APIExports).Get(ctx, export, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if hash = text(object, "status", "identityHash"); hash == "" {
			return fmt.Errorf("APIExport %s in %s has no identity", export, w.Path)
		}
		return nil
	})
	return hash, err
}
