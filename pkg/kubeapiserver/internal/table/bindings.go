package table

import (
	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/health"
)

type extraColumn struct {
	heading  metav1.TableColumnDefinition
	cell     cellsFunc
	jsonPath string
}

// bindingColumns are what APIBindings add under -o wide.
func bindingColumns() []extraColumn {
	export := Column{Name: "Export", Type: "string", Priority: 1, Description: "The APIExport that the binding refers to."}
	phase := Column{Name: "Phase", Type: "string", Priority: 1, Description: "The phase of the binding.", JSONPath: ".status.phase"}
	reason := Column{Name: "Reason", Type: "string", Priority: 1, Description: "Why the binding is not healthy."}
	return []extraColumn{{heading(export), exportCell, ""}, {heading(phase), columnCell(phase), phase.JSONPath}, {heading(reason), reasonCell, ""}}
}

func reasonCell(dst []byte, row *Row) ([]byte, error) {
	if reason := health.Of(row.object).Reason; reason != "" {
		return gjson.AppendJSONString(dst, reason), nil
	}
	return append(dst, "null"...), nil
}

// exportCell is <path>:<name>, or the name alone for an export in the binding's workspace.
func exportCell(dst []byte, row *Row) ([]byte, error) {
	name := gjson.Parse(row.member("spec", "reference", "export", "name")).Str
	if name == "" {
		return append(dst, "null"...), nil
	}
	if path := gjson.Parse(row.member("spec", "reference", "export", "path")).Str; path != "" {
		name = path + ":" + name
	}
	return gjson.AppendJSONString(dst, name), nil
}
