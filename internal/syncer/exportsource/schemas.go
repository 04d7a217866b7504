package exportsource

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// resourceSchema is an APIResourceSchema, less what can change. It is immutable.
type resourceSchema struct {
	Metadata struct {
		Name              string
		UID               string
		CreationTimestamp metav1.Time
	}
	Spec struct {
		Group    string
		Names    apiextensionsv1.CustomResourceDefinitionNames
		Scope    apiextensionsv1.ResourceScope
		Versions []schemaVersion
	}
}

// schemaVersion differs from a CRD's version only in the place of the OpenAPI schema.
type schemaVersion struct {
	apiextensionsv1.CustomResourceDefinitionVersion
	Schema *apiextensionsv1.JSONSchemaProps `json:"schema"`
}

// readSchema returns nil if there is none of that name.
func (e *export) readSchema(ctx context.Context, name string) (*resourceSchema, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	read, err := kcpclient.GetJSON[resourceSchema](ctx, e.proxy, e.collection(kcp.APIResourceSchemas, "v1alpha1").ObjectPath(name))
	if kcpclient.Status(err).Code == http.StatusNotFound {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("get the APIResourceSchema %s: %w", name, err)
	}
	return read, nil
}

func (s *resourceSchema) serves(version string) bool {
	return slices.ContainsFunc(s.Spec.Versions, func(v schemaVersion) bool { return v.Name == version && v.Served })
}

// served returns the API of a workspace that is bound to the schema. The virtual workspace
// has only those of its versions that the export's present schema has too.
func (s *resourceSchema) served(present *resourceSchema, virtual bool) apis.Served {
	crd := apiextensionsv1.CustomResourceDefinition{
		ObjectMeta: metav1.ObjectMeta{CreationTimestamp: s.Metadata.CreationTimestamp},
		Spec:       apiextensionsv1.CustomResourceDefinitionSpec{Group: s.Spec.Group, Names: s.Spec.Names, Scope: s.Spec.Scope},
	}
	for _, v := range s.Spec.Versions {
		version := v.CustomResourceDefinitionVersion
		version.Schema = &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: v.Schema}
		version.Served = v.Served && (present == nil || present.serves(v.Name))
		crd.Spec.Versions = append(crd.Spec.Versions, version)
	}
	text, _ := json.Marshal(crd) // What has been decoded encodes.
	return apis.ReadCRD(text, storage.OriginBound, virtual)
}
