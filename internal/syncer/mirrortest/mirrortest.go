// Package mirrortest compares a store with what kcp serves.
package mirrortest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Object is one version of an object as its workspace serves it.
type Object struct {
	Resource    schema.GroupVersionResource
	Shard, Path string
	JSON        []byte
}

// Equal returns nil if what the store has of the resources, within the filter,
// is exactly the given objects as kcpedia is to serve them.
func Equal(ctx context.Context, store storage.Reader, resources []schema.GroupVersionResource, filter storage.Filter, objects []Object) error {
	want := map[string]map[string]any{}
	for _, o := range objects {
		object, err := expected(o)
		if err != nil {
			return err
		}
		want[identify(o.Resource, o.JSON)] = object
	}
	var query storage.Query
	for _, resource := range resources {
		query.Sources = append(query.Sources, storage.Source{Resource: resource, Filter: filter})
	}

	var problems []string
	_, err := store.List(ctx, query, func(o *storage.Object) error {
		served := o.AppendJSON(nil, false)
		got, err := decode(served)
		if err != nil {
			return err
		}
		delete(got["metadata"].(map[string]any), "resourceVersion")
		key := identify(o.Resource, served)
		if want[key] == nil {
			problems = append(problems, "only the mirror has "+key)
		} else if !reflect.DeepEqual(want[key], got) {
			problems = append(problems, fmt.Sprintf("%s differs (-kcp +mirror):\n%.2000s", key, cmp.Diff(want[key], got)))
		}
		delete(want, key)
		return nil
	})
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(want)) {
		problems = append(problems, "only kcp has "+key)
	}
	if len(problems) > 0 {
		return fmt.Errorf("%d differences, among them:\n%s", len(problems), strings.Join(problems[:min(len(problems), 5)], "\n"))
	}
	return nil
}

func identify(resource schema.GroupVersionResource, object []byte) string {
	metadata := gjson.GetBytes(object, "metadata")
	return fmt.Sprintf("%s %s %s|%s/%s", resource.GroupResource(), resource.Version,
		metadata.Get(`annotations.kcp\.io/cluster`).Str, metadata.Get("namespace").Str, metadata.Get("name").Str)
}

func decode(text []byte) (object map[string]any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&object)
	return object, err
}

// expected makes the changes to an object that kcpedia promises, and no others.
func expected(o Object) (map[string]any, error) {
	object, err := decode(o.JSON)
	if err != nil {
		return nil, err
	}
	metadata, _ := object["metadata"].(map[string]any)
	annotations, ok := metadata["annotations"].(map[string]any)
	if !ok {
		return nil, errors.New("an object from kcp has no annotations")
	}
	annotations[storage.AnnotationPath] = o.Path
	annotations[storage.AnnotationShard] = o.Shard
	annotations[storage.AnnotationSourceVersion] = metadata["resourceVersion"]
	delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
	delete(annotations, "kcp.io/original-api-version")
	delete(metadata, "resourceVersion")
	delete(metadata, "managedFields")
	if o.Resource.GroupResource() == (schema.GroupResource{Resource: "secrets"}) {
		delete(object, "data")
		delete(object, "stringData")
	}
	return object, nil
}

// Live returns nil if the store has streams and all of them are live.
func Live(ctx context.Context, store storage.Reader) error {
	statuses, err := store.Statuses(ctx)
	if err != nil {
		return err
	}
	if len(statuses) == 0 {
		return errors.New("there are no streams")
	}
	for _, s := range statuses {
		if s.Phase != storage.PhaseLive {
			return fmt.Errorf("%s on %s is %s: %s", s.Stream.Resource, s.Stream.Shard, s.Phase, s.Error)
		}
	}
	return nil
}

// Changes returns every change to the resources, or to all, after a revision.
func Changes(ctx context.Context, store storage.Reader, after int64, resources ...schema.GroupVersionResource) ([]storage.Change, error) {
	var changes []storage.Change
	for {
		page, err := store.Changes(ctx, after, resources)
		if err != nil {
			return nil, err
		}
		if changes, after = append(changes, page.Changes...), page.Through; !page.More {
			return changes, nil
		}
	}
}

// NoFalseDeletion returns an error if, after a revision, the store deleted one
// of the given objects, which kcp still has. It goes by UID.
func NoFalseDeletion(ctx context.Context, store storage.Reader, after int64, objects []Object) error {
	alive := map[string]bool{}
	for _, o := range objects {
		alive[identify(o.Resource, o.JSON)+" "+gjson.GetBytes(o.JSON, "metadata.uid").Str] = true
	}
	changes, err := Changes(ctx, store, after)
	for _, change := range changes {
		if old := change.Old; change.New == nil {
			if key := identify(old.Resource, old.Body) + " " + gjson.GetBytes(old.Body, "metadata.uid").Str; alive[key] {
				return fmt.Errorf("revision %d deleted %s, which kcp did not", change.Revision, key)
			}
		}
	}
	return err
}
