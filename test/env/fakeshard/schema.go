package fakeshard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Schema describes a resource. Do not change one that is in use.
type Schema struct {
	Resource schema.GroupResource
	Kind     string
	// Versions are the served versions.
	Versions   []string
	Namespaced bool
	// Default, unless empty, is served as the field "defaulted" of every object,
	// so that two schemas give different content for one stored object.
	Default string
	// Columns is the JSON array of each version's additionalPrinterColumns, or empty.
	Columns string
	// OpenAPI is each version's openAPIV3Schema. If it is empty, any fields are allowed.
	OpenAPI string
}

// Export is an APIExport of one resource. It need not exist as an object.
type Export struct {
	// Cluster is the export's workspace.
	Cluster, Name string
	// Schema is what a new binding gets.
	Schema *Schema
	// Virtual leaves a binding's storageVersions empty.
	Virtual bool
}

// Identity returns the export's identity hash.
func (e *Export) Identity() string { return "id-" + e.Cluster + "-" + e.Name }

// The resources that every workspace serves.
var (
	ConfigMaps   = builtIn("configmaps", "ConfigMap", true)
	Namespaces   = builtIn("namespaces", "Namespace", false)
	Secrets      = builtIn("secrets", "Secret", true)
	RoleBindings = builtIn("rolebindings.rbac.authorization.k8s.io", "RoleBinding", true)
	CRDs         = builtIn("customresourcedefinitions.apiextensions.k8s.io", "CustomResourceDefinition", false)

	APIBindings             = kcpSchema("apibindings.apis.kcp.io", "APIBinding")
	APIExports              = kcpSchema("apiexports.apis.kcp.io", "APIExport")
	APIExportEndpointSlices = kcpSchema("apiexportendpointslices.apis.kcp.io", "APIExportEndpointSlice")
	APIResourceSchemas      = kcpSchema("apiresourceschemas.apis.kcp.io", "APIResourceSchema")
	LogicalClusters         = kcpSchema("logicalclusters.core.kcp.io", "LogicalCluster")

	systemCRDs = []*Schema{APIBindings, APIExports, APIExportEndpointSlices, APIResourceSchemas, LogicalClusters}
	natives    = append([]*Schema{
		ConfigMaps, Namespaces, Secrets, RoleBindings, CRDs,
		builtIn("roles.rbac.authorization.k8s.io", "Role", true),
		builtIn("clusterroles.rbac.authorization.k8s.io", "ClusterRole", false),
		builtIn("clusterrolebindings.rbac.authorization.k8s.io", "ClusterRoleBinding", false),
	}, systemCRDs...)
)

// The resources that root exports. Every workspace binds Workspaces.
var (
	Workspaces = kcpSchema("workspaces.tenancy.kcp.io", "Workspace")
	Shards     = kcpSchema("shards.core.kcp.io", "Shard")

	TenancyExport = &Export{Cluster: "root", Name: "tenancy.kcp.io", Schema: Workspaces}
	ShardsExport  = &Export{Cluster: "root", Name: "shards.core.kcp.io", Schema: Shards}
)

func builtIn(resource, kind string, namespaced bool) *Schema {
	return &Schema{Resource: schema.ParseGroupResource(resource), Kind: kind, Versions: []string{"v1"}, Namespaced: namespaced}
}

func kcpSchema(resource, kind string) *Schema {
	return &Schema{Resource: schema.ParseGroupResource(resource), Kind: kind, Versions: []string{"v1alpha1"}}
}

func native(resource schema.GroupResource) *Schema {
	for _, s := range natives {
		if s.Resource == resource {
			return s
		}
	}
	return nil
}

// Name is that of the schema's APIResourceSchema.
func (s *Schema) Name() string {
	return strings.Join(s.Versions, "-") + s.Default + "." + s.Resource.String()
}

// uid stands for the UID of an APIResourceSchema.
func (s *Schema) uid() string {
	return strings.Join([]string{s.Resource.String(), strings.Join(s.Versions, "."), s.Default}, "-")
}

// crd returns the spec and status of the schema's CustomResourceDefinition.
func (s *Schema) crd(established bool) string {
	var versions []string
	for i, name := range s.Versions {
		openAPI := cmp.Or(s.OpenAPI, fmt.Sprintf(`{"type":"object","description":%s,"x-kubernetes-preserve-unknown-fields":true}`, quote(s.Default)))
		version := fmt.Sprintf(`{"name":%q,"served":true,"storage":%t,"schema":{"openAPIV3Schema":%s}`, name, i == 0, openAPI)
		if s.Columns != "" {
			version += `,"additionalPrinterColumns":` + s.Columns
		}
		versions = append(versions, version+"}")
	}
	scope, status := "Cluster", "False"
	if s.Namespaced {
		scope = "Namespaced"
	}
	if established {
		status = "True"
	}
	names := fmt.Sprintf(`{"plural":%q,"singular":%q,"kind":%q,"listKind":"%[3]sList"}`, s.Resource.Resource, strings.ToLower(s.Kind), s.Kind)
	return fmt.Sprintf(`"spec":{"group":%q,"names":%s,"scope":%q,"versions":[%s]},"status":{"acceptedNames":%[2]s,"conditions":[{"type":"Established","status":%[5]q}]}`,
		s.Resource.Group, names, scope, strings.Join(versions, ","), status)
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // Strings always encode.
	return quoted
}
