package kcppolicy

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// objectName names a cluster-scoped object of a known resource.
type objectName struct {
	cluster, name string
}

func nameOf(key storage.Key) objectName { return objectName{cluster: key.Cluster, name: key.Name} }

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
	if s.invalid == nil && s.export.Name == "" {
		s.invalid = errors.New("it has no spec.export.name")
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

func (x *sliceIndex) Put(object *storage.Object) {
	// A tenant can define a namespaced look-alike, whose objects name no view.
	if object.Namespace != "" {
		return
	}
	s := readSlice(object)
	x.mu.Lock()
	defer x.mu.Unlock()
	if old := x.byName[nameOf(object.Key)]; old != nil && old.sameView(s) {
		s.since = old.since
	}
	x.byName[nameOf(object.Key)] = s
}

func (x *sliceIndex) Delete(key storage.Key) {
	if key.Namespace != "" {
		return
	}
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

// names returns those of all slices, in no order.
func (x *sliceIndex) names() []objectName {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return slices.Collect(maps.Keys(x.byName))
}

// matching returns the slices that an export serves and a selector matches.
func (x *sliceIndex) matching(export storage.ExportRef, selector labels.Requirements) (rows storage.Allowlist) {
	matcher := labels.NewSelector().Add(selector...)
	x.mu.RLock()
	defer x.mu.RUnlock()
	for name, s := range x.byName {
		if s.servedBy == export && matcher.Matches(s.labels) {
			rows = append(rows, storage.Grant{Cluster: name.cluster, Name: name.name})
		}
	}
	return rows
}
