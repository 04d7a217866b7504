package main

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/host"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

const peerPath = "/apis/clusterpedia.io/v1beta1/resources"

// clusterpedia is the peer, with its default settings, on a host cluster and a
// database of its own. Its zero value has measured nothing.
type clusterpedia struct {
	synced     time.Duration
	syncMemory string
	client     *client

	binaries, dsn string
	host          *host.Host
	server        *env.Process
	closers       []io.Closer
}

// start loads the objects and serves them, unless the run has no Clusterpedia.
func (c *clusterpedia) start(ctx context.Context, b *bench, w widgets) (err error) {
	if c.binaries = b.clusterpedia; c.binaries == "" {
		return nil
	}
	if c.host, err = host.Start(ctx, host.Options{}); err != nil {
		return err
	}
	c.closers = append(c.closers, c.host)
	if err := c.host.Apply(ctx, openCRD("PediaCluster", "pediaclusters")+"---\n"+openCRD("ClusterSyncResources", "clustersyncresources")); err != nil {
		return err
	}
	if c.dsn, err = b.postgres.NewDatabase(ctx); err != nil {
		return err
	}
	c.closers = append(c.closers, closeFunc(func() error { return b.postgres.DropDatabase(context.WithoutCancel(ctx), c.dsn) }))
	if err := c.sync(ctx, w); err != nil {
		return err
	}
	if err := settle(ctx, c.dsn); err != nil {
		return err
	}
	c.server, c.client, err = c.serve(ctx, c.dsn)
	return err
}

// serve starts one more apiserver.
func (c *clusterpedia) serve(ctx context.Context, dsn string) (*env.Process, *client, error) {
	port, err := proc.FreePort()
	if err != nil {
		return nil, nil, err
	}
	admin := c.host.Kubeconfig
	server, err := c.run("apiserver", dsn, append(c.host.ServingFlags(), fmt.Sprint("--secure-port=", port),
		"--authentication-kubeconfig="+admin, "--authorization-kubeconfig="+admin)...)
	if err != nil {
		return nil, nil, err
	}
	reader, err := newClient(env.NewEndpoint(port, c.host.Authorities, "reader", "system:masters").Admin())
	if err != nil {
		return nil, nil, err
	}
	return server, reader, server.WaitReady(ctx, 2*time.Minute, reader.fetch(request{path: peerPath + widgetsPath + "?limit=1"}))
}

func (c *clusterpedia) run(binary, dsn string, args ...string) (*env.Process, error) {
	dir, err := os.MkdirTemp(c.host.Dir, "clusterpedia")
	if err != nil {
		return nil, err
	}
	config := filepath.Join(dir, "storage.yaml")
	if err := os.WriteFile(config, fmt.Appendf(nil, "type: postgres\ndsn: %q\n", dsn), 0o600); err != nil {
		return nil, err
	}
	process := &env.Process{
		Name: "Clusterpedia's " + binary, Path: filepath.Join(c.binaries, binary), LogFile: filepath.Join(dir, "log"),
		Args: append(args, "--kubeconfig="+c.host.Kubeconfig, "--storage-config="+config),
	}
	c.closers = append(c.closers, closeFunc(process.Kill))
	return process, process.Start()
}

// sync times the manager from its start until every object is stored.
func (c *clusterpedia) sync(ctx context.Context, w widgets) error {
	source, err := startPlainClusters(w, c.host.ServingCA)
	if err != nil {
		return err
	}
	c.closers = append(c.closers, source)
	var manifests []string
	for n, cluster := range w.clusters {
		var resources []string
		for _, k := range w.kindsIn(n) {
			resources = append(resources, strconv.Quote(kinds[k].Resource.Resource))
		}
		manifests = append(manifests, fmt.Sprintf(`{"apiVersion":"cluster.clusterpedia.io/v1alpha2","kind":"PediaCluster","metadata":{"name":%q},
 "spec":{"apiserver":"%s/%[1]s","caData":%[3]q,"tokenData":"bm9uZQ==","syncResources":[{"group":"bench.example.io","resources":[%s]}]}}`,
			cluster, source.url, base64.StdEncoding.EncodeToString(c.host.ServingCA.CertPEM), strings.Join(resources, ",")))
	}
	for _, manifest := range manifests {
		if err := c.host.Apply(ctx, manifest); err != nil {
			return err
		}
	}
	conn, err := pgx.Connect(ctx, c.dsn)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	port, err := proc.FreePort()
	if err != nil {
		return err
	}

	flags := []string{"--leader-elect=false", "--metrics-host=127.0.0.1", fmt.Sprint("--metrics-port=", port)}
	if w.mixed != nil {
		// With so many clusters, it would otherwise spend its time waiting to write their statuses.
		flags = append(flags, "--kube-api-qps=1000", "--kube-api-burst=1000")
	}

	start := time.Now()
	manager, err := c.run("clustersynchro-manager", c.dsn, flags...)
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
