package apiserver_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/apiserver"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/pki"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestMain(m *testing.M) { os.Exit(citus.Run(m)) }

const cartPath = "/clusters/root:acme:shop/apis/example.io/v1/namespaces/default/widgets/cart"

func TestAnEmptyDatabaseIsUnavailableUntilItIsFilled(t *testing.T) {
	t.Parallel()
	store := storagetest.NewSQLite(t)
	s := startServer(t, store)
	for _, path := range []string{widgetsPath, "/apis", "/clusters/root/api", own + "/scopes", own + "/objects"} {
		s.get(http.StatusServiceUnavailable, path)
	}
	equal(t, "the streams", s.get(http.StatusOK, own+"/syncstatuses").values("items"), "")
	newMirror(t, store)
	env.Eventually(t, patience, env.Answers(s.Admin(), cartPath))
}

func TestWithoutTheDatabaseNothingIsSaidToBeMissing(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	s.database.down.Store(true)
	for _, path := range []string{
		widgetsPath, cartPath, cartPath + "-missing", "/clusters/root:unknown/api", "/apis/example.io/v1/gadgets", own + "/objects", own + "/counts",
	} {
		if message := s.get(http.StatusServiceUnavailable, path).Get("message").Str; strings.Contains(message, "db.internal") {
			t.Errorf("%s names the database's host: %s", path, message)
		}
	}
	s.get(http.StatusOK, "/clusters/root:acme:shop/apis/example.io/v1")
	s.get(http.StatusOK, "/readyz")
	s.database.down.Store(false)
	s.get(http.StatusOK, cartPath)
}

func TestAResponseWarnsWhileAStreamThatItCoversIsBehind(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	waitForWarning := func(want string) {
		t.Helper()
		env.Eventually(t, patience, func(context.Context) error {
			for _, path := range []string{widgetsPath, cartPath, own + "/objects", own + "/counts", widgetsPath + "?watch=1&timeoutSeconds=1"} {
				if got := s.get(http.StatusOK, path).header.Get("Warning"); got != want {
					return fmt.Errorf("the warning of %s: got %q, want %q", path, got, want)
				}
			}
			return nil
		})
	}
	m.report(storage.PhaseStale, widgets)
	waitForWarning(`299 - "results may be incomplete or out of date: widgets.example.io on shard root are stale"`)
	equal(t, "another resource's warning", s.get(http.StatusOK, "/api/v1/namespaces").header.Get("Warning"), "")
	m.report(storage.PhaseLive, widgets)
	waitForWarning("")
}

func TestOverloadGets429EvenForSystemMasters(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t, "--max-requests-inflight=1", "--max-watches=1")
	next := s.watch(widgetsPath)
	s.get(http.StatusTooManyRequests, widgetsPath+"?watch=1")

	held, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	s.database.hold.Store(new(func() {
		close(held)
		<-release
	}))
	go func() { done <- env.Answers(s.Admin(), cartPath)(t.Context()) }()
	<-held
	equal(t, "Retry-After", s.get(http.StatusTooManyRequests, widgetsPath).header.Get("Retry-After"), "1")
	s.get(http.StatusOK, "/readyz")
	metrics, err := env.Get(t.Context(), s.Admin(), "/metrics")
	check(t, err)
	contains(t, string(metrics), `kcpedia_apiserver_requests_total{code="429",verb="watch"}`, "kcpedia_apiserver_in_flight")
	m.Put(widgets, "c2", object("Widget", "later", "red"))
	equal(t, "the open watch", next(), "ADDED later")

	close(release)
	check(t, <-done)
	env.Eventually(t, patience, env.Answers(s.Admin(), widgetsPath))
}

func TestTheAuditLogDescribesTheRequestBehindTheMount(t *testing.T) {
	t.Parallel()
	policy, log := filepath.Join(t.TempDir(), "policy.yaml"), filepath.Join(t.TempDir(), "audit.log")
	check(t, os.WriteFile(policy, []byte("apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: Metadata, verbs: [watch]}]"), 0o600))
	s, _ := startMirrored(t, "--audit-policy-file="+policy, "--audit-log-path="+log)
	s.get(http.StatusOK, own+"/scopes/root:acme:*/proxy/apis/example.io/v1/namespaces/default/widgets?watch=1&timeoutSeconds=1")
	s.stop()
	events, err := os.ReadFile(log)
	check(t, err)
	last := answer{Result: gjson.GetBytes(events, `..#(stage=="ResponseComplete")`)}
	equal(t, "the event", last.values(`[user.username,verb,objectRef.resource,objectRef.namespace,annotations.kcpedia\.io/scope,responseStatus.code]`),
		"reader watch widgets default root:acme:* 200")
}

func TestARotatedCertificateIsServedWithoutARestart(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	successor := pki.NewCA("successor")
	_, err := successor.Server().Write(strings.TrimSuffix(s.authorities.Serving.Cert, ".crt"))
	check(t, err)
	// A change that the server catches half written is read again a minute later.
	env.Eventually(t, 2*patience, env.Answers(env.TokenConfig(s.URL, successor, ""), "/readyz"))
}

func TestEveryBadFlagIsReportedAtOnce(t *testing.T) {
	command := apiserver.NewCommand()
	command.SetArgs([]string{"--access=both", "--database=mysql://u:hunter2@db/x", "--max-watches=-1", "--secure-port=70000"})
	err := command.ExecuteContext(t.Context())
	if err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Fatalf("got %v", err)
	}
	contains(t, err.Error(), `--access="both": use kcp or host`, "--database", "--max-watches=-1", "--secure-port 70000")
}

// BenchmarkGet is a whole get: client, TLS, client certificate, handlers and Postgres.
func BenchmarkGet(b *testing.B) {
	m := newMirror(b, storagetest.Open(b, postgres.Database(b)))
	s := startServer(b, m.store)
	env.Eventually(b, patience, env.Answers(s.Admin(), cartPath))
	for name, path := range map[string]string{"workspace": cartPath, "qualified": "/apis/example.io/v1/namespaces/default/widgets/c2~cart"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				response, err := s.client.Get(s.URL + path)
				check(b, err)
				_, err = io.Copy(io.Discard, response.Body)
				check(b, err)
				check(b, response.Body.Close())
				equal(b, "the status", response.StatusCode, http.StatusOK)
			}
		})
	}
}
