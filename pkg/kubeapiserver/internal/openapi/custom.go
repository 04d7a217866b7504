package openapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	gnostic "github.com/google/gnostic-models/openapiv2"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/controller/openapi/builder"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/klog/v2"
	"k8s.io/kube-openapi/pkg/handler"
	"k8s.io/kube-openapi/pkg/util/proto"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// customModels describes a resource by its CustomResourceDefinition. Clients
// refuse a whole document for one bad definition, so one that they could not
// read is published as a bare object.
func customModels(ctx context.Context, version Version, r Resource, crd []byte, meta *models) (*models, error) {
	m, err := convert(version, r, crd)
	if err == nil {
		err = checkReadable(version, m, meta)
	}
	if err != nil {
		klog.FromContext(ctx).Info("Publishing a schema without its fields", "openapi", version, "kind", r.Kind, "schema", r.Schema.ID, "err", err)
		return opaqueModels(r)
	}
	return m, nil
}

func convert(version Version, r Resource, definition []byte) (_ *models, err error) {
	// The builder expects a definition that an API server has validated.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the OpenAPI builder panicked: %v", cause)
		}
	}()
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if err := utiljson.Unmarshal(definition, crd); err != nil {
		return nil, err
	}
	crd.Spec.Group, crd.Spec.Names.Kind, crd.Spec.Names.ListKind = r.Kind.Group, r.Kind.Kind, r.ListKind
	crd.Spec.Names.Plural = r.Schema.Resource.Resource

	m := newModels(r)
	var object, list *spec.Schema
	if version == V2 {
		built, err := builder.BuildOpenAPIV2(crd, r.Kind.Version, builder.Options{V2: true, StripNullable: true})
		if err != nil {
			return nil, err
		}
		pruned := handler.PruneDefaults(built.Definitions)
		object, list = new(pruned[m.object]), new(pruned[m.list])
	} else {
		built, err := builder.BuildOpenAPIV3(crd, r.Kind.Version, builder.Options{})
		if err != nil {
			return nil, err
		}
		object, list = built.Components.Schemas[m.object], built.Components.Schemas[m.list]
	}
	if object == nil || list == nil {
		return nil, errors.New("the OpenAPI builder left out the kind")
	}
	return m, m.define(object, list)
}

// checkReadable reads a document of just these models the way that kubectl does.
func checkReadable(version Version, m, meta *models) error {
	all := maps.Clone(meta.definitions)
	maps.Copy(all, m.definitions)
	document, err := version.encode(map[string]pathItem{}, all)
	if err != nil {
		return err
	}
	if version == V3 {
		_, err := version.toProtobuf(document)
		return err
	}
	parsed, err := gnostic.ParseDocument(document)
	if err != nil {
		return err
	}
	_, err = proto.NewOpenAPIData(parsed)
	return err
}

// opaqueModels describes a resource whose fields are not known.
func opaqueModels(r Resource) (*models, error) {
	opaque := func(kind string) *spec.Schema {
		s := new(spec.Schema).Typed("object", "").WithDescription("The fields of " + kind + " are not published.")
		s.AddExtension("x-kubernetes-preserve-unknown-fields", true)
		s.AddExtension("x-kubernetes-group-version-kind", []metav1.GroupVersionKind{{Group: r.Kind.Group, Version: r.Kind.Version, Kind: kind}})
		return s
	}
	m := newModels(r)
	return m, m.define(opaque(r.Kind.Kind), opaque(r.ListKind))
}

func newModels(r Resource) *models {
	return &models{object: modelName(r.Kind), list: modelName(r.Kind.GroupVersion().WithKind(r.ListKind)), definitions: definitions{}}
}

func (m *models) define(object, list *spec.Schema) (err error) {
	if m.definitions[m.object], err = json.Marshal(object); err != nil {
		return err
	}
	m.definitions[m.list], err = json.Marshal(list)
	return err
}

// modelName is the name that Kubernetes gives the definition of a custom kind.
func modelName(kind schema.GroupVersionKind) string {
	labels := strings.Split(kind.Group, ".")
	slices.Reverse(labels)
	return strings.Join(append(labels, kind.Version, kind.Kind), ".")
}
