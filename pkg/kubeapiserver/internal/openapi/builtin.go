package openapi

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	endpoints "k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/kube-openapi/pkg/builder"
	"k8s.io/kube-openapi/pkg/builder3"
	"k8s.io/kube-openapi/pkg/common"
	"k8s.io/kube-openapi/pkg/handler"
	"k8s.io/kube-openapi/pkg/validation/spec"
	generated "k8s.io/kubernetes/pkg/generated/openapi"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

// builtIns reads Kubernetes's generated definitions. They take megabytes, so
// they are made on first use and last only as long as one document's build.
type builtIns struct {
	version Version
	all     map[string]common.OpenAPIDefinition
	namer   *endpoints.DefinitionNamer
}

func (b *builtIns) load() {
	if b.all == nil {
		b.all = generated.GetOpenAPIDefinitions(func(name string) spec.Ref {
			return spec.MustCreateRef(b.version.refPrefix() + common.EscapeJsonPointer(name))
		})
		b.namer = endpoints.NewDefinitionNamer(scheme.Scheme)
	}
}

// meta returns ObjectMeta, ListMeta and what they refer to.
func (b *builtIns) meta() (*models, error) {
	return b.closure(metav1.ObjectMeta{}.OpenAPIModelName(), metav1.ListMeta{}.OpenAPIModelName())
}

// models describes a kind that is newer than this binary as a bare object.
func (b *builtIns) models(r Resource) (*models, error) {
	b.load()
	object, objectErr := scheme.Scheme.ToOpenAPIDefinitionName(r.Kind)
	list, listErr := scheme.Scheme.ToOpenAPIDefinitionName(r.Kind.GroupVersion().WithKind(r.ListKind))
	_, hasObject := b.all[object]
	_, hasList := b.all[list]
	if objectErr != nil || listErr != nil || !hasObject || !hasList {
		return opaqueModels(r)
	}
	return b.closure(object, list)
}

func (b *builtIns) closure(object, list string) (*models, error) {
	b.load()
	all := func(common.ReferenceCallback) map[string]common.OpenAPIDefinition { return b.all }
	m := &models{object: object, list: list, definitions: definitions{}}

	if b.version == V3 {
		schemas, err := builder3.BuildOpenAPIDefinitionsForResources(&common.OpenAPIV3Config{GetDefinitions: all, GetDefinitionName: b.namer.GetDefinitionName}, object, list)
		if err != nil {
			return nil, err
		}
		for name, schema := range schemas {
			if m.definitions[name], err = json.Marshal(schema); err != nil {
				return nil, err
			}
		}
		return m, nil
	}

	swagger, err := builder.BuildOpenAPIDefinitionsForResources(&common.Config{Info: &spec.Info{}, GetDefinitions: all, GetDefinitionName: b.namer.GetDefinitionName}, object, list)
	if err != nil {
		return nil, err
	}
	for name, schema := range handler.PruneDefaults(swagger.Definitions) {
		if m.definitions[name], err = json.Marshal(schema); err != nil {
			return nil, err
		}
	}
	return m, nil
}
