package env

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const applyTimeout = time.Minute

// Decode splits YAML or JSON documents into objects.
func Decode(manifest string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	decoder := yaml.NewYAMLOrJSONDecoder(strings.NewReader(manifest), 4096)
	for {
		var document runtime.RawExtension
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("decode a manifest: %w", err)
		}
		if len(document.Raw) == 0 {
			continue
		}
		object := &unstructured.Unstructured{}
		if err := object.UnmarshalJSON(document.Raw); err != nil {
			return nil, fmt.Errorf("decode a manifest: %w", err)
		}
		objects = append(objects, object)
	}
}

// Apply is ApplyObject for each document of a manifest, in order.
func Apply(ctx context.Context, config *rest.Config, manifest string) error {
	objects, err := Decode(manifest)
	if err != nil {
		return err
	}
	for _, object := range objects {
		if _, err := ApplyObject(ctx, config, object); err != nil {
			return err
		}
	}
	return nil
}

// ApplyObject creates an object, or replaces the one of that name, and returns
// what was stored. The namespace defaults to "default". It waits up to a minute
// for a kind, namespace or permission that is not there yet.
func ApplyObject(ctx context.Context, config *rest.Config, object *unstructured.Unstructured) (stored *unstructured.Unstructured, err error) {
	err = proc.Eventually(ctx, applyTimeout, func(ctx context.Context) error {
		client, err := clientFor(ctx, config, object)
		if err != nil {
			return err
		}
		stored, err = createOrReplace(ctx, client, object)
		if isRejection(err) {
			return proc.Permanent(err)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("apply %s %s at %s: %w", object.GetKind(), object.GetName(), config.Host, err)
	}
	return stored, nil
}

func isRejection(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return false
	}
	code := status.Status().Code
	return code == http.StatusBadRequest || code == http.StatusUnprocessableEntity || code == http.StatusRequestEntityTooLarge
}

func createOrReplace(ctx context.Context, client dynamic.ResourceInterface, object *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	created, err := client.Create(ctx, object, metav1.CreateOptions{})
	if !apierrors.IsAlreadyExists(err) {
		return created, err
	}
	existing, err := client.Get(ctx, object.GetName(), metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	object = object.DeepCopy()
	object.SetResourceVersion(existing.GetResourceVersion())
	return client.Update(ctx, object, metav1.UpdateOptions{})
}

// clientFor asks discovery every time, because tests add and remove APIs.
func clientFor(ctx context.Context, config *rest.Config, object *unstructured.Unstructured) (dynamic.ResourceInterface, error) {
	kind := object.GroupVersionKind()
	resources, err := Discover(ctx, config, kind.GroupVersion())
	if err != nil {
		return nil, err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	for _, resource := range resources {
		if resource.Kind != kind.Kind || strings.Contains(resource.Name, "/") {
			continue
		}
		namespace := object.GetNamespace()
		if resource.Namespaced && namespace == "" {
			namespace = metav1.NamespaceDefault
		}
		return client.Resource(kind.GroupVersion().WithResource(resource.Name)).Namespace(namespace), nil
	}
	return nil, fmt.Errorf("%s is not served", kind)
}

// Discover lists the resources of one group and version.
func Discover(ctx context.Context, config *rest.Config, gv schema.GroupVersion) ([]metav1.APIResource, error) {
	prefix := "/apis/"
	if gv.Group == "" {
		prefix = "/api/"
	}
	body, err := Get(ctx, config, prefix+gv.String())
	if err != nil {
		return nil, err
	}
	var list metav1.APIResourceList
	if err := json.Unmarshal(body, &list); err != nil {
		return nil, fmt.Errorf("discover %s: %w", gv, err)
	}
	return list.APIResources, nil
}

// CheckCondition returns nil if object has a status condition of that type and
// status, and otherwise an error that shows its conditions.
func CheckCondition(object *unstructured.Unstructured, conditionType string, want metav1.ConditionStatus) error {
	var view struct {
		Status struct {
			Conditions []struct {
				Type    string                 `json:"type"`
				Status  metav1.ConditionStatus `json:"status"`
				Message string                 `json:"message"`
			} `json:"conditions"`
		} `json:"status"`
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &view); err != nil {
		return err
	}
	for _, condition := range view.Status.Conditions {
		if condition.Type == conditionType && condition.Status == want {
			return nil
		}
	}
	return fmt.Errorf("%s %s does not have %s=%s: %v", object.GetKind(), object.GetName(), conditionType, want, view.Status.Conditions)
}
