package sample

import (
	"context"
	"embed"
	"fmt"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/kcp"
)

// The workspace that has the exports, and their names.
const (
	Provider      = "root:providers"
	WidgetsExport = "widgets.example.io"
	RoutesExport  = "routes.example.io"
	SlicesExport  = "filteredvw.kcp.io"
)

// The exported resources.
var (
	Widgets = schema.GroupVersionResource{Group: "example.io", Version: "v1alpha1", Resource: "widgets"}
	Routes  = schema.GroupVersionResource{Group: "example.io", Version: "v1alpha1", Resource: "routes"}
	Slices  = schema.GroupVersionResource{Group: "filteredvw.kcp.io", Version: "v1alpha1", Resource: "filteredapiexportendpointslices"}
)

// missingExport is the name of the binding that can never bind.
const missingExport = "legacy.example.io"

//go:embed data/*.yaml
var data embed.FS

// node is a workspace to create, and the files in data to apply in it.
type node struct {
	path, shard string
	files       []string
	children    []node
}

var (
	provider = node{path: Provider, shard: kcp.RootShard, files: []string{"providers", "priya"}}
	tenants  = []node{
		{path: "root:acme", shard: kcp.RootShard, children: []node{
			{path: "root:acme:shop", shard: kcp.RootShard, files: []string{"acme-shop", "alice"}, children: []node{
				{path: "root:acme:shop:staging", shard: kcp.BetaShard, files: []string{"acme-shop-staging"}},
			}},
			{path: "root:acme:payments", shard: kcp.BetaShard, files: []string{"acme-payments", "alice"}},
		}},
		{path: "root:globex", shard: kcp.BetaShard, children: []node{
			{path: "root:globex:shop", shard: kcp.BetaShard, files: []string{"globex-shop"}},
			{path: "root:globex:research", shard: kcp.RootShard, files: []string{"globex-research"}},
		}},
	}
)

// Seed creates the sample in a kcp that does not have it, and returns when all
// of it can be read.
func Seed(ctx context.Context, fleet *kcp.Fleet) error {
	group, ctx := errgroup.WithContext(ctx)
	s := seeder{fleet: fleet, group: group, exported: make(chan struct{})}
	group.Go(func() error {
		w, err := fleet.CreateWorkspace(ctx, provider.path, provider.shard)
		if err != nil {
			return err
		}
		if err := Export(ctx, w); err != nil {
			return err
		}
		close(s.exported)
		return fill(ctx, w, provider.files)
	})
	s.grow(ctx, tenants)
	if err := group.Wait(); err != nil {
		return fmt.Errorf("seed the sample: %w", err)
	}
	return nil
}

// Export creates only the three schemas and exports, in any workspace.
func Export(ctx context.Context, w *kcp.Workspace) error {
	if err := fill(ctx, w, []string{"export-widgets", "export-routes", "export-slices"}); err != nil {
		return err
	}
	for _, export := range []string{WidgetsExport, RoutesExport, SlicesExport} {
		if _, err := w.IdentityHash(ctx, export); err != nil {
			return err
		}
	}
	return nil
}

type seeder struct {
	fleet    *kcp.Fleet
	group    *errgroup.Group
	exported chan struct{} // closed when the exports can be bound
}

func (s seeder) grow(ctx context.Context, nodes []node) {
	for _, n := range nodes {
		if !s.fleet.HasShard(n.shard) {
			n.shard = kcp.RootShard
		}
		s.group.Go(func() error {
			w, err := s.fleet.CreateWorkspace(ctx, n.path, n.shard)
			if err != nil {
				return err
			}
			s.grow(ctx, n.children)
			select {
			case <-s.exported:
				return fill(ctx, w, n.files)
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	}
}

func read(file string) ([]*unstructured.Unstructured, error) {
	manifest, err := data.ReadFile("data/" + file + ".yaml")
	if err != nil {
		return nil, err
	}
	return env.Decode(string(manifest))
}

// fill applies files, and does what a manifest can't: an owner reference gets
// the UID of the earlier object that it names.
func fill(ctx context.Context, w *kcp.Workspace, files []string) error {
	uids := map[string]types.UID{}
	for _, file := range files {
		objects, err := read(file)
		if err != nil {
			return err
		}
		for _, object := range objects {
			owners := object.GetOwnerReferences()
			for i, owner := range owners {
				owners[i].UID = uids[owner.Kind+"/"+owner.Name]
			}
			object.SetOwnerReferences(owners)
			key := object.GetKind() + "/" + object.GetName()
			if uids[key], err = create(ctx, w, object); err != nil {
				return fmt.Errorf("%s in %s: %w", key, w.Path, err)
			}
		}
	}
	return nil
}

// create also stands in for controllers: it writes the status that the manifest
// gives, and deletes an object that has a finalizer, which leaves it stuck.
func create(ctx context.Context, w *kcp.Workspace, object *unstructured.Unstructured) (types.UID, error) {
	stored, err := env.ApplyObject(ctx, w.Config, object)
	if err != nil {
		return "", err
	}
	resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
	client := w.Client.Resource(resource).Namespace(stored.GetNamespace())
	switch status, hasStatus := object.Object["status"]; {
	case hasStatus:
		stored.Object["status"] = status
		_, err = client.UpdateStatus(ctx, stored, metav1.UpdateOptions{})
	case len(object.GetFinalizers()) > 0:
		err = client.Delete(ctx, object.GetName(), metav1.DeleteOptions{})
	case resource == kcp.APIBindings && object.GetName() != missingExport:
		err = w.WaitBound(ctx, object.GetName())
	}
	return stored.GetUID(), err
}
