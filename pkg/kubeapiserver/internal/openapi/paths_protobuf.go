package openapi

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/google/gnostic-models/compiler"
	gnostic "github.com/google/gnostic-models/openapiv2"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// pathsToProtobuf returns a v2 document of just the paths. It is what gnostic would
// parse from their JSON, which takes many times as long.
func pathsToProtobuf(paths map[string]pathItem) ([]byte, error) {
	converted := &gnostic.Paths{}
	actions, kinds := extensions[string]{}, extensions[metav1.GroupVersionKind]{}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		get := paths[path].Get
		ok := get.Responses["200"]
		response := &gnostic.Response{
			Description: ok.Description,
			Schema:      &gnostic.SchemaItem{Oneof: &gnostic.SchemaItem_Schema{Schema: &gnostic.Schema{XRef: ok.Schema.Ref}}},
		}
		converted.Path = append(converted.Path, &gnostic.NamedPathItem{Name: path, Value: &gnostic.PathItem{
			Parameters: parametersToProtobuf(paths[path].Parameters),
			Get: &gnostic.Operation{
				OperationId: get.ID, Description: get.Description, Produces: get.Produces, Parameters: parametersToProtobuf(get.Parameters),
				Responses: &gnostic.Responses{ResponseCode: []*gnostic.NamedResponseValue{
					{Name: "200", Value: &gnostic.ResponseValue{Oneof: &gnostic.ResponseValue_Response{Response: response}}},
				}},
				VendorExtension: []*gnostic.NamedAny{
					{Name: "x-kubernetes-action", Value: actions.of(get.Action)}, {Name: kindExtension, Value: kinds.of(get.Kind)},
				},
			},
		}})
	}
	return proto.Marshal(&gnostic.Document{Paths: converted})
}

// extensions holds values as gnostic keeps those of extensions, in YAML, which is slow to write.
type extensions[Value string | metav1.GroupVersionKind] map[Value]*gnostic.Any

func (e extensions[Value]) of(value Value) *gnostic.Any {
	if e[value] == nil {
		text, _ := json.Marshal(value) // Both are only strings.
		node, _ := toNode(gjson.ParseBytes(text))
		e[value] = &gnostic.Any{Yaml: string(compiler.Marshal(node))}
	}
	return e[value]
}

func parametersToProtobuf(parameters []parameter) []*gnostic.ParametersItem {
	items := make([]*gnostic.ParametersItem, len(parameters))
	for i, p := range parameters {
		converted := &gnostic.NonBodyParameter{Oneof: &gnostic.NonBodyParameter_QueryParameterSubSchema{
			QueryParameterSubSchema: &gnostic.QueryParameterSubSchema{Name: p.Name, In: p.In, Type: p.Type},
		}}
		if p.In == "path" {
			converted.Oneof = &gnostic.NonBodyParameter_PathParameterSubSchema{
				PathParameterSubSchema: &gnostic.PathParameterSubSchema{Name: p.Name, In: p.In, Type: p.Type, Required: p.Required},
			}
		}
		items[i] = &gnostic.ParametersItem{Oneof: &gnostic.ParametersItem_Parameter{
			Parameter: &gnostic.Parameter{Oneof: &gnostic.Parameter_NonBodyParameter{NonBodyParameter: converted}},
		}}
	}
	return items
}
