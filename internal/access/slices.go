package access

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// slice is a FilteredAPIExportEndpointSlice. It is immutable.
type slice struct {
	uid string
	// export's workspace is as the slice spells it.
	export   storage.ExportRef
	selector labels.Requirements
	// since is the revision from which the slice has had this view.
	since int64
	// invalid says why the slice has no view.
	invalid error

	// labels and servedBy matter to the provider of slices, in whose view they
	// are objects like any other.
	labels   labels.Set
	servedBy storage.ExportRef
}

func readSlice(object *storage.Object) *slice {
	var decoded struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Export struct {
				Path string `json:"path"`
				Name string `json:"name"`
			} `json:"export"`
			ObjectSelector metav1.LabelSelector `json:"objectSelector"`
		} `json:"spec"`
	}
	err := json.Unmarshal(object.Body, &decoded)
	s := &slice{
		uid:      string(decoded.Metadata.UID),
		export:   storage.ExportRef{Workspace: cmp.Or(decoded.Spec.Export.Path, object.Cluster), Name: decoded.Spec.Export.Name},
		since:    object.Revision,
		invalid:  err,
		labels:   decoded.Metadata.Labels,
		servedBy: object.Export,
	}
	if selector, err := metav1.LabelSelectorAsSelector(&decoded.Spec.ObjectSelector); err != nil {
		s.invalid = err
	} else {
		s.selector, _ = selector.Requirements()
		slices.SortFunc(s.selector, func(a, b labels.Requirement) int { return strings.Compare(a.String(), b.String()) })
	}
	return s
}

// sameView reports whether two states of a slice select the same objects.
func (s *slice) sameView(other *slice) bool {
	return s.uid == other.uid && s.export == other.export && s.selector.String() == other.selector.String()
}

// sliceIndex is a feed.Handler of slices.
type sliceIndex struct {
	mu     sync.RWMutex
	byName map[objectName]*slice
}

func newSliceIndex() *sliceIndex { return &sliceIndex{byName: map[objectName]*slice{}} }

func (x *sliceIndex) Put(object *storage.Object) {
	s := readSlice(object)
	x.mu.Lock()
	defer x.mu.Unlock()
	if old := x.byName[nameOf(object.Key)]; old != nil && old.sameView(s) {
		s.since = old.since
	}
	x.byName[nameOf(object.Key)] = s
}

func (x *sliceIndex) Delete(key storage.Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.byName, nameOf(key))
}

// get returns nil if there is no such slice.
func (x *sliceIndex) get(name objectName) *slice {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.byName[name]
}

// inView returns, in order, a view's own slice and those that are among the
// objects that it selects.
func (x *sliceIndex) inView(own objectName, export storage.ExportRef, selector labels.Requirements) storage.Allowlist {
	matcher := labels.NewSelector().Add(selector...)
	rows := storage.Allowlist{{Cluster: own.cluster, Name: own.name}}
	x.mu.RLock()
	defer x.mu.RUnlock()
	for name, s := range x.byName {
		if name != own && s.servedBy == export && matcher.Matches(s.labels) {
			rows = append(rows, storage.Grant{Cluster: name.cluster, Namespace: name.namespace, Name: name.name})
		}
	}
	slices.SortFunc(rows, compareGrants)
	return rows
}

// bindingIndex finds the clusters whose APIBindings name an export, bound or
// not. It is a feed.Handler of APIBindings.
type bindingIndex struct {
	mu      sync.RWMutex
	targets map[objectName]storage.ExportRef
	// counts holds the number of bindings to each export in each cluster.
	counts map[storage.ExportRef]map[string]int
}

func newBindingIndex() *bindingIndex {
	return &bindingIndex{targets: map[objectName]storage.ExportRef{}, counts: map[storage.ExportRef]map[string]int{}}
}

func (x *bindingIndex) Put(object *storage.Object) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(nameOf(object.Key))
	x.targets[nameOf(object.Key)] = object.Target
	if x.counts[object.Target] == nil {
		x.counts[object.Target] = map[string]int{}
	}
	x.counts[object.Target][object.Cluster]++
}

func (x *bindingIndex) Delete(key storage.Key) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(nameOf(key))
}

func (x *bindingIndex) remove(name objectName) {
	target, ok := x.targets[name]
	if !ok {
		return
	}
	delete(x.targets, name)
	counts := x.counts[target]
	if counts[name.cluster]--; counts[name.cluster] == 0 {
		delete(counts, name.cluster)
	}
	if len(counts) == 0 {
		delete(x.counts, target)
	}
}

// clusters returns those with a binding to an export, in no order and with repeats.
func (x *bindingIndex) clusters(name string, workspaces []string) []string {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var clusters []string
	for _, workspace := range workspaces {
		clusters = slices.AppendSeq(clusters, maps.Keys(x.counts[storage.ExportRef{Workspace: workspace, Name: name}]))
	}
	return clusters
}
