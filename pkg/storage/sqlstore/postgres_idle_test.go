package sqlstore_test

import (
	"strings"
	"testing"

	"k8s.io/client-go/util/cert"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestAConnectionThatTheServerHasJustEndedFailsNoCall(t *testing.T) {
	t.Parallel()
	certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	cluster := postgres.New(t, postgres.Options{
		Settings: map[string]string{"ssl": "on"},
		Files:    map[string]string{"server.crt": string(certificate), "server.key": string(key)},
	})
	for _, mode := range []string{"sslmode=disable", "sslmode=require"} {
		t.Run(mode, func(t *testing.T) {
			created := newFixture(t, cluster.Database(t))
			f := created.reader(strings.Replace(created.dsn, "sslmode=disable", mode, 1), sqlstore.Options{})
			writer := storagetest.NewSeeder(t, f.store, "beta")
			writer.Put(widgets, "c", widget("a", "1"))

			f.must(cluster.CutConnections(t.Context()))
			revision := writer.Put(widgets, "c", widget("a", "2"))
			f.must(cluster.CutConnections(t.Context()))
			f.wantWidgets(revision, "c/a=2")
			f.must(cluster.Restart(t.Context()))
			f.wantWidgets(revision, "c/a=2")
		})
	}
}
