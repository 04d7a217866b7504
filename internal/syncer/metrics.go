package syncer

import (
	"context"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kcpedia/kcpedia/internal/syncer/shard"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const metricPrefix = "kcpedia_syncer_"

func streamMetric(name, help string, more ...string) *prometheus.Desc {
	return prometheus.NewDesc(metricPrefix+name, help, append([]string{"shard", "resource", "version", "identity"}, more...), nil)
}

var (
	phaseMetric     = streamMetric("stream_phase", "1 for the phase that a stream is in, and 0 for the others.", "phase")
	lagMetric       = streamMetric("stream_lag_seconds", "Time since kcp last showed a stream to be up to date.")
	commitLagMetric = streamMetric("stream_commit_lag_seconds", "The longest that a change has lately waited between being read and being committed, counting those that still wait.")
	objectsMetric   = streamMetric("stream_objects", "Objects that a stream holds in the database.")
	clustersMetric  = streamMetric("stream_workspaces_read_singly", "Workspaces that a stream reads one by one, and not through the wildcard.")
	readMetric      = streamMetric("objects_read_total", "Objects read from kcp and passed to the database, by list or watch.", "via")
	errorsMetric    = streamMetric("errors_total", "Failed requests to kcp, failed writes to the database, and objects skipped.", "source")
	listsMetric     = streamMetric("lists_total", "Lists begun. Any reason but new is a relist.", "reason")

	shardsMetric    = prometheus.NewDesc(metricPrefix+"shards", "Shards whose lease this syncer holds.", nil, nil)
	staleMetric     = prometheus.NewDesc(metricPrefix+"stale_streams", "Streams that readers of the database are told are stale, for each shard that this syncer may take.", []string{"shard"}, nil)
	unmatchedMetric = prometheus.NewDesc(metricPrefix+"unmatched_resources", "Names in --resources and --exclude-resources that match nothing.", nil, nil)
)

func newCommitDelay() prometheus.Histogram {
	return prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    metricPrefix + "commit_delay_seconds",
		Help:    "Time from reading the first event of a batch to its commit.",
		Buckets: prometheus.ExponentialBuckets(0.001, 2, 15),
	})
}

// collector reads the streams at each scrape, so that a stream's series go when it does.
type collector struct{ *Syncer }

func (c collector) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{
		phaseMetric, lagMetric, commitLagMetric, objectsMetric, clustersMetric, readMetric, errorsMetric, listsMetric,
		shardsMetric, staleMetric, unmatchedMetric, writeTimeMetric,
	} {
		out <- desc
	}
	c.commitDelay.Describe(out)
}

func (c collector) Collect(out chan<- prometheus.Metric) {
	objects, stale := c.readStatuses()
	for shard, count := range stale {
		if metric, err := prometheus.NewConstMetric(staleMetric, prometheus.GaugeValue, float64(count), shard); err == nil && allowsShard(c.Shards, shard) {
			out <- metric
		}
	}
	shards := 0
	for _, h := range c.heldShards() {
		if h.session == nil {
			continue
		}
		shards++
		for _, status := range h.session.Statuses() {
			collectStream(out, status, objects)
		}
	}
	out <- prometheus.MustNewConstMetric(shardsMetric, prometheus.GaugeValue, float64(shards))
	out <- prometheus.MustNewConstMetric(unmatchedMetric, prometheus.GaugeValue, float64(len(c.patterns.problems())))
	c.commitDelay.Collect(out)
	c.collectWriteTimes(out)
}

// readStatuses returns each stream's number of objects, and each shard's of stale
// streams. Both are empty while the database is away, when the other metrics matter most.
func (c collector) readStatuses() (objects map[storage.Stream]int64, stale map[string]int) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	statuses, _ := c.Store.Statuses(ctx)
	objects, stale = map[storage.Stream]int64{}, map[string]int{}
	for _, status := range statuses {
		objects[status.Stream] = status.Objects
		count := stale[status.Stream.Shard]
		if status.Phase == storage.PhaseStale {
			count++
		}
		stale[status.Stream.Shard] = count
	}
	return objects, stale
}

func collectStream(out chan<- prometheus.Metric, status shard.Status, objects map[storage.Stream]int64) {
	key := status.Stream
	labels := []string{key.Shard, key.Resource.GroupResource().String(), key.Resource.Version, key.Identity}
	send := func(desc *prometheus.Desc, kind prometheus.ValueType, value float64, more ...string) {
		if metric, err := prometheus.NewConstMetric(desc, kind, value, slices.Concat(labels, more)...); err == nil {
			out <- metric
		}
	}

	for _, phase := range []storage.Phase{storage.PhaseListing, storage.PhaseLive, storage.PhaseStale} {
		var in float64
		if phase == status.Phase {
			in = 1
		}
		send(phaseMetric, prometheus.GaugeValue, in, string(phase))
	}
	if !status.LastContact.IsZero() {
		send(lagMetric, prometheus.GaugeValue, time.Since(status.LastContact).Seconds())
	}
	send(commitLagMetric, prometheus.GaugeValue, status.Lag.Seconds())
	if count, known := objects[key]; known {
		send(objectsMetric, prometheus.GaugeValue, float64(count))
	}
	send(clustersMetric, prometheus.GaugeValue, float64(status.Clusters))
	send(readMetric, prometheus.CounterValue, float64(status.Listed), "list")
	send(readMetric, prometheus.CounterValue, float64(status.Events), "watch")
	send(errorsMetric, prometheus.CounterValue, float64(status.ShardErrors), "kcp")
	send(errorsMetric, prometheus.CounterValue, float64(status.SinkErrors), "database")
	send(errorsMetric, prometheus.CounterValue, float64(status.Skipped), "object")
	for reason, count := range status.Lists {
		send(listsMetric, prometheus.CounterValue, float64(count), string(reason))
	}
}
