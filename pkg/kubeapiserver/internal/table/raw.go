package table

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/internal/fieldpath"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// A raw table is for a program that draws the table itself. Its dates are
// timestamps and not ages, and its columns say which field they show.

type rawHeading struct {
	metav1.TableColumnDefinition
	// Field is spelled as selectors and orders take it. A column that is worked out has none.
	Field string `json:"field,omitempty"`
}

// rawColumn is what a raw table knows of a column beyond its heading.
type rawColumn struct {
	jsonPath string
	// times, for a date that Kubernetes's printer works out, are where it looks in turn.
	times []string
}

// showing notes what each column after the workspace's shows.
func (c *Convertor) showing(columns ...rawColumn) *Convertor {
	c.raw = columns
	return c
}

// RawHeadings is [Convertor.Headings] for a raw table.
func (c *Convertor) RawHeadings(workspace bool) []byte {
	headings := []rawHeading{{workspaceHeading, "metadata.annotations['" + storage.AnnotationPath + "']"}}
	for i, definition := range c.columns[1:] {
		heading := rawHeading{TableColumnDefinition: definition}
		if i < len(c.raw) {
			if heading.Field = fieldOf(c.raw[i].jsonPath); c.raw[i].times != nil {
				heading.Type = "date"
			}
		}
		headings = append(headings, heading)
	}
	if !workspace {
		headings = headings[1:]
	}
	// Headings hold only strings and integers, which always marshal.
	text, _ := json.Marshal(headings)
	return text
}

// uniqueElement is a JSONPath filter on a key that tells a list's elements apart.
// A cell shows the first match of any other, where a selector would test them all.
var uniqueElement = regexp.MustCompile(`\[\?\(@\.(type|name) *== *["']([^"'\\]*)["']\)\]`)

// fieldOf returns "" unless a field path leads to just what a JSONPath does.
func fieldOf(jsonPath string) string {
	path, err := fieldpath.Parse(uniqueElement.ReplaceAllString(jsonPath, "[$1='$2']"))
	if err != nil || strings.ContainsAny(jsonPath, "*$") || slices.ContainsFunc(path, func(step storage.Step) bool { return step.Kind == storage.StepAny }) {
		return ""
	}
	return fieldpath.Spell(path)
}

// rawOr writes a raw table's cell with one function, and any other's with the second.
func rawOr(raw, printed cellsFunc) cellsFunc {
	return func(dst []byte, row *Row) ([]byte, error) {
		if row.Raw {
			return raw(dst, row)
		}
		return printed(dst, row)
	}
}

var rawName = rawColumn{jsonPath: ".metadata.name"}

// builtInColumns are keyed by heading, or by kind and heading.
var builtInColumns = map[string]rawColumn{
	"Name":                  rawName,
	"Age":                   {jsonPath: AgeColumn.JSONPath, times: []string{"metadata.creationTimestamp"}},
	"Namespace Status":      {jsonPath: ".status.phase"},
	"Secret Type":           {jsonPath: ".type"},
	"Pod Node":              {jsonPath: ".spec.nodeName"},
	"CronJob Last Schedule": {jsonPath: ".status.lastScheduleTime", times: []string{"status.lastScheduleTime"}},
	"Event First Seen":      {times: []string{"firstTimestamp", "deprecatedFirstTimestamp", "eventTime"}},
	"Event Last Seen": {times: []string{
		"series.lastObservedTime", "lastTimestamp", "deprecatedLastTimestamp", "firstTimestamp", "deprecatedFirstTimestamp", "eventTime",
	}},
}

func rawColumnsOf(kind string, headings []metav1.TableColumnDefinition) []rawColumn {
	columns := make([]rawColumn, len(headings))
	for i, heading := range headings {
		var known bool
		if columns[i], known = builtInColumns[kind+" "+heading.Name]; !known {
			columns[i] = builtInColumns[heading.Name]
		}
	}
	return columns
}

// cell returns what a row has in place of the cell that was printed.
func (c rawColumn) cell(row *Row, printed any) any {
	if !row.Raw || c.times == nil {
		return printed
	}
	for _, path := range c.times {
		if found := gjson.GetBytes(row.object, path); found.Type == gjson.String {
			return found.Str
		}
	}
	return nil
}
