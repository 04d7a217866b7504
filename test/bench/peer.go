package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/host"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

// clusterpedia is the peer, with its default settings, on a host cluster and a
// database of its own. Its zero value has measured nothing.
type clusterpedia struct {
	synced     time.Duration
	syncMemory string
	client     *client

	binaries string
	host     *host.Host
	server   *env.Process
	closers  []io.Closer
}

func (c *clusterpedia) start(ctx context.Context, b *bench, w widgets) (err error) {
	c.binaries = b.clusterpedia
	if c.host, err = host.Start(ctx, host.Options{}); err != nil {
		return err
	}
	c.closers = append(c.closers, c.host)
	if err := c.host.Apply(ctx, openCRD("PediaCluster", "pediaclusters")+"---\n"+openCRD("ClusterSyncResources", "clustersyncresources")); err != nil {
		return err
	}
	dsn, err := b.postgres.NewDatabase(ctx)
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.storageConfig(), fmt.Appendf(nil, "type: postgres\ndsn: %q\n", dsn), 0o600); err != nil {
		return err
	}
	if err := c.sync(ctx, w, dsn); err != nil {
		return err
	}
	if err := settle(ctx, dsn); err != nil {
		return err
	}

	port, err := proc.FreePort()
	if err != nil {
		return err
	}
	admin := c.host.Kubeconfig
	c.server, err = c.run("apiserver", append(c.host.ServingFlags(), fmt.Sprint("--secure-port=", port),
		"--authentication-kubeconfig="+admin, "--authorization-kubeconfig="+admin)...)
	if err != nil {
		return err
	}
	if c.client, err = newClient(env.NewEndpoint(port, c.host.Authorities, "reader", "system:masters").Admin()); err != nil {
		return err
	}
	return c.server.WaitReady(ctx, 2*time.Minute, c.client.fetch(request{path: "/apis/clusterpedia.io/v1beta1/resources" + widgetsPath + "?limit=1"}))
}

func (c *clusterpedia) storageConfig() string { return filepath.Join(c.host.Dir, "storage.yaml") }

func (c *clusterpedia) run(binary string, args ...string) (*env.Process, error) {
	process := &env.Process{
		Name: "Clusterpedia's " + binary, Path: filepath.Join(c.binaries, binary), LogFile: filepath.Join(c.host.Dir, "clusterpedia-"+binary+".log"),
		Args: append(args, "--kubeconfig="+c.host.Kubeconfig, "--storage-config="+c.storageConfig()),
	}
	c.closers = append(c.closers, closeFunc(process.Kill))
	return process, process.Start()
}

// sync times the manager from its start until every object is stored.
func (c *clusterpedia) sync(ctx context.Context, w widgets, dsn string) error {
	source, err := startPlainClusters(w, c.host.ServingCA)
	if err != nil {
		return err
	}
	c.closers = append(c.closers, source)
	var manifests []string
	for _, cluster := range w.clusters {
		manifests = append(manifests, fmt.Sprintf(`{"apiVersion":"cluster.clusterpedia.io/v1alpha2","kind":"PediaCluster","metadata":{"name":%q},
 "spec":{"apiserver":"%s/%[1]s","caData":%[3]q,"tokenData":"bm9uZQ==","syncResources":[{"group":"bench.example.io","resources":["widgets"]}]}}`,
			cluster, source.url, base64.StdEncoding.EncodeToString(c.host.ServingCA.CertPEM)))
	}
	for _, manifest := range manifests {
		if err := c.host.Apply(ctx, manifest); err != nil {
			return err
		}
	}
	conn, err := pgx.Connect(ctx, dsn)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	port, err := proc.FreePort()
	if err != nil {
		return err
	}

	start := time.Now()
	manager, err := c.run("clustersynchro-manager", "--leader-elect=false", "--metrics-host=127.0.0.1", fmt.Sprint("--metrics-port=", port))
	if err != nil {
		return err
	}
	// The last ID is cheap to poll, and the count is taken only to confirm it.
	for _, measure := range []string{"coalesce(max(id), 0)", "count(*)"} {
		err := manager.WaitReady(ctx, patience, func(ctx context.Context) error {
			c.synced = time.Since(start)
			var stored int
			if err := conn.QueryRow(ctx, "SELECT "+measure+" FROM resources").Scan(&stored); err != nil || stored >= w.len() {
				return err
			}
			return fmt.Errorf("%d of %d objects are stored", stored, w.len())
		})
		if err != nil {
			return err
		}
	}
	// Its apiserver finds the resources in each cluster's status, which a small sync can outrun.
	err = manager.WaitReady(ctx, 2*time.Minute, func(ctx context.Context) error {
		list, err := env.Get(ctx, c.host.Admin(), "/apis/cluster.clusterpedia.io/v1alpha2/pediaclusters")
		if reported := len(gjson.GetBytes(list, "items.#.status.syncResources.0").Array()); err == nil && reported < len(w.clusters) {
			err = fmt.Errorf("%d of %d clusters have reported their resources", reported, len(w.clusters))
		}
		return err
	})
	if err != nil {
		return err
	}
	c.syncMemory = peakMemory(manager)
	// Collecting its gigabytes would disturb the queries that are timed next.
	return manager.Pause()
}

func (c *clusterpedia) serverMemory() string {
	if c.server == nil {
		return ""
	}
	return peakMemory(c.server)
}

func (c *clusterpedia) Close() (err error) {
	for _, closer := range slices.Backward(c.closers) {
		closing(&err, closer)
	}
	return err
}

// openCRD defines one of Clusterpedia's kinds, with no validation.
func openCRD(kind, plural string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]s.cluster.clusterpedia.io}
spec:
  group: cluster.clusterpedia.io
  scope: Cluster
  names: {plural: %[1]s, singular: %[2]s, kind: %[3]s}
  versions:
  - {name: v1alpha2, served: true, storage: true, subresources: {status: {}},
     schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`, plural, strings.ToLower(kind), kind)
}
