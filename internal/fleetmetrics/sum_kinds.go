package fleetmetrics

import (
	"cmp"
	"slices"
	"unique"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// bindingGroup is the same for bindings that add the same to the same series.
type bindingGroup struct {
	class   unique.Handle[class]
	binding unique.Handle[binding]
}

type bindingSeries struct {
	labels, exportLabels string
	outdated, unaccepted int64
}

func (s *sum) addBinding(d *detail, workspace string) {
	key := bindingGroup{d.class, d.binding}
	series := s.bindings[key]
	if series == nil {
		b, target := d.binding.Value(), d.class.Value().target
		export := s.exportLabel(target)
		series = &bindingSeries{
			labels:       formatLabels("export", export, "phase", b.phase, "health", b.health, "reason", b.reason),
			exportLabels: formatLabels("export", export), unaccepted: b.unacceptedClaims,
		}
		if b.outdated(s.exportOf(target)) {
			series.outdated = 1
		}
		s.bindings[key] = series
	}
	s.gauges.bindings.add(series.labels, workspace, 1)
	s.gauges.outdated.add(series.exportLabels, workspace, series.outdated)
	s.gauges.unaccepted.add(series.exportLabels, workspace, series.unaccepted)
}

// workspaceSum pairs LogicalClusters with their Workspaces. Either may be without the
// other: a Workspace that is not yet scheduled, or a home workspace.
type workspaceSum struct {
	clusters []foundWorkspace
	// declared is keyed by path, since a tenant can write a Workspace's spec.cluster.
	declared map[string]unique.Handle[lifecycle]
}

type foundWorkspace struct {
	lifecycle
	path, shard string
}

func (s *sum) findWorkspace(d *detail, path string) {
	switch c := d.class.Value(); {
	case c.resource.GroupResource() == kcp.Workspaces:
		if child := path + ":" + d.name; s.mayList(d) && s.inScope("", child) {
			if s.workspaces.declared == nil {
				s.workspaces.declared = map[string]unique.Handle[lifecycle]{}
			}
			s.workspaces.declared[child] = d.lifecycle
		}
	case s.Visible.All || s.mayList(d):
		s.workspaces.clusters = append(s.workspaces.clusters, foundWorkspace{d.lifecycle.Value(), path, c.shard})
	case s.Visible.has(d.cluster):
		// The list of scopes shows this caller the phase, the shard and the time of creation.
		s.workspaces.clusters = append(s.workspaces.clusters, foundWorkspace{d.lifecycle.Value().asScope(), path, c.shard})
	}
}

func (s *sum) addWorkspaces() {
	type kind struct{ shard, phase, workspaceType string }
	formatted := map[kind]string{}
	add := func(w foundWorkspace) {
		key := kind{w.shard, w.phase, w.workspaceType}
		if formatted[key] == "" {
			formatted[key] = formatLabels("shard", w.shard, "phase", w.phase, "type", w.workspaceType)
		}
		workspace := s.workspaceLabel(w.path)
		s.gauges.workspaces.add(formatted[key], workspace, 1)
		if w.unreadySince != 0 {
			s.gauges.unreadySince.lower(formatted[key], workspace, w.unreadySince)
		}
	}
	for _, w := range s.workspaces.clusters {
		if handle, ok := s.workspaces.declared[w.path]; ok {
			delete(s.workspaces.declared, w.path)
			declared := handle.Value()
			if w.workspaceType = cmp.Or(w.workspaceType, declared.workspaceType); declared.phase != phaseReady && w.phase != phaseTerminating {
				w.phase, w.unreadySince = declared.phase, declared.unreadySince
			}
		}
		add(w)
	}
	for path, handle := range s.workspaces.declared {
		add(foundWorkspace{lifecycle: handle.Value(), path: path})
	}
}

// countedSlice is a slice that the caller may see, and whose selector the table can answer.
type countedSlice struct {
	*slice
	labels   string
	resolved storage.ExportRef
	// offered is nil if the caller may not know what the export offers.
	offered *export
}

func (s *sum) findSlices() {
	for found, d := range s.table.slices {
		path := s.pathOf(d)
		if !s.mayList(d) || !s.provided.Has(found.export) && !s.inScope(d.cluster, path) {
			continue
		}
		name, resolved := path+":"+d.name, found.resolve(s.clusterOf)
		if resolved.Workspace != "" && !s.table.labels.keptFor(resolved, "").decide(found.selector...) {
			s.uncounted = append(s.uncounted, name)
			continue
		}
		s.counted = append(s.counted, countedSlice{found, formatLabels("slice", name, "export", s.exportLabel(found.export)), resolved, s.exportOf(resolved)})
	}
}

func (s *sum) addSlices() {
	byExport := map[storage.ExportRef][]*group{}
	for _, g := range s.groups {
		if g != nil && len(g.counts) > 0 {
			byExport[g.export] = append(byExport[g.export], g)
		}
	}
	slices.SortFunc(s.counted, func(a, b countedSlice) int { return compareSlices(a.slice, b.slice) })
	into := s.gauges.sliceObjects
	for _, counted := range s.counted {
		// Slices times workspaces may be far more series than the table has counts.
		if len(into.values) > MaxSeries {
			into.omitted++
			continue
		}
		into.add(counted.labels, "", 0)
		selector := match.Compile(storage.Filter{Labels: counted.selector})
		for _, g := range byExport[counted.resolved] {
			if (counted.offered == nil || counted.offered.provides(g.class)) && selector.Matches(g.subject) {
				for workspace, count := range g.counts {
					into.add(counted.labels, workspace, count)
				}
			}
		}
	}
}
