package table

import (
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type extraColumn struct {
	heading metav1.TableColumnDefinition
	cell    cellsFunc
}

// bindingColumns are what APIBindings add under -o wide.
func bindingColumns() []extraColumn {
	export := Column{Name: "Export", Type: "string", Priority: 1, Description: "The APIExport that the binding refers to."}
	phase := Column{Name: "Phase", Type: "string", Priority: 1, Description: "The phase of the binding.", JSONPath: ".status.phase"}
	reason := Column{
		Name: "Reason", Type: "string", Priority: 1, Description: "The reason of the first condition that is false.",
		JSONPath: `.status.conditions[?(@.status=="False")].reason`,
	}
	return []extraColumn{{heading(export), exportCell}, {heading(phase), columnCell(phase)}, {heading(reason), columnCell(reason)}}
}

// exportCell is <path>:<name>, or the name alone for an export in the binding's workspace.
func exportCell(dst []byte, row *Row) ([]byte, error) {
	export := get(row.member("spec"), "reference.export").Raw
	name := get(export, "name").Str
	if name == "" {
		return append(dst, "null"...), nil
	}
	if path := get(export, "path").Str; path != "" {
		name = path + ":" + name
	}
	return gjson.AppendJSONString(dst, name), nil
}
