package table

import (
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kubernetes/pkg/printers"
	"k8s.io/kubernetes/pkg/printers/internalversion"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

var generator = sync.OnceValue(func() *printers.HumanReadableGenerator {
	return printers.NewTableGenerator().With(internalversion.AddHandlers)
})

// BuiltIn returns the table that Kubernetes prints for a kind, wide columns
// included, or its default table for a kind that has no printer.
func BuiltIn(kind schema.GroupVersionKind) *Convertor {
	list, err := scheme.Scheme.New(schema.GroupVersionKind{Group: kind.Group, Version: runtime.APIVersionInternal, Kind: kind.Kind + "List"})
	if err != nil || !scheme.Scheme.Recognizes(kind) {
		return defaultTable()
	}
	empty, err := generator().GenerateTable(list, printers.GenerateOptions{Wide: true})
	if err != nil {
		return defaultTable()
	}

	// A Secret is stored without its data, which the printer would count as 0.
	omitted := -1
	if kind.GroupKind() == (schema.GroupKind{Kind: "Secret"}) {
		omitted = slices.IndexFunc(empty.ColumnDefinitions, func(c metav1.TableColumnDefinition) bool { return c.Name == "Data" })
	}

	raw := rawColumnsOf(kind.Kind, empty.ColumnDefinitions)
	return newConvertor("built-in "+kind.String(), empty.ColumnDefinitions, func(dst []byte, row *Row) ([]byte, error) {
		cells, err := printedCells(kind, row.object)
		if err != nil {
			return dst, err
		}
		for i, cell := range cells {
			if i > 0 {
				dst = append(dst, ',')
			}
			if i == omitted && row.member("data") == "" {
				cell = "<omitted>"
			}
			if dst, err = appendValue(dst, raw[i].cell(row, cell)); err != nil {
				return dst, err
			}
		}
		return dst, nil
	}).showing(raw...)
}

func printedCells(kind schema.GroupVersionKind, data []byte) ([]any, error) {
	object, err := scheme.DecodeInternal(kind, data)
	if err != nil {
		return nil, err
	}
	table, err := generator().GenerateTable(object, printers.GenerateOptions{Wide: true, NoHeaders: true})
	if err != nil {
		return nil, err
	}
	if len(table.Rows) != 1 {
		return nil, fmt.Errorf("the printer of %s made %d rows of one object", kind.Kind, len(table.Rows))
	}
	return table.Rows[0].Cells, nil
}

func defaultTable() *Convertor {
	created := metav1.TableColumnDefinition{Name: "Created At", Type: "date", Description: metadataDocs["creationTimestamp"]}
	return newConvertor("default", []metav1.TableColumnDefinition{nameHeading, created},
		join(nameCell, columnCell(Column{Type: "string", JSONPath: AgeColumn.JSONPath}))).showing(rawName, rawColumn{jsonPath: AgeColumn.JSONPath})
}
