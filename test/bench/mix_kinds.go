package main

import (
	"fmt"

	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

// kind is the widget, or a resource whose objects are widgets of another size.
type kind struct {
	*fakeshard.Schema
	conditions int
	// settings is the number of entries, of about 60 bytes each, in spec.settings.
	settings int
}

func (k kind) path() string { return "/apis/" + k.Resource.Group + "/v1/" + k.Resource.Resource }

// kinds starts with the widget. Each kind is rarer than the one before, and the sizes go round.
var kinds = func() []kind {
	sizes := []kind{{conditions: 4}, {conditions: 1}, {conditions: 2, settings: 20}, {conditions: 4, settings: 50}, {conditions: 4, settings: 170}}
	all := make([]kind, 50)
	for k := range all {
		schema := *widgetSchema
		if k > 0 {
			schema.Kind, schema.Resource.Resource = fmt.Sprintf("Widget%02d", k), fmt.Sprintf("widget%02ds", k)
		}
		all[k] = sizes[k%len(sizes)]
		all[k].Schema = &schema
	}
	return all
}()

// kind returns the place of an object's kind in kinds.
func (w widgets) kind(i int) int {
	if w.mixed == nil {
		return 0
	}
	return int(w.mixed[i])
}

// kindsIn returns the kinds that the nth cluster has. In a mix, the first five are
// everywhere, the next five in every other cluster, and the last five in every tenth.
func (w widgets) kindsIn(n int) (found []int) {
	if w.mixed == nil {
		return []int{0}
	}
	for k := range kinds {
		if (n+k)%(k/5+1) == 0 {
			found = append(found, k)
		}
	}
	return found
}

// mixKinds gives each cluster an object of each of its kinds, and shares out the others by Zipf's law.
func (w *widgets) mixKinds() {
	w.mixed = make([]uint8, w.len())
	for n := range w.clusters {
		present := w.kindsIn(n)
		var lots []int
		for _, k := range present {
			for range 1000 / (k + 1) {
				lots = append(lots, k)
			}
		}
		for place := range w.perCluster {
			i := n*w.perCluster + place
			if w.mixed[i] = uint8(lots[mix(i)>>24%uint64(len(lots))]); place < len(present) {
				w.mixed[i] = uint8(present[place])
			}
		}
	}
}

// generateMix fills a fleet's workspaces with all the kinds.
func (f *fleet) generateMix() {
	f.mixKinds()
	exports := make([]*fakeshard.Export, len(kinds))
	for k, kind := range kinds {
		exports[k] = &fakeshard.Export{Cluster: "root", Name: kind.Resource.Resource, Schema: kind.Schema}
	}
	for n, workspace := range f.workspaces {
		for _, k := range f.kindsIn(n) {
			workspace.Bind(exports[k])
		}
	}
	for n, name := range f.shards {
		for k, export := range exports {
			numbers := f.where(func(i int) bool { return f.kind(i) == k && i/f.perCluster%len(f.shards) == n })
			f.kcp.Shard(name).Generate(export, selection{f.widgets, numbers})
		}
	}
}

// selection is some of the objects, by their numbers.
type selection struct {
	widgets
	numbers []int
}

func (s selection) Len() int             { return len(s.numbers) }
func (s selection) Cluster(i int) string { return s.cluster(s.numbers[i]) }

func (s selection) Append(dst []byte, i, updates int, resourceVersion int64) []byte {
	return s.appendJSON(dst, s.numbers[i], updates, resourceVersion)
}
