// Package scheme knows the Go types of the resources that are built into Kubernetes,
// external and internal, and decodes every other kind as unstructured.
package scheme

import (
	"fmt"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/install"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/util/json"
	apiregistration "k8s.io/kube-aggregator/pkg/apis/apiregistration/install"
	admissionregistration "k8s.io/kubernetes/pkg/apis/admissionregistration/install"
	apiserverinternal "k8s.io/kubernetes/pkg/apis/apiserverinternal/install"
	apps "k8s.io/kubernetes/pkg/apis/apps/install"
	authentication "k8s.io/kubernetes/pkg/apis/authentication/install"
	authorization "k8s.io/kubernetes/pkg/apis/authorization/install"
	autoscaling "k8s.io/kubernetes/pkg/apis/autoscaling/install"
	batch "k8s.io/kubernetes/pkg/apis/batch/install"
	certificates "k8s.io/kubernetes/pkg/apis/certificates/install"
	coordination "k8s.io/kubernetes/pkg/apis/coordination/install"
	core "k8s.io/kubernetes/pkg/apis/core/install"
	discovery "k8s.io/kubernetes/pkg/apis/discovery/install"
	events "k8s.io/kubernetes/pkg/apis/events/install"
	flowcontrol "k8s.io/kubernetes/pkg/apis/flowcontrol/install"
	lifecycle "k8s.io/kubernetes/pkg/apis/lifecycle/install"
	networking "k8s.io/kubernetes/pkg/apis/networking/install"
	node "k8s.io/kubernetes/pkg/apis/node/install"
	policy "k8s.io/kubernetes/pkg/apis/policy/install"
	rbac "k8s.io/kubernetes/pkg/apis/rbac/install"
	resource "k8s.io/kubernetes/pkg/apis/resource/install"
	scheduling "k8s.io/kubernetes/pkg/apis/scheduling/install"
	storage "k8s.io/kubernetes/pkg/apis/storage/install"
	storagemigration "k8s.io/kubernetes/pkg/apis/storagemigration/install"
)

// Scheme has the built-in types, with their defaults and conversions. Do not add to it.
var Scheme = newScheme()

// Codecs encodes the types of [Scheme] as JSON, YAML and protobuf.
var Codecs = serializer.NewCodecFactory(Scheme)

func newScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	admissionregistration.Install(scheme)
	apiextensions.Install(scheme)
	apiregistration.Install(scheme)
	apiserverinternal.Install(scheme)
	apps.Install(scheme)
	authentication.Install(scheme)
	authorization.Install(scheme)
	autoscaling.Install(scheme)
	batch.Install(scheme)
	certificates.Install(scheme)
	coordination.Install(scheme)
	core.Install(scheme)
	discovery.Install(scheme)
	events.Install(scheme)
	flowcontrol.Install(scheme)
	lifecycle.Install(scheme)
	networking.Install(scheme)
	node.Install(scheme)
	policy.Install(scheme)
	rbac.Install(scheme)
	resource.Install(scheme)
	scheduling.Install(scheme)
	storage.Install(scheme)
	storagemigration.Install(scheme)
	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	return scheme
}

// Decode reads JSON into the external Go type of a built-in kind, or into an
// [unstructured.Unstructured] for any other. It sets no defaults.
func Decode(kind schema.GroupVersionKind, data []byte) (runtime.Object, error) {
	if !Scheme.Recognizes(kind) {
		object, err := DecodeUnstructured(data)
		if err != nil {
			return nil, err
		}
		return object, nil
	}
	object, err := Scheme.New(kind)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, object); err != nil {
		return nil, fmt.Errorf("decode a %s: %w", kind.Kind, err)
	}
	return object, nil
}

// DecodeInternal reads a built-in kind from JSON into its internal Go type, with
// defaults set, as Kubernetes's printers expect it.
func DecodeInternal(kind schema.GroupVersionKind, data []byte) (runtime.Object, error) {
	if !Scheme.Recognizes(kind) {
		return nil, fmt.Errorf("%s is not built in", kind)
	}
	object, err := Decode(kind, data)
	if err != nil {
		return nil, err
	}
	Scheme.Default(object)
	return Scheme.UnsafeConvertToVersion(object, runtime.InternalGroupVersioner)
}

// DecodeUnstructured reads any JSON object. Integers keep all 64 bits.
func DecodeUnstructured(data []byte) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	if err := json.Unmarshal(data, &object.Object); err != nil {
		return nil, fmt.Errorf("decode an object: %w", err)
	}
	return object, nil
}
