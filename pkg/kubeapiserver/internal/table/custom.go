package table

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/registry/customresource/tableconvertor"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/scheme"
)

// Column is one of a schema's printer columns.
type Column = apiextensionsv1.CustomResourceColumnDefinition

// AgeColumn is the one column of a version that declares none.
var AgeColumn = Column{Name: "Age", Type: "date", Description: metadataDocs["creationTimestamp"], JSONPath: ".metadata.creationTimestamp"}

// Shared returns the columns of a that b has too, under the same name and with
// the same cells.
func Shared(a, b []Column) []Column {
	return slices.DeleteFunc(slices.Clone(a), func(x Column) bool {
		return !slices.ContainsFunc(b, func(y Column) bool {
			return strings.EqualFold(x.Name, y.Name) && x.Type == y.Type && x.JSONPath == y.JSONPath
		})
	})
}

// Custom returns the table of a custom resource: Name, and then its columns up
// to the first that is not a JSONPath, as in Kubernetes. It leaves out a column
// whose cost could grow exponentially, which a tenant could stall the server with.
func Custom(resource schema.GroupResource, columns []Column) *Convertor {
	headings, cells := []metav1.TableColumnDefinition{nameHeading}, []cellsFunc{nameCell}
	raw := []rawColumn{rawName}
	for _, column := range columns {
		if _, err := tableconvertor.New([]Column{column}); err != nil {
			break
		}
		if explosive(column.JSONPath) {
			continue
		}
		headings, cells = append(headings, heading(column)), append(cells, columnCell(column))
		raw = append(raw, rawColumn{jsonPath: column.JSONPath})
	}
	if resource == kcp.APIBindings {
		for _, extra := range bindingColumns() {
			if !slices.ContainsFunc(headings, func(h metav1.TableColumnDefinition) bool { return strings.EqualFold(h.Name, extra.heading.Name) }) {
				headings, cells = append(headings, extra.heading), append(cells, extra.cell)
				raw = append(raw, rawColumn{jsonPath: extra.jsonPath})
			}
		}
	}
	convertor := newConvertor(fmt.Sprintf("custom %s %#v", resource, columns), headings, join(cells...)).showing(raw...)
	convertor.knowsAges = true
	return convertor
}

// Mixed returns the table for objects of several kinds.
func Mixed() *Convertor {
	kind := Column{Name: "Kind", Type: "string", Description: "The kind of the object.", JSONPath: ".kind"}
	return newConvertor("mixed",
		append([]metav1.TableColumnDefinition{heading(kind), nameHeading, heading(AgeColumn)}, healthHeadings...),
		join(columnCell(kind), nameCell, columnCell(AgeColumn), healthCells)).
		showing(rawColumn{jsonPath: kind.JSONPath}, rawName, rawColumn{jsonPath: AgeColumn.JSONPath})
}

func heading(column Column) metav1.TableColumnDefinition {
	if column.Description == "" {
		column.Description = "Custom resource definition column (in JSONPath format): " + column.JSONPath
	}
	return metav1.TableColumnDefinition{Name: column.Name, Type: column.Type, Format: column.Format, Description: column.Description, Priority: column.Priority}
}

func columnCell(column Column) cellsFunc {
	if column.Type == "date" {
		return rawOr(printedCell(Column{Type: "string", JSONPath: column.JSONPath}), printedCell(column))
	}
	return printedCell(column)
}

// printedCell decodes as little as the column and the value allow: nothing, the
// value, or the whole object.
func printedCell(column Column) cellsFunc {
	path := compilePath(column.JSONPath)
	if path == nil {
		return func(dst []byte, row *Row) ([]byte, error) {
			row.knowsAges = row.knowsAges && column.Type != "date"
			object, err := row.unstructured()
			if err != nil {
				return dst, err
			}
			return appendDecodedCell(dst, column, object)
		}
	}
	return func(dst []byte, row *Row) ([]byte, error) {
		value := path.find(row)
		if dst, ok := row.appendPlainCell(dst, column.Type, value); ok {
			return dst, nil
		}
		row.knowsAges = row.knowsAges && column.Type != "date"
		object, err := scheme.DecodeUnstructured([]byte(`{"value":` + value + `}`))
		if err != nil {
			return dst, err
		}
		return appendDecodedCell(dst, Column{Type: column.Type, JSONPath: ".value"}, object)
	}
}

// appendPlainCell handles a missing value and one of the column's own type.
func (r *Row) appendPlainCell(dst []byte, columnType, value string) (_ []byte, ok bool) {
	if value == "" {
		return append(dst, "null"...), true
	}
	isString, isBool := value[0] == '"', value == "true" || value == "false"
	switch {
	case isString && columnType == "string", isBool && columnType == "boolean":
		return append(dst, value...), true
	case isBool && columnType == "string":
		return strconv.AppendQuote(dst, value), true
	case isString && columnType == "date":
		when, err := time.Parse(time.RFC3339, gjson.Parse(value).Str)
		if err != nil {
			return dst, false
		}
		start := len(dst)
		dst = appendAge(dst, when)
		r.ages = append(r.ages, age{when, start, len(dst)})
		return dst, true
	}
	integer, err := strconv.ParseInt(value, 10, 64)
	switch {
	case err == nil && columnType == "integer":
		return strconv.AppendInt(dst, integer, 10), true
	case err == nil && columnType == "string":
		return append(strconv.AppendInt(append(dst, '"'), integer, 10), '"'), true
	}
	return dst, false
}

// appendDecodedCell asks Kubernetes's own convertor. It makes a new one each
// time because a parsed JSONPath keeps state as it runs.
func appendDecodedCell(dst []byte, column Column, object *unstructured.Unstructured) ([]byte, error) {
	convertor, err := tableconvertor.New([]Column{column})
	if err != nil {
		return dst, err
	}
	table, err := convertor.ConvertToTable(context.Background(), single{object}, nil)
	if err != nil {
		return dst, err
	}
	return appendValue(dst, table.Rows[0].Cells[1])
}

// single keeps an object with a field called items from being taken for a list.
type single struct{ *unstructured.Unstructured }

func (single) IsList() bool { return false }
