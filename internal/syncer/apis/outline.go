package apis

import (
	"encoding/json"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Column is a column of a table, with a string at a JSONPath.
type Column struct{ Name, JSONPath string }

// Outline returns the schema of a custom resource whose CRD cannot be read, from its
// entries in discovery: one for each version. It allows any fields.
func Outline(versions []metav1.APIResource, origin storage.Origin, columns ...Column) *storage.Schema {
	first := versions[0]
	crd := apiextensionsv1.CustomResourceDefinition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{
		Group: first.Group,
		Scope: apiextensionsv1.ClusterScoped,
		Names: apiextensionsv1.CustomResourceDefinitionNames{
			Plural: first.Name, Singular: strings.ToLower(first.Kind), Kind: first.Kind, ListKind: first.Kind + "List",
			ShortNames: first.ShortNames, Categories: first.Categories,
		},
	}}
	if first.Namespaced {
		crd.Spec.Scope = apiextensionsv1.NamespaceScoped
	}
	var printed []apiextensionsv1.CustomResourceColumnDefinition
	for _, column := range columns {
		printed = append(printed, apiextensionsv1.CustomResourceColumnDefinition{Name: column.Name, Type: "string", JSONPath: column.JSONPath})
	}
	printed = append(printed, apiextensionsv1.CustomResourceColumnDefinition{Name: "Age", Type: "date", JSONPath: ".metadata.creationTimestamp"})
	for i, version := range versions {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: version.Version, Served: true, Storage: i == 0, AdditionalPrinterColumns: printed,
			Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}},
		})
	}
	text, _ := json.Marshal(crd) // A CRD always encodes.
	return ReadCRD(text, origin, false).Schema
}

// StandInSchema is that of the LogicalClusters that are made for a shard which shows none.
func StandInSchema() *storage.Schema {
	return Outline([]metav1.APIResource{{
		Group: kcp.LogicalClusters.Group, Version: "v1alpha1", Name: kcp.LogicalClusters.Resource, Kind: "LogicalCluster", Categories: []string{"kcp"},
	}}, storage.OriginSystem)
}
