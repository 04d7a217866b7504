package openapi

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// These types hold both versions of OpenAPI: v3 nests what v2 has in place.
type (
	pathItem struct {
		Get        operation   `json:"get"`
		Parameters []parameter `json:"parameters,omitempty"`
	}
	operation struct {
		ID          string                  `json:"operationId"`
		Description string                  `json:"description"`
		Produces    []string                `json:"produces,omitempty"`
		Parameters  []parameter             `json:"parameters,omitempty"`
		Responses   map[string]reply        `json:"responses"`
		Action      string                  `json:"x-kubernetes-action"`
		Kind        metav1.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
	}
	parameter struct {
		Name     string     `json:"name"`
		In       string     `json:"in"`
		Required bool       `json:"required,omitempty"`
		Type     string     `json:"type,omitempty"`
		Schema   *valueType `json:"schema,omitempty"`
	}
	reply struct {
		Description string             `json:"description"`
		Schema      *valueType         `json:"schema,omitempty"`
		Content     map[string]content `json:"content,omitempty"`
	}
	content struct {
		Schema *valueType `json:"schema"`
	}
	valueType struct {
		Type string `json:"type,omitempty"`
		Ref  string `json:"$ref,omitempty"`
	}
)

var mediaTypes = []string{"application/json", "application/yaml"}

// Path returns the path that a group version is served at.
func Path(gv schema.GroupVersion) string {
	if gv.Group == "" {
		return "/api/" + gv.Version
	}
	return "/apis/" + gv.String()
}

func addPaths(paths map[string]pathItem, v Version, r Resource, objectModel, listModel string) {
	root, plural := Path(r.Kind.GroupVersion()), "/"+r.Schema.Resource.Resource
	id := camelCase(r.Kind.Group + "." + r.Kind.Version)
	list := func(id string, inPath []parameter) pathItem {
		get := v.operation("list", "list"+id, "List objects of kind "+r.Kind.Kind+".", r, listModel)
		get.Parameters = v.listParameters(slices.Contains(r.Verbs, "watch"))
		return pathItem{Get: get, Parameters: inPath}
	}

	var inPath []parameter
	canList := slices.Contains(r.Verbs, "list")
	if r.Schema.Namespaced {
		if canList {
			paths[root+plural] = list(id+r.Kind.Kind+"ForAllNamespaces", nil)
		}
		root, id = root+"/namespaces/{namespace}", id+"Namespaced"
		inPath = []parameter{v.parameter("path", "namespace", "string")}
	}
	if canList {
		paths[root+plural] = list(id+r.Kind.Kind, inPath)
	}
	if slices.Contains(r.Verbs, "get") {
		paths[root+plural+"/{name}"] = pathItem{
			Get:        v.operation("get", "read"+id+r.Kind.Kind, "Read one "+r.Kind.Kind+".", r, objectModel),
			Parameters: append(slices.Clone(inPath), v.parameter("path", "name", "string")),
		}
	}
}

func (v Version) operation(action, id, description string, r Resource, model string) operation {
	o := operation{ID: id, Description: description, Action: action, Kind: metav1.GroupVersionKind(r.Kind)}
	ok, result := reply{Description: "OK"}, &valueType{Ref: v.refPrefix() + model}
	if v == V2 {
		o.Produces, ok.Schema = mediaTypes, result
	} else {
		ok.Content = map[string]content{}
		for _, mediaType := range mediaTypes {
			ok.Content[mediaType] = content{result}
		}
	}
	o.Responses = map[string]reply{"200": ok}
	return o
}

func (v Version) listParameters(watch bool) []parameter {
	parameters := []parameter{
		v.parameter("query", "labelSelector", "string"),
		v.parameter("query", "fieldSelector", "string"),
		v.parameter("query", "limit", "integer"),
		v.parameter("query", "continue", "string"),
		v.parameter("query", "resourceVersion", "string"),
		v.parameter("query", "resourceVersionMatch", "string"),
		v.parameter("query", "timeoutSeconds", "integer"),
	}
	if watch {
		parameters = append(parameters,
			v.parameter("query", "watch", "boolean"),
			v.parameter("query", "allowWatchBookmarks", "boolean"),
			v.parameter("query", "sendInitialEvents", "boolean"))
	}
	return parameters
}

func (v Version) parameter(in, name, dataType string) parameter {
	p := parameter{Name: name, In: in, Required: in == "path"}
	if v == V2 {
		p.Type = dataType
	} else {
		p.Schema = &valueType{Type: dataType}
	}
	return p
}

func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' })
	for i, word := range words {
		words[i] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
