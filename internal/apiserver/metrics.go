package apiserver

import (
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apiserver/pkg/endpoints/responsewriter"
	"k8s.io/component-base/metrics/legacyregistry"
)

// No label holds a resource or a scope: any tenant can make up those.
var (
	requestsTotal = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "kcpedia_apiserver_requests_total", Help: "Finished requests, by verb and status code.",
	}, []string{"verb", "code"})
	requestSeconds = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "kcpedia_apiserver_request_duration_seconds", Help: "How long requests other than watches took.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2.5, 14),
	}, []string{"verb"})
	inFlight = prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "kcpedia_apiserver_in_flight", Help: "Open watches, and other requests being served.",
	}, []string{"kind"})
	queued = prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "kcpedia_apiserver_queued", Help: "Gets, searches and expressions that are waiting for their turn.",
	}, []string{"kind"})
	mirrorAvailable = prometheus.NewGauge(prometheus.GaugeOpts{
		Name: "kcpedia_apiserver_mirror_available", Help: "1 while the database answers and holds a mirror, and 0 otherwise.",
	})

	registerMetrics = sync.OnceFunc(func() {
		legacyregistry.RawMustRegister(requestsTotal, requestSeconds, inFlight, queued, mirrorAvailable)
	})
)

func withMetrics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		verb := "other"
		if asked := requestOf(r).api.Verb; asked != "" && r.Method == http.MethodGet {
			verb = asked
		}
		start, recorder := time.Now(), &codeRecorder{ResponseWriter: w, code: http.StatusOK}
		defer func() {
			requestsTotal.WithLabelValues(verb, strconv.Itoa(recorder.code)).Inc()
			if verb != verbWatch {
				requestSeconds.WithLabelValues(verb).Observe(time.Since(start).Seconds())
			}
		}()
		next.ServeHTTP(responsewriter.WrapForHTTP1Or2(recorder), r)
	})
}

type codeRecorder struct {
	http.ResponseWriter
	code int
}

func (r *codeRecorder) WriteHeader(code int) {
	r.code = code
	r.ResponseWriter.WriteHeader(code)
}

func (r *codeRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
