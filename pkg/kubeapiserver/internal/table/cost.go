package table

import "k8s.io/client-go/util/jsonpath"

const (
	// maxFanOut is how many times over a path may visit an object's values.
	maxFanOut = 256
	// descentFanOut stands for the depth of an object, by which each recursive
	// descent or range multiplies the work.
	descentFanOut = 16
)

// explosive reports whether a JSONPath chains so many unions and recursive
// descents that its results could fill the memory.
func explosive(expression string) bool {
	parsed, err := jsonpath.Parse("column", "{"+expression+"}")
	return err != nil || fanOut(parsed.Root) > maxFanOut
}

// fanOut stops counting just above maxFanOut, so that it cannot overflow.
func fanOut(node jsonpath.Node) int {
	total := 1
	switch node := node.(type) {
	case *jsonpath.ListNode:
		for _, step := range node.Nodes {
			total = min(total*fanOut(step), maxFanOut+1)
		}
	case *jsonpath.UnionNode:
		total = 0
		for _, branch := range node.Nodes {
			total = min(total+fanOut(branch), maxFanOut+1)
		}
	case *jsonpath.FilterNode:
		total = max(fanOut(node.Left), fanOut(node.Right))
	case *jsonpath.RecursiveNode, *jsonpath.IdentifierNode:
		total = descentFanOut
	}
	return total
}
