package stack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// Live is a condition that holds when a fleet reader's server is ready to answer
// and every stream is live.
func Live(reader *rest.Config) func(context.Context) error {
	return func(ctx context.Context) error {
		body, err := env.Get(ctx, reader, "/apis/kcpedia.io/v1alpha1/syncstatuses")
		if err != nil {
			return err
		}
		var statuses struct {
			Items []struct{ Shard, Resource, Phase, Error string }
		}
		if err := json.Unmarshal(body, &statuses); err != nil {
			return err
		}
		if len(statuses.Items) == 0 {
			return errors.New("there are no streams")
		}
		for _, stream := range statuses.Items {
			if stream.Phase != string(storage.PhaseLive) {
				return fmt.Errorf("a stream is not live: %+v", stream)
			}
		}
		_, err = env.Get(ctx, reader, "/apis/kcpedia.io/v1alpha1/scopes/root")
		return err
	}
}

// WaitLive waits for [Live].
func WaitLive(ctx context.Context, reader *rest.Config) error {
	return proc.Eventually(ctx, Timeout, Live(reader))
}

// Mirrored is a condition that holds when an apiserver, asked by a fleet reader
// with no mount, has what kcp has of some resources in each of the workspaces.
func Mirrored(reader *rest.Config, workspaces []*kcp.Workspace, resources ...schema.GroupVersionResource) func(context.Context) error {
	return func(ctx context.Context) error {
		for _, workspace := range workspaces {
			if _, err := env.Get(ctx, Scope(reader, workspace.Path), "/api"); err != nil {
				return err
			}
			for _, resource := range resources {
				truth, err := workspace.List(ctx, resource)
				if err != nil {
					return err
				}
				served, err := List(ctx, Scope(reader, workspace.Path), resource, metav1.ListOptions{})
				if err != nil && !apierrors.IsNotFound(err) {
					return err
				}
				objects := make([]kcp.Object, len(truth))
				for i := range truth {
					objects[i] = kcp.Object{Unstructured: truth[i], Workspace: workspace}
				}
				if err := Compare(objects, served); err != nil {
					return fmt.Errorf("%s in %s: %w", resource.Resource, workspace.Path, err)
				}
			}
		}
		return nil
	}
}

// WaitMirrored waits for [Mirrored].
func WaitMirrored(ctx context.Context, reader *rest.Config, workspaces []*kcp.Workspace, resources ...schema.GroupVersionResource) error {
	return proc.Eventually(ctx, Timeout, Mirrored(reader, workspaces, resources...))
}

// List returns one page of a resource in all namespaces. It logs no warnings.
func List(ctx context.Context, config *rest.Config, resource schema.GroupVersionResource, options metav1.ListOptions) ([]unstructured.Unstructured, error) {
	config = rest.CopyConfig(config)
	if config.WarningHandler == nil && config.WarningHandlerWithContext == nil {
		config.WarningHandler = rest.NoWarnings{}
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	list, err := client.Resource(resource).List(ctx, options)
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

// Compare returns nil if the served objects are kcp's, in any order, value for
// value but for the differences that kcpedia documents.
func Compare(truth []kcp.Object, served []unstructured.Unstructured) error {
	want := make([]unstructured.Unstructured, len(truth))
	for i, original := range truth {
		object := original.DeepCopy()
		annotations := object.GetAnnotations()
		if annotations == nil {
			annotations = map[string]string{}
		}
		delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
		delete(annotations, "kcp.io/original-api-version")
		annotations[storage.AnnotationCluster] = original.Workspace.Cluster
		annotations[storage.AnnotationPath] = original.Workspace.Path
		annotations[storage.AnnotationShard] = original.Workspace.Shard
		annotations[storage.AnnotationSourceVersion] = object.GetResourceVersion()
		object.SetAnnotations(annotations)
		object.SetManagedFields(nil)
		want[i] = *object
	}
	if diff := cmp.Diff(normalized(want), normalized(served)); diff != "" {
		return fmt.Errorf("the objects differ (-kcp +kcpedia):\n%s", diff)
	}
	return nil
}

func normalized(objects []unstructured.Unstructured) []unstructured.Unstructured {
	copies := make([]unstructured.Unstructured, len(objects))
	for i := range objects {
		objects[i].DeepCopyInto(&copies[i])
		copies[i].SetResourceVersion("")
	}
	slices.SortFunc(copies, func(a, b unstructured.Unstructured) int { return strings.Compare(Name(&a), Name(&b)) })
	return copies
}

// Name spells a served object as <path>/<namespace>/<name>, or as <path>/<name>.
func Name(object metav1.Object) string {
	return strings.Replace(object.GetAnnotations()[storage.AnnotationPath]+"/"+object.GetNamespace()+"/"+object.GetName(), "//", "/", 1)
}

// Names returns the [Name] of each object, in the same order.
func Names(objects []unstructured.Unstructured) []string {
	names := make([]string, len(objects))
	for i := range objects {
		names[i] = Name(&objects[i])
	}
	return names
}
