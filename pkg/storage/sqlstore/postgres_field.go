package sqlstore

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// fieldSQL is the values at a field path: value, for each row of from that meets where.
type fieldSQL struct {
	value                string
	from, where, ordinal []string
}

// fieldColumns are the fields that are read from the row. The jsonb copy lacks
// the first two, and the others are quicker so.
var fieldColumns = []struct {
	keys   []string
	column string
}{
	{[]string{"metadata", "resourceVersion"}, "to_jsonb(o.rev::text)"},
	{[]string{"metadata", "annotations", storage.AnnotationPath}, "to_jsonb(o.path)"},
	{[]string{"metadata", "labels"}, "o.labels"},
	{[]string{"metadata", "ownerReferences"}, "o.owners"},
}

func startsWith(path storage.FieldPath, keys ...string) bool {
	return len(path) >= len(keys) && slices.EqualFunc(path[:len(keys)], keys, func(step storage.Step, key string) bool {
		return step.Kind == storage.StepKey && step.Key == key
	})
}

const docColumn = "b.doc"

// fieldColumn returns the column that a path starts from, and the rest of the path.
func fieldColumn(path storage.FieldPath) (string, storage.FieldPath) {
	for _, field := range fieldColumns {
		if startsWith(path, field.keys...) {
			return field.column, path[len(field.keys):]
		}
	}
	return docColumn, path
}

// elements gives the elements of an array, and no rows for anything else.
func elements(value string) string {
	return "jsonb_path_query(" + value + ", 'strict $[*]', '{}', true)"
}

func (f *filterSQL) field(path storage.FieldPath) fieldSQL {
	var field fieldSQL
	field.value, path = fieldColumn(path)
	f.readsDoc = f.readsDoc || field.value == docColumn
	for _, step := range path {
		switch step.Kind {
		case storage.StepKey:
			field.value = "(" + field.value + "->" + f.text(escape(step.Key)) + ")"
		case storage.StepIndex:
			field.value = fmt.Sprintf("jsonb_path_query_first(%s, 'strict $[%d]', '{}', true)", field.value, min(step.Index, math.MaxInt32))
		case storage.StepAny, storage.StepWhere:
			name := fmt.Sprintf("e%d", len(field.from))
			field.from = append(field.from, elements(field.value)+" WITH ORDINALITY "+name+" (value, ordinal)")
			field.ordinal = append(field.ordinal, name+".ordinal")
			field.value = name + ".value"
			if step.Kind == storage.StepWhere {
				member := fieldSQL{value: "(" + field.value + "->" + f.text(escape(step.Key)) + ")"}
				field.where = append(field.where, f.equals(member, []string{step.Value}))
			}
		}
	}
	return field
}

// rows is the FROM and WHERE that give the values which meet a condition.
func (field fieldSQL) rows(condition string) string {
	where := " WHERE " + and(append(slices.Clone(field.where), condition)...)
	if len(field.from) == 0 {
		return where
	}
	return " FROM " + strings.Join(field.from, ", ") + where
}

// some holds if a value meets the condition.
func (field fieldSQL) some(condition string) string {
	if len(field.from) == 0 {
		return "(" + condition + ")"
	}
	return "EXISTS (SELECT" + field.rows(condition) + ")"
}

func (field fieldSQL) notNull() string {
	return field.value + " <> 'null'"
}

// first is the first value, or null.
func (field fieldSQL) first() string {
	if len(field.from) == 0 {
		return field.value
	}
	return "(SELECT " + field.value + field.rows(field.notNull()) + " ORDER BY " + strings.Join(field.ordinal, ", ") + " LIMIT 1)"
}

// jsonForms returns each JSON value that equals an operand.
func jsonForms(operands ...string) (forms []string) {
	for _, operand := range operands {
		forms = append(forms, jsonString(operand))
		if operand == "true" || operand == "false" || match.IsNumber(operand) {
			forms = append(forms, operand)
		}
	}
	return forms
}

func jsonString(text string) string {
	return string(gjson.AppendJSONString(nil, escape(text)))
}

func (f *filterSQL) equals(field fieldSQL, operands []string) string {
	equal := field.some(field.value + " = ANY(" + f.texts(append([]string{}, jsonForms(operands...)...)) + "::jsonb[])")
	if slices.Contains(operands, "") {
		return or(equal, negated(field.some(field.notNull()), true))
	}
	return equal
}

func (f *filterSQL) fieldTest(term storage.FieldTerm) string {
	field := f.field(term.Path)
	switch term.Op {
	case storage.FieldIn:
		return f.equals(field, term.Values)
	case storage.FieldExists:
		return field.some(field.notNull())
	default:
		side := " < "
		if term.Op == storage.FieldGreater {
			side = " > "
		}
		if operand := term.Values[0]; match.IsNumber(operand) {
			return field.some("jsonb_typeof(" + field.value + ") = 'number' AND " + field.value + side + f.text(operand) + "::jsonb")
		}
		return field.some("kcpedia_store.seconds(" + field.value + ")" + side + f.text(match.Decimal(match.Seconds(term.Values[0]))) + "::numeric")
	}
}

// containments returns documents, one of which every object that passes the
// test contains, or nil if there are no few such.
func containments(term storage.FieldTerm) []string {
	if column, _ := fieldColumn(term.Path); column != docColumn || !needsValue(term) || term.Op != storage.FieldIn || len(term.Values) > 20 {
		return nil
	}
	return mapStrings(jsonForms(term.Values...), func(document string) string {
		for _, step := range slices.Backward(term.Path) {
			if step.Kind == storage.StepKey {
				document = "{" + jsonString(step.Key) + ":" + document + "}"
			} else {
				document = "[" + document + "]"
			}
		}
		return document
	})
}

// needsValue says that only an object with a value at the path can pass the test.
func needsValue(term storage.FieldTerm) bool {
	return !term.Not && !slices.Contains(term.Values, "")
}
