package syncer

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
)

var writeTimeMetric = prometheus.NewDesc(metricPrefix+"write_seconds_total",
	"Time that commits took: serial while no other syncer could commit, waiting for other syncers, and parallel for the rest.", []string{"part"}, nil)

// collectWriteTimes sends parts that add up to the whole, or nothing if the store does not time its commits.
func (c collector) collectWriteTimes(out chan<- prometheus.Metric) {
	timed, ok := c.Store.(interface{ WriteTimes() sqlstore.WriteTimes })
	if !ok {
		return
	}
	times := timed.WriteTimes()
	for part, took := range map[string]time.Duration{
		"serial":  times.Serial,
		"waiting": times.Waiting,
		// Those two are by the database's clock, which can jump.
		"parallel": max(times.Total-times.Serial-times.Waiting, 0),
	} {
		out <- prometheus.MustNewConstMetric(writeTimeMetric, prometheus.CounterValue, took.Seconds(), part)
	}
}
