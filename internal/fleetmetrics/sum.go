package fleetmetrics

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"unique"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// ErrTooManyLabels means that a view is through a slice that is not counted.
var ErrTooManyLabels = fmt.Errorf("the slices of this export name more than %d label keys and values, and this slice is beyond that", MaxLabelTerms)

// sum adds up what one view shows of a table.
type sum struct {
	*View
	table     *table
	clusterOf func(string) string
	scope     *match.Matcher
	permits   map[schema.GroupResource]*permit
	// provided holds the exports that the view is through.
	provided sets.Set[storage.ExportRef]
	probe    probe

	gauges *gauges
	// groups and detailPlaces are nil for a class that the caller may not see.
	groups       map[unique.Handle[class]]*group
	detailPlaces map[unique.Handle[class]]places
	bindings     map[bindingGroup]*bindingSeries
	workspaces   workspaceSum
	counted      []countedSlice
	// exporters holds the clusters whose APIExports the answer rests on.
	exporters sets.Set[string]
	uncounted []string
	err       error
}

// group is the objects of one class.
type group struct {
	class
	subject *match.Subject
	places  places
	labels  string
	// counts is keyed by the label workspace.
	counts map[string]int64
}

func newSum(t *table, view *View, clusterOf func(string) string) (_ *sum, err error) {
	s := &sum{
		View: view, table: t, clusterOf: clusterOf, scope: match.Compile(storage.Filter{Workspaces: view.Scope}), probe: newProbe(),
		provided: exportsNamed(view.Rows[kcp.APIBindings]),
		permits:  map[schema.GroupResource]*permit{}, gauges: newGauges(view.Depth), exporters: sets.New[string](),
		groups: map[unique.Handle[class]]*group{}, detailPlaces: map[unique.Handle[class]]places{}, bindings: map[bindingGroup]*bindingSeries{},
	}
	for resource, filter := range view.Rows {
		if s.permits[resource], err = newPermit(filter); err != nil {
			return nil, fmt.Errorf("count %s: %w", resource, err)
		}
	}
	return s, nil
}

func (s *sum) addUp(ctx context.Context, reader Reader) error {
	revision := s.readTable()
	if s.err != nil {
		return s.err
	}
	named, err := s.listNamed(ctx, reader, revision)
	if err != nil {
		return err
	}
	s.addNamed(named)
	for _, g := range s.groups {
		if g != nil {
			for workspace, count := range g.counts {
				s.gauges.objects.add(g.labels, workspace, count)
			}
		}
	}
	s.addWorkspaces()
	s.addSlices()
	return s.err
}

// readTable returns the revision of the snapshot that it read.
func (s *sum) readTable() int64 {
	t := s.table
	t.mu.RLock()
	defer t.mu.RUnlock()
	if !t.cursor.Complete() {
		s.err = errOutdated
		return 0
	}
	clusters := maps.Keys(t.workspaces)
	if !s.Readable.All {
		clusters = slices.Values(s.Readable.Names)
	}
	for cluster := range clusters {
		if w := t.workspaces[cluster]; w != nil && s.inScope(cluster, w.path) {
			s.readWorkspace(cluster, w)
		}
	}
	s.findSlices()
	return t.cursor.Revision
}

func (s *sum) readWorkspace(cluster string, w *workspace) {
	label := s.workspaceLabel(w.path)
	for at, count := range w.counts {
		if g := s.groupOf(at.class); g != nil && g.places.hold(s.probe.at(cluster, w.path, at.namespace.Value(), "")) {
			g.counts[label] += count
		}
	}
	for _, d := range w.details {
		switch {
		case d.binding != unique.Handle[binding]{} && s.mayList(d):
			s.addBinding(d, label)
		case d.lifecycle != unique.Handle[lifecycle]{}:
			s.findWorkspace(d, w.path)
		}
	}
}

func (s *sum) inScope(cluster, path string) bool {
	return s.scope.Matches(s.probe.at(cluster, path, "", ""))
}

func (s *sum) workspaceLabel(path string) string {
	if s.Depth == 0 {
		return ""
	}
	return shorten(s.Depth.cut(path))
}

// groupOf needs the table's lock, as do all the methods that it calls.
func (s *sum) groupOf(handle unique.Handle[class]) *group {
	g, known := s.groups[handle]
	if known {
		return g
	}
	c := handle.Value()
	if p := s.permits[c.resource.GroupResource()]; p != nil {
		subject := subjectOf(c)
		if where, decided := p.placesOf(subject, s.table.labels.keptFor(c.export, c.labels).decide); !decided && s.err == nil {
			s.err = ErrTooManyLabels
			if _, decided := p.placesOf(subject, s.table.wantedLabels(s.clusterOf).keptFor(c.export, c.labels).decide); decided {
				s.err = errOutdated
			}
		} else if where != nil {
			g = &group{class: c, subject: subject, places: where, counts: map[string]int64{}, labels: formatLabels(
				"resource", c.resource.GroupResource().String(), "shard", c.shard, "export", s.exportLabel(cmp.Or(c.target, c.export)), "health", c.health)}
		}
	}
	s.groups[handle] = g
	return g
}

// mayList reports whether the caller may list an object, in the scope or not.
func (s *sum) mayList(d *detail) bool {
	where, known := s.detailPlaces[d.class]
	if !known {
		c := d.class.Value()
		if p := s.permits[c.resource.GroupResource()]; p != nil {
			// A detail has all its labels.
			where, _ = p.placesOf(subjectOf(c), func(...labels.Requirement) bool { return true })
		}
		s.detailPlaces[d.class] = where
	}
	return where.hold(s.probe.at(d.cluster, s.pathOf(d), "", d.name))
}

func (s *sum) pathOf(d *detail) string { return s.table.workspaces[d.cluster].path }

// exportLabel is the key by which counts group: a cluster name gives way to its path if the caller may know that.
func (s *sum) exportLabel(export storage.ExportRef) string {
	if export.Name == "" {
		return ""
	}
	cluster := export.Workspace
	if w := s.table.workspaces[cluster]; w != nil && (s.FleetReader || s.provided.Has(export) || s.Visible.has(cluster) && s.inScope(cluster, w.path)) {
		return w.path + ":" + export.Name
	}
	return cluster + ":" + export.Name
}

// exportOf returns nil unless the export is mirrored and the caller may know what it offers.
func (s *sum) exportOf(ref storage.ExportRef) *export {
	d := s.table.exports[ref]
	if d == nil || !s.FleetReader && !s.provided.Has(ref) && (!s.mayList(d) || !s.inScope(d.cluster, s.pathOf(d))) {
		return nil
	}
	s.exporters.Insert(d.cluster)
	return d.export
}

// namedObject is an object that only a grant of its name lets the caller see.
type namedObject struct {
	class unique.Handle[class]
	path  string
}

// listNamed reads the objects that are granted one by one, from the table's snapshot.
func (s *sum) listNamed(ctx context.Context, reader Reader, revision int64) (found []namedObject, err error) {
	var sources []storage.Source
	listed := sets.New[schema.GroupVersionResource]()
	for _, g := range s.groups {
		if g == nil || listed.Has(g.resource) {
			continue
		}
		listed.Insert(g.resource)
		if p := s.permits[g.resource.GroupResource()]; len(p.named) > 0 {
			named := storage.Filter{Workspaces: s.Scope, Allowed: []storage.Allowlist{p.named}, PreferredOnly: true}
			sources = append(sources, storage.Source{Resource: g.resource, Filter: p.filter.And(named)})
		}
	}
	if len(sources) == 0 {
		return nil, nil
	}
	_, err = reader.List(ctx, storage.Query{Sources: sources, Revision: revision}, func(object *storage.Object) error {
		// One that a wider grant covers too has been counted.
		if !s.permits[object.Resource.GroupResource()].place.Matches(s.probe.at(object.Cluster, object.Path, object.Namespace, "")) {
			kept := s.table.labels.project(object.Export, gjson.GetBytes(object.Body, "metadata.labels").Raw)
			found = append(found, namedObject{classOf(object, string(health.Of(object.Body).State), kept), object.Path})
		}
		return nil
	})
	return found, err
}

func (s *sum) addNamed(objects []namedObject) {
	if len(objects) == 0 {
		return
	}
	s.table.mu.RLock()
	defer s.table.mu.RUnlock()
	for _, object := range objects {
		if g := s.groupOf(object.class); g != nil {
			g.counts[s.workspaceLabel(object.path)]++
		}
	}
}

// warnings returns every reason for which the answer may be incomplete, other than its size.
func (s *sum) warnings() []string {
	all := slices.Clone(s.Warnings)
	if len(s.exporters) > 0 && s.ExportWarnings != nil {
		all = append(all, s.ExportWarnings(sets.List(s.exporters))...)
	}
	if len(s.uncounted) > 0 {
		all = append(all, fmt.Sprintf("%d slices, such as %s, are not counted: they are new, or the slices of their export name more than %d label keys and values",
			len(s.uncounted), shorten(slices.Min(s.uncounted)), MaxLabelTerms))
	}
	slices.Sort(all)
	return slices.Compact(all)
}
