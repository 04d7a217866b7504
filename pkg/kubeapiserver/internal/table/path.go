package table

import "k8s.io/client-go/util/jsonpath"

// path is a JSONPath that can be followed without decoding the object: fields,
// [n], [*], and filters that compare a field with a string. It finds what
// client-go's jsonpath finds first, and nothing where that gives an error.
type path struct {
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
	// fields are the keys of the step itself, or of the left side of a filter.
	fields []string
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
	if _, ok := list.Nodes[0].(*jsonpath.FieldNode); !ok {
		return nil
	}
	compiled := &path{}
	for nodes := list.Nodes; len(nodes) > 0; {
		next := step{kind: stepFields}
		if next.fields, nodes = takeFields(nodes); next.fields == nil {
			if next, ok = compileSelection(nodes[0]); !ok {
				return nil
			}
			nodes = nodes[1:]
		}
		compiled.steps = append(compiled.steps, next)
	}
	return compiled
}

// takeFields returns the keys of the fields that nodes starts with.
func takeFields(nodes []jsonpath.Node) (keys []string, rest []jsonpath.Node) {
	for _, node := range nodes {
		field, ok := node.(*jsonpath.FieldNode)
		if !ok || field.Value == "" {
			break
		}
		keys = append(keys, field.Value)
	}
	return keys, nodes[len(keys):]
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
		if fields == nil || len(rest) > 0 || len(node.Right.Nodes) != 1 || (node.Operator != "==" && node.Operator != "!=") {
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
	// Each step reads values[from:] and appends its results after them.
	values := append(make([]place, 0, 12), root)
	from := 0
	for i := range p.steps {
		end := len(values)
		var ok bool
		if values, ok = p.steps[i].apply(row, values, from); !ok || len(values) == end {
			return ""
		}
		from = end
	}
	return row.json(values[from])
}

// apply appends the step's results for values[from:]. It reports false where
// jsonpath fails, which blanks the cell even if other values would have matched.
func (s *step) apply(row *Row, values []place, from int) (_ []place, ok bool) {
	for _, value := range values[from:] {
		switch {
		case s.kind == stepFields:
			if found := row.field(value, s.fields...); found != nowhere {
				values = append(values, found)
			}
			continue
		case row.json(value) == "null" && s.kind != stepFilter:
			continue
		case !row.startsWith(value, '['):
			return values, false
		}

		length := 0
		for element := value + 1; element < row.tokens[value].next; element = row.tokens[element].next {
			keep := s.kind == stepAll || (s.kind == stepIndex && length == s.index)
			if s.kind == stepFilter {
				left := row.field(element, s.fields...)
				if left != nowhere && !row.startsWith(left, '"') {
					return values, false
				}
				keep = left != nowhere && row.hasText(left, s.text) == s.equal
			}
			if keep {
				values = append(values, element)
			}
			length++
		}
		if s.kind == stepIndex && s.index >= length {
			return values, false
		}
		if s.kind == stepAll && length == 0 {
			// jsonpath looks no further than an empty array.
			break
		}
	}
	return values, true
}
