package fleetmetrics

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Every object may have labels of its own, so counts cannot be kept by all of them.
// They are kept by just the keys and values that the slices of the object's export name,
// or those of an export that claims it, and by kcp's labels of claims.

// claimPrefix starts the key of every [kcp.ClaimLabel].
const claimPrefix = "claimed.internal.apis.kcp.io/"

// MaxLabelTerms is the most label keys and values that the counted slices of one export may name between them.
const MaxLabelTerms = 1000

// otherValue stands for every value that no slice names. It is not a valid value, so none can.
const otherValue = "?"

// slice is a FilteredAPIExportEndpointSlice.
type slice struct {
	cluster, name string
	created       int64
	// export's workspace is as the slice spells it.
	export   storage.ExportRef
	selector labels.Requirements
}

// readSlice returns nil for one that has no view.
func readSlice(object *storage.Object) *slice {
	var written metav1.LabelSelector
	err := json.Unmarshal([]byte(cmp.Or(gjson.GetBytes(object.Body, "spec.objectSelector").Raw, "{}")), &written)
	if err != nil || object.Namespace != "" || object.Target.Name == "" {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(&written)
	if err != nil {
		return nil
	}
	s := &slice{cluster: object.Cluster, name: object.Name, export: object.Target, created: gjson.GetBytes(object.Body, "metadata.creationTimestamp").Time().Unix()}
	s.selector, _ = selector.Requirements()
	return s
}

// resolve returns the slice's export, with a cluster name for its workspace.
func (s *slice) resolve(clusterOf func(string) string) storage.ExportRef {
	if !strings.Contains(s.export.Workspace, ":") {
		return s.export
	}
	return storage.ExportRef{Workspace: clusterOf(s.export.Workspace), Name: s.export.Name}
}

// compareSlices puts the oldest first.
func compareSlices(a, b *slice) int {
	return cmp.Or(cmp.Compare(a.created, b.created), strings.Compare(a.cluster, b.cluster), strings.Compare(a.name, b.name))
}

// term is a label's key alone, or with one value.
type term struct {
	key, value string
	hasValue   bool
}

// termsOf returns the terms that a selector names.
func termsOf(selector ...labels.Requirement) sets.Set[term] {
	named := sets.New[term]()
	for _, requirement := range selector {
		named.Insert(term{key: requirement.Key()})
		for _, value := range requirement.ValuesUnsorted() {
			named.Insert(term{requirement.Key(), value, true})
		}
	}
	return named
}

// vocabulary has the terms that each export's slices name. It is immutable.
type vocabulary struct {
	// byExport has cluster names for workspaces, and byClaim the same sets by each export's claim label.
	byExport map[storage.ExportRef]sets.Set[term]
	byClaim  map[string]sets.Set[term]
}

// vocabularyOf takes as many slices as fit. Anyone can write a slice that names someone
// else's export, so those in the export's own workspace come first. It reorders all.
func vocabularyOf(all []*slice, clusterOf func(string) string) vocabulary {
	slices.SortFunc(all, compareSlices)
	v := vocabulary{byExport: map[storage.ExportRef]sets.Set[term]{}, byClaim: map[string]sets.Set[term]{}}
	for _, own := range []bool{true, false} {
		for _, s := range all {
			export := s.resolve(clusterOf)
			if export.Workspace == "" || (export.Workspace == s.cluster) != own {
				continue
			}
			known := v.byExport[export]
			if missing := termsOf(s.selector...).Difference(known); len(missing) > 0 && len(known)+len(missing) <= MaxLabelTerms {
				v.byExport[export] = known.Union(missing)
			}
		}
	}
	for export, known := range v.byExport {
		v.byClaim[kcp.ClaimLabel(export.Workspace, export.Name)] = known
	}
	return v
}

func (v vocabulary) includes(other vocabulary) bool {
	for export, wanted := range other.byExport {
		if !v.byExport[export].IsSuperset(wanted) {
			return false
		}
	}
	return true
}

func (v vocabulary) exportNames() (names []string) {
	for export := range v.byExport {
		names = append(names, export.Name)
	}
	return names
}

// keptTerms are the terms of an object's export, and of those that claim it.
type keptTerms []sets.Set[term]

// keptFor takes the object's labels as JSON, whole or projected.
func (v vocabulary) keptFor(export storage.ExportRef, labels string) keptTerms {
	kept := keptTerms{v.byExport[export]}
	gjson.Parse(labels).ForEach(func(key, _ gjson.Result) bool {
		if claimed := v.byClaim[key.Str]; claimed != nil {
			kept = append(kept, claimed)
		}
		return true
	})
	return kept
}

func (kept keptTerms) has(t term) bool {
	return strings.HasPrefix(t.key, claimPrefix) || slices.ContainsFunc(kept, func(known sets.Set[term]) bool { return known.Has(t) })
}

// decide reports whether a selector gives the same answer for projected labels as for whole ones.
func (kept keptTerms) decide(selector ...labels.Requirement) bool {
	for t := range termsOf(selector...) {
		if !kept.has(t) {
			return false
		}
	}
	return !slices.ContainsFunc(selector, func(r labels.Requirement) bool {
		return r.Operator() == selection.GreaterThan || r.Operator() == selection.LessThan
	})
}

// project keeps of a JSON object of labels only what the vocabulary tells apart.
func (v vocabulary) project(export storage.ExportRef, whole string) string {
	if whole == "" {
		return ""
	}
	kept := v.keptFor(export, whole)
	var members []byte
	gjson.Parse(whole).ForEach(func(key, value gjson.Result) bool {
		if kept.has(term{key: key.Str}) {
			if !kept.has(term{key.Str, value.Str, true}) {
				value.Str = otherValue
			}
			members = gjson.AppendJSONString(append(gjson.AppendJSONString(append(members, ','), key.Str), ':'), value.Str)
		}
		return true
	})
	if members == nil {
		return ""
	}
	return "{" + string(members[1:]) + "}"
}
