package fleetmetrics

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Depth is how many segments of a workspace's path the label workspace has. With 0 there is no such label.
type Depth int

// WholePath gives each workspace its own series.
const WholePath Depth = math.MaxInt

// ParseDepth reads the parameter by.
func ParseDepth(by string) (Depth, error) {
	switch by {
	case "":
		return 0, nil
	case "workspace":
		return WholePath, nil
	}
	number, isDepth := strings.CutPrefix(by, "depth:")
	if depth, err := strconv.ParseUint(number, 10, 31); isDepth && err == nil && depth > 0 {
		return Depth(depth), nil
	}
	return 0, fmt.Errorf("by is %.100q: it must be workspace, or depth:N for the first N segments of the path, such as depth:2", by)
}

func (d Depth) cut(path string) string {
	for i := range len(path) {
		if path[i] == ':' {
			if d--; d == 0 {
				return path[:i]
			}
		}
	}
	return path
}

// View is what one scrape asks for, and what its caller may see.
type View struct {
	Depth Depth
	// Scope selects workspaces by their clusters and paths.
	Scope []storage.WorkspaceTerm
	// Rows has what may be listed of each resource, whatever the scope. A filter may test
	// an object's workspace, namespace, shard and export, a grant its name, and a slice's
	// selector or a claim its labels. Any other is an error. An export whose bindings are
	// selected by name is the caller's own, so its schemas and slices count wherever they are.
	Rows map[schema.GroupResource]storage.Filter
	// Readable holds the workspaces that those rows may be in, and Visible those that the caller may know of.
	Readable, Visible Clusters
	// FleetReader may know of workspaces and exports outside the scope.
	FleetReader bool
	// Warnings say why the answer may be incomplete.
	Warnings []string
	// ExportWarnings returns more, for the APIExports of some clusters. It must not depend on the caller.
	ExportWarnings func(clusters []string) []string
}

// Clusters is a set of workspaces.
type Clusters struct {
	All bool
	// Names is sorted.
	Names []string
}

func (c Clusters) has(cluster string) bool {
	_, found := slices.BinarySearch(c.Names, cluster)
	return c.All || found
}

// viewKey is the same only for views that have the same answer.
type viewKey [sha256.Size]byte

func (v *View) key() viewKey {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	// The long lists are written apart, since fmt would take longer over them than the scrape does.
	write := func(texts ...string) {
		for _, text := range texts {
			_, _ = out.Write(binary.AppendUvarint(out.AvailableBuffer(), uint64(len(text))))
			_, _ = out.WriteString(text)
		}
	}
	write(fmt.Sprintf("%d %#v %t %q", v.Depth, v.Scope, v.FleetReader, v.Warnings))
	for _, clusters := range []Clusters{v.Readable, v.Visible} {
		write(fmt.Sprint(clusters.All, len(clusters.Names)))
		write(clusters.Names...)
	}
	for _, resource := range slices.SortedFunc(maps.Keys(v.Rows), func(a, b schema.GroupResource) int { return strings.Compare(a.String(), b.String()) }) {
		filter := v.Rows[resource]
		lists := filter.Allowed
		filter.Allowed = nil
		write(fmt.Sprintf("%#v %#v %d", resource, filter, len(lists)))
		for _, list := range lists {
			write(strconv.Itoa(len(list)))
			for _, grant := range list {
				write(grant.Cluster, grant.Namespace, grant.Name)
			}
		}
	}
	_ = out.Flush() // A hash takes every write.
	return viewKey(hash.Sum(nil))
}
