package scheme_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/apis/core"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

var (
	secret = corev1.SchemeGroupVersion.WithKind("Secret")
	widget = schema.GroupVersionKind{Group: "example.io", Version: "v1", Kind: "Widget"}
)

func TestOnlyTheInternalFormHasDefaults(t *testing.T) {
	data := []byte(`{"metadata":{"name":"a"}}`)
	external, err := scheme.Decode(secret, data)
	if got, ok := external.(*corev1.Secret); err != nil || !ok || got.Name != "a" || got.Type != "" {
		t.Errorf("external: got %#v, %v", external, err)
	}
	internal, err := scheme.DecodeInternal(secret, data)
	if got, ok := internal.(*core.Secret); err != nil || !ok || got.Name != "a" || got.Type != core.SecretTypeOpaque {
		t.Errorf("internal: got %#v, %v", internal, err)
	}
}

func TestOtherKindsAreUnstructuredAndKeepLargeIntegers(t *testing.T) {
	data := []byte(`{"size":9007199254740993}`)
	object, err := scheme.Decode(widget, data)
	if got, ok := object.(*unstructured.Unstructured); err != nil || !ok || got.Object["size"] != int64(9007199254740993) {
		t.Errorf("got %#v, %v", object, err)
	}
	if _, err := scheme.DecodeInternal(widget, data); err == nil {
		t.Error("a custom kind has an internal form")
	}
}

func TestMalformedJSONIsAnError(t *testing.T) {
	for _, kind := range []schema.GroupVersionKind{secret, widget} {
		if object, err := scheme.Decode(kind, []byte(`{"metadata":`)); err == nil || object != nil {
			t.Errorf("%s: got %#v, %v", kind.Kind, object, err)
		}
	}
}
