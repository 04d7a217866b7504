// Package apiserver serves the mirror over HTTPS. Options build a Config, and a
// Config builds a Server.
//
// A request takes three steps, and none calls back into an earlier one. Its URL is
// parsed (request.go). Its caller is authenticated and authorized (authorize.go).
// kubeapiserver then serves it from a reader of what was allowed (reader.go).
package apiserver

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apiserver/pkg/endpoints/filters"
	genericapiserver "k8s.io/apiserver/pkg/server"
	genericfilters "k8s.io/apiserver/pkg/server/filters"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/hostpolicy"
	"github.com/kcpedia/kcpedia/internal/apiserver/fairness"
	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/internal/collector"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/feed"
	"github.com/kcpedia/kcpedia/internal/fleetmetrics"
	"github.com/kcpedia/kcpedia/internal/mistake"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/kubeapiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// shutdownTimeout is how long requests in flight may delay an exit.
	shutdownTimeout = 20 * time.Second
	retainInterval  = 10 * time.Second
)

// Server is an apiserver whose port is open.
type Server struct {
	Config
	backend
	generic           *genericapiserver.GenericAPIServer
	kube              *kubeapiserver.Server
	requests, watches *fairness.Limit
}

// backend is what an authorized request is served from. It has no access policy.
type backend struct {
	reader    storage.Reader
	feed      *feed.Feed
	directory *directory.Directory
	rest      *kubeapiserver.RESTManager
	// objects searches mirrored objects, and scopes the workspaces.
	objects, scopes *search.Executor
	mistakes        *mistake.Checker
	census          *fleetmetrics.Census
	scrapeViews     fleetmetrics.Flights[string, *fleetmetrics.View]
	guards          *watchGuards
	turns           turns
	hosted          bool
	// tenantHistory is how far back a caller who is not a fleet reader may read.
	tenantHistory time.Duration
}

// New builds the server.
func (c *Config) New() (*Server, error) {
	s := &Server{
		Config:   *c,
		kube:     kubeapiserver.New(kubeapiserver.Options{}),
		requests: fairness.NewLimit(c.Generic.MaxRequestsInFlight, inFlight.WithLabelValues("request")),
		watches:  fairness.NewLimit(c.MaxWatches, inFlight.WithLabelValues("watch")),
	}
	s.backend = backend{
		reader: c.Reader, feed: c.Feed, directory: c.Directory, rest: s.kube.RESTManager(), hosted: c.Hosted,
		objects: search.NewExecutor(c.Reader), scopes: search.NewExecutor(scopeReader{c.Reader}),
		mistakes: mistake.NewChecker(c.Reader), tenantHistory: c.TenantHistory,
		guards: &watchGuards{guards: map[*watchGuard]struct{}{}}, turns: newTurns(c), census: newCensus(c),
	}
	registerMetrics()
	c.Generic.RequestInfoResolver = abortedRequestResolver{}
	c.Generic.LongRunningFunc = genericfilters.BasicLongRunningRequestCheck(sets.NewString(verbWatch), sets.NewString())
	c.Generic.BuildHandlerChainFunc = s.chain
	var err error
	if s.generic, err = c.Generic.Complete(nil).New("kcpedia", genericapiserver.NewEmptyDelegate()); err != nil {
		return nil, fmt.Errorf("build the server: %w", err)
	}
	s.generic.ShutdownTimeout = shutdownTimeout
	return s, nil
}

// chain is the standard handler chain less what a mirror has no use for. The
// policy authorizes, and deadlines are kept without a goroutine for each request.
func (s *Server) chain(operations http.Handler, c *genericapiserver.Config) http.Handler {
	handler := s.route(operations)
	if s.Hosted {
		handler = hostpolicy.WithImpersonation(handler, c.Authorization.Authorizer, c.Serializer)
	} else {
		handler = authn.RefuseImpersonation(handler, c.Serializer)
	}
	handler = filters.WithAudit(handler, c.AuditBackend, c.AuditPolicyRuleEvaluator, c.LongRunningFunc)
	unauthorized := filters.WithFailedAuthenticationAudit(filters.Unauthorized(c.Serializer), c.AuditBackend, c.AuditPolicyRuleEvaluator)
	handler = filters.WithAuthentication(handler, c.Authentication.Authenticator, unauthorized, c.Authentication.APIAudiences, c.Authentication.RequestHeaderConfig)
	handler = withCORS(handler, c)
	handler = withExplorer(handler, s.Explorer)
	handler = filters.WithWarningRecorder(handler)
	handler = filters.WithRequestDeadline(handler, c.AuditBackend, c.AuditPolicyRuleEvaluator, c.LongRunningFunc, c.Serializer, c.RequestTimeout)
	handler = genericfilters.WithWaitGroup(handler, c.LongRunningFunc, c.NonLongRunningRequestWaitGroup)
	handler = filters.WithCacheControl(handler)
	handler = genericfilters.WithHTTPLogging(handler)
	handler = withHandshakesAside(handler, c.SecureServing.Listener)
	handler = withStack(handler, c)
	handler = withMetrics(handler)
	handler = withRequest(handler)
	handler = filters.WithRequestReceivedTimestamp(handler)
	handler = genericfilters.WithPanicRecovery(handler, c.RequestInfoResolver)
	return filters.WithAuditInit(handler)
}

// Run serves until ctx ends. It then waits out the shutdown delay, ends every
// watch cleanly, and returns when the requests in flight are done.
func (s *Server) Run(ctx context.Context) error {
	collector.Pace{Bytes: 32 << 20, MinPercent: 12, MaxPercent: 400}.Start()
	var workers sync.WaitGroup
	defer workers.Wait()
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	// The feed, the directory and the policy wait for no caller's connection.
	serving := storage.Reserve(running)
	watching, endWatches := context.WithCancel(serving)
	defer endWatches()

	workers.Go(func() { s.Feed.Run(watching) })
	workers.Go(func() { s.Directory.Run(serving, s.Feed) })
	workers.Go(func() { s.cleanUp(serving) })
	workers.Go(func() { s.guards.run(serving, s.Directory) })
	if s.census != nil {
		// Counting takes long, so it is not given the connections that are reserved.
		workers.Go(func() { s.runCensus(running) })
	}
	for _, work := range s.Workers {
		workers.Go(func() { work(serving) })
	}
	defer context.AfterFunc(ctx, func() { time.AfterFunc(s.Generic.ShutdownDelayDuration, endWatches) })()
	return s.generic.PrepareRun().RunWithContext(ctx)
}

// cleanUp drops what was built for schemas that have gone, and keeps the database's gauge.
func (s *Server) cleanUp(ctx context.Context) {
	gauges, retain := time.NewTicker(time.Second), time.NewTicker(retainInterval)
	defer gauges.Stop()
	defer retain.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-gauges.C:
			up := 0.0
			if s.Directory.Ready() == nil && s.Directory.DatabaseError() == nil {
				up = 1
			}
			mirrorAvailable.Set(up)
		case <-retain.C:
			served := s.Directory.SchemaIDs()
			s.kube.Retain(func(id string) bool { return served[id] || strings.HasPrefix(id, v1alpha1.SchemaIDPrefix) })
		}
	}
}
