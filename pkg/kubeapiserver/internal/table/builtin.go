package table

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/tidwall/gjson"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	crdtable "k8s.io/apiextensions-apiserver/pkg/registry/customresourcedefinition/tableconvertor"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/kube-aggregator/pkg/apis/apiregistration"
	"k8s.io/kubernetes/pkg/printers"
	"k8s.io/kubernetes/pkg/printers/internalversion"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

var generator = sync.OnceValue(func() *printers.HumanReadableGenerator {
	return printers.NewTableGenerator().With(internalversion.AddHandlers)
})

// printer makes the table of an internal object or list.
type printer func(runtime.Object) (*metav1.Table, error)

func printerOf(kind schema.GroupKind) printer {
	if kind == apiextensions.Kind("CustomResourceDefinition") {
		return func(object runtime.Object) (*metav1.Table, error) {
			return crdtable.New().ConvertToTable(context.Background(), object, nil)
		}
	}
	return func(object runtime.Object) (*metav1.Table, error) {
		return generator().GenerateTable(object, printers.GenerateOptions{Wide: true, NoHeaders: !meta.IsListType(object)})
	}
}

// BuiltIn returns the table that Kubernetes prints for a kind, wide columns
// included, or its default table for a kind that has no printer.
func BuiltIn(kind schema.GroupVersionKind) *Convertor {
	if kind.GroupKind() == apiregistration.Kind("APIService") {
		return apiServiceTable()
	}
	list, err := scheme.Scheme.New(schema.GroupVersionKind{Group: kind.Group, Version: runtime.APIVersionInternal, Kind: kind.Kind + "List"})
	// The API server leaves this one printer unused.
	if err != nil || !scheme.Scheme.Recognizes(kind) || kind.Kind == "CSIStorageCapacity" {
		return defaultTable()
	}
	printTable := printerOf(kind.GroupKind())
	empty, err := printTable(list)
	if err != nil {
		return defaultTable()
	}
	columns := empty.ColumnDefinitions

	// A Secret is stored without its data, which the printer would count as 0.
	omitted := -1
	if kind.GroupKind() == (schema.GroupKind{Kind: "Secret"}) {
		omitted = slices.IndexFunc(columns, func(c metav1.TableColumnDefinition) bool { return c.Name == "Data" })
	}

	raw := rawColumnsOf(kind.Kind, columns)
	return newConvertor("built-in "+kind.String(), columns, func(dst []byte, row *Row) ([]byte, error) {
		cells, err := printTable.cells(kind, row.object)
		if err != nil {
			cells = unprintedCells(columns, row)
		}
		for i, cell := range cells {
			if i > 0 {
				dst = append(dst, ',')
			}
			if i == omitted && row.member("data") == "" {
				cell = "<omitted>"
			}
			// An IPAddress has a cell more than it has columns.
			if i < len(raw) {
				cell = raw[i].cell(row, cell)
			}
			if dst, err = appendValue(dst, cell); err != nil {
				return dst, err
			}
		}
		return dst, nil
	}).showing(raw...)
}

// cells turns a panic into an error, since printers count on Kubernetes's validation.
func (p printer) cells(kind schema.GroupVersionKind, data []byte) (_ []any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("print a %s: %v", kind.Kind, cause)
		}
	}()
	object, err := scheme.DecodeInternal(kind, data)
	if err != nil {
		return nil, err
	}
	table, err := p(object)
	if err != nil {
		return nil, err
	}
	if len(table.Rows) != 1 {
		return nil, fmt.Errorf("the printer of %s made %d rows of one object", kind.Kind, len(table.Rows))
	}
	return table.Rows[0].Cells, nil
}

// unprintedCells is for an object that does not fit its kind's Go type. A workspace
// can define a resource of its own under the name of a plain cluster's built-in.
func unprintedCells(columns []metav1.TableColumnDefinition, row *Row) []any {
	cells := make([]any, len(columns))
	for i, column := range columns {
		if cells[i] = "<unknown>"; column.Name == nameHeading.Name {
			cells[i] = gjson.Get(row.Metadata(), "name").Str
		}
	}
	return cells
}

// apiServiceTable stands in for the aggregator's, which is part of its storage.
func apiServiceTable() *Convertor {
	headings := []metav1.TableColumnDefinition{
		nameHeading,
		{Name: "Service", Type: "string", Description: "The reference to the service that hosts this API endpoint."},
		{Name: "Available", Type: "string", Description: "Whether this service is available."},
		{Name: "Age", Type: "string", Description: metadataDocs["creationTimestamp"]},
	}
	service := func(dst []byte, row *Row) ([]byte, error) {
		text := "Local"
		if named := gjson.Get(row.member("spec"), "service"); named.IsObject() {
			text = named.Get("namespace").Str + "/" + named.Get("name").Str
		}
		return gjson.AppendJSONString(dst, text), nil
	}
	available := func(dst []byte, row *Row) ([]byte, error) {
		condition := gjson.Get(row.member("status"), `conditions.#(type=="Available")`)
		text := cmp.Or(condition.Get("status").Str, "Unknown")
		if reason := condition.Get("reason").Str; text != "True" && reason != "" {
			text += " (" + reason + ")"
		}
		return gjson.AppendJSONString(dst, text), nil
	}
	return newConvertor("built-in APIService", headings, join(nameCell, service, available, columnCell(AgeColumn)))
}

func defaultTable() *Convertor {
	created := metav1.TableColumnDefinition{Name: "Created At", Type: "date", Description: metadataDocs["creationTimestamp"]}
	return newConvertor("default", []metav1.TableColumnDefinition{nameHeading, created},
		join(nameCell, columnCell(Column{Type: "string", JSONPath: AgeColumn.JSONPath}))).showing(rawName, rawColumn{jsonPath: AgeColumn.JSONPath})
}
