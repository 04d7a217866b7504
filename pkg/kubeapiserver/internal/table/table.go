// Package table turns objects, as JSON, into the cells of a Kubernetes Table.
package table

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	metadataDocs = metav1.ObjectMeta{}.SwaggerDoc()

	workspaceHeading = metav1.TableColumnDefinition{Name: "Workspace", Type: "string", Description: "The path of the workspace that holds the object."}
	nameHeading      = metav1.TableColumnDefinition{Name: "Name", Type: "string", Format: "name", Description: metadataDocs["name"]}
)

// cellsFunc appends one or more cells as JSON values with commas between them.
type cellsFunc func(dst []byte, row *Row) ([]byte, error)

// Convertor makes the rows of one kind of table. It is safe for concurrent use.
type Convertor struct {
	id                      string
	columns                 []metav1.TableColumnDefinition
	headings, withWorkspace []byte
	cells                   cellsFunc
	raw                     []rawColumn
	knowsAges               bool
}

// newConvertor takes a source that, with the headings, determines the cells.
func newConvertor(source string, headings []metav1.TableColumnDefinition, cells cellsFunc) *Convertor {
	// Headings hold only strings and integers, which always marshal.
	plain, _ := json.Marshal(headings)
	columns := slices.Concat([]metav1.TableColumnDefinition{workspaceHeading}, headings)
	withWorkspace, _ := json.Marshal(columns)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%s", source, plain))
	return &Convertor{id: hex.EncodeToString(sum[:16]), columns: columns, headings: plain, withWorkspace: withWorkspace, cells: cells}
}

// ID is the same for two convertors only if they make the same rows.
func (c *Convertor) ID() string { return c.id }

// Columns returns a Table's columnDefinitions.
func (c *Convertor) Columns(workspace bool) []metav1.TableColumnDefinition {
	if workspace {
		return slices.Clone(c.columns)
	}
	return slices.Clone(c.columns[1:])
}

// Headings is [Convertor.Columns] as JSON. Do not change it.
func (c *Convertor) Headings(workspace bool) []byte {
	if workspace {
		return c.withWorkspace
	}
	return c.headings
}

// KnowsAges is false if [Row.Printed] always is for this table, whose ages come from a printer of Kubernetes's.
func (c *Convertor) KnowsAges() bool { return c.knowsAges }

// AppendCells appends a row's cells as a JSON array.
func (c *Convertor) AppendCells(dst []byte, row *Row, workspace bool) ([]byte, error) {
	dst, row.knowsAges = append(dst, '['), c.knowsAges
	if workspace {
		dst = append(gjson.AppendJSONString(dst, row.workspace), ',')
	}
	dst, err := c.cells(dst, row)
	return append(dst, ']'), err
}

// join makes one cellsFunc of several.
func join(parts ...cellsFunc) cellsFunc {
	return func(dst []byte, row *Row) (_ []byte, err error) {
		for i, part := range parts {
			if i > 0 {
				dst = append(dst, ',')
			}
			if dst, err = part(dst, row); err != nil {
				return dst, err
			}
		}
		return dst, nil
	}
}

func nameCell(dst []byte, row *Row) ([]byte, error) {
	if name := row.field(root, "metadata", "name"); row.startsWith(name, '"') {
		return append(dst, row.json(name)...), nil
	}
	return append(dst, `""`...), nil
}

func appendValue(dst []byte, cell any) ([]byte, error) {
	text, err := json.Marshal(cell)
	return append(dst, text...), err
}
