package v1alpha1

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// SchemaIDPrefix starts the ID of a schema that is compiled into the apiserver.
const SchemaIDPrefix = "kcpedia.io/static/"

//go:embed definitions.yaml
var definitions string

// Schema returns the schema of one of the group's resources.
func Schema(resource schema.GroupVersionResource) *storage.Schema {
	return schemas()[resource.Resource]
}

var schemas = sync.OnceValue(func() map[string]*storage.Schema {
	byResource := map[string]*storage.Schema{}
	for document := range strings.SplitSeq(definitions, "\n---\n") {
		var spec apiextensionsv1.CustomResourceDefinitionSpec
		utilruntime.Must(yaml.UnmarshalStrict([]byte(document), &spec))
		byResource[spec.Names.Plural] = StaticSchema(spec)
	}
	return byResource
})

// StaticSchema makes a schema, which carries its definition, of a spec with one version.
func StaticSchema(spec apiextensionsv1.CustomResourceDefinitionSpec) *storage.Schema {
	resource := schema.GroupResource{Group: spec.Group, Resource: spec.Names.Plural}
	definition, err := json.Marshal(apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: resource.String()},
		Spec:       spec,
		Status:     apiextensionsv1.CustomResourceDefinitionStatus{AcceptedNames: spec.Names},
	})
	utilruntime.Must(err)
	return &storage.Schema{
		ID:         SchemaIDPrefix + resource.String(),
		Origin:     storage.OriginSystem,
		Resource:   resource,
		Versions:   []string{spec.Versions[0].Name},
		Kind:       spec.Names.Kind,
		ListKind:   spec.Names.ListKind,
		Singular:   spec.Names.Singular,
		Categories: spec.Names.Categories,
		Namespaced: spec.Scope == apiextensionsv1.NamespaceScoped,
		Definition: definition,
	}
}
