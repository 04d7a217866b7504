package table

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"k8s.io/client-go/util/jsonpath"
)

// plainKey matches the keys that gjson cannot take for an index or an operator.
var plainKey = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_./-]*$`)

// path is a JSONPath that can be followed without decoding the object: fields,
// [n], [*], and filters that compare a field with a string. It finds what
// client-go's jsonpath finds first, and nothing where that gives an error.
type path struct {
	top   string
	steps []step
}

type stepKind int

const (
	stepFields stepKind = iota
	stepIndex
	stepAll
	stepFilter
)

type step struct {
	kind stepKind
	// fields is a gjson path: the step itself, or the left side of a filter.
	fields string
	index  int
	// A filter keeps the elements whose field is, or unless equal is not, text.
	text  string
	equal bool
}

// compilePath returns nil for an expression that needs the whole of jsonpath.
func compilePath(expression string) *path {
	parsed, err := jsonpath.Parse("column", "{"+expression+"}")
	if err != nil || len(parsed.Root.Nodes) != 1 {
		return nil
	}
	list, ok := parsed.Root.Nodes[0].(*jsonpath.ListNode)
	if !ok || len(list.Nodes) == 0 {
		return nil
	}
	top, ok := list.Nodes[0].(*jsonpath.FieldNode)
	if !ok {
		return nil
	}
	compiled := &path{top: top.Value}
	for nodes := list.Nodes[1:]; len(nodes) > 0; {
		next := step{kind: stepFields}
		if next.fields, nodes = takeFields(nodes); next.fields == "" {
			if next, ok = compileSelection(nodes[0]); !ok {
				return nil
			}
			nodes = nodes[1:]
		}
		compiled.steps = append(compiled.steps, next)
	}
	return compiled
}

// takeFields makes a gjson path of the plain fields that nodes starts with.
func takeFields(nodes []jsonpath.Node) (fields string, rest []jsonpath.Node) {
	var keys []string
	for _, node := range nodes {
		field, ok := node.(*jsonpath.FieldNode)
		if !ok || !plainKey.MatchString(field.Value) {
			break
		}
		keys = append(keys, strings.ReplaceAll(field.Value, ".", `\.`))
	}
	return strings.Join(keys, "."), nodes[len(keys):]
}

func compileSelection(node jsonpath.Node) (step, bool) {
	switch node := node.(type) {
	case *jsonpath.ArrayNode:
		from, to, stride := node.Params[0], node.Params[1], node.Params[2]
		if !from.Known && !to.Known && !stride.Known {
			return step{kind: stepAll}, true
		}
		return step{kind: stepIndex, index: from.Value}, from.Known && from.Value >= 0 && to.Derived && !stride.Known
	case *jsonpath.FilterNode:
		fields, rest := takeFields(node.Left.Nodes)
		if fields == "" || len(rest) > 0 || len(node.Right.Nodes) != 1 || (node.Operator != "==" && node.Operator != "!=") {
			return step{}, false
		}
		if text, ok := node.Right.Nodes[0].(*jsonpath.TextNode); ok {
			return step{kind: stepFilter, fields: fields, text: text.Text, equal: node.Operator == "=="}, true
		}
	}
	return step{}, false
}

// find returns the first value as JSON, or "" if there is none.
func (p *path) find(row *Row) string {
	top := row.member(p.top)
	if top == "" {
		return ""
	}
	// Each step reads values[from:] and appends its results after them.
	values := append(make([]string, 0, 12), top)
	from := 0
	for i := range p.steps {
		end := len(values)
		var ok bool
		if values, ok = p.steps[i].apply(values, from); !ok || len(values) == end {
			return ""
		}
		from = end
	}
	return values[from]
}

// apply appends the step's results for values[from:]. It reports false where
// jsonpath fails, which blanks the cell even if other values would have matched.
func (s *step) apply(values []string, from int) (_ []string, ok bool) {
	for _, value := range values[from:] {
		switch {
		case s.kind == stepFields:
			if found := get(value, s.fields); found.Exists() {
				values = append(values, found.Raw)
			}
			continue
		case value == "null" && s.kind != stepFilter:
			continue
		case value[0] != '[':
			return values, false
		}

		length, comparable := 0, true
		gjson.Parse(value).ForEach(func(_, element gjson.Result) bool {
			keep := s.kind == stepAll || (s.kind == stepIndex && length == s.index)
			if s.kind == stepFilter {
				left := get(element.Raw, s.fields)
				comparable = !left.Exists() || left.Type == gjson.String
				keep = left.Exists() && (left.Str == s.text) == s.equal
			}
			if keep {
				values = append(values, element.Raw)
			}
			length++
			return comparable
		})
		if !comparable || (s.kind == stepIndex && s.index >= length) {
			return values, false
		}
		if s.kind == stepAll && length == 0 {
			// jsonpath looks no further than an empty array.
			break
		}
	}
	return values, true
}

// get finds nothing in what is not an object, where gjson would look inside a string.
func get(value, fields string) gjson.Result {
	if !isObject(value) {
		return gjson.Result{}
	}
	return gjson.Get(value, fields)
}
