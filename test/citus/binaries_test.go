//go:build citus

// Package citus_test runs the product's binaries on Citus, with generated shards.
package citus_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
	"github.com/kcpedia/kcpedia/test/env/postgres"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

const disksPath = "/apis/example.io/v1/disks"

var disks = &fakeshard.Export{Cluster: "root", Name: "disks.example.io", Schema: &fakeshard.Schema{
	Resource: schema.GroupResource{Group: "example.io", Resource: "disks"}, Kind: "Disk", Versions: []string{"v1"}, Namespaced: true,
}}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAWatchOutlastsDistributingAndAWorkersOutage(t *testing.T) {
	cluster, fake := citus.New(t, postgres.Options{}), fakeshard.New(t, "beta")
	var teams []*fakeshard.Workspace
	var names []string
	for i := range 12 {
		team := fake.Root.Create(fmt.Sprint("team", i), []string{"root", "beta"}[i%2])
		team.Bind(disks)
		team.Put(disks.Schema, "default", "first", `"spec":{}`)
		teams, names = append(teams, team), append(names, team.Path+"/default/first")
	}
	database := cluster.Empty(t)
	dsn, kubeconfig := cluster.Coordinator.DSN(database), env.MustKubeconfig(t, fake.Config())
	stack.NewSyncer(t, kubeconfig, dsn)
	server, err := env.StartAPIServer(env.MustBinary(t, "apiserver"), t.TempDir(), kubeconfig, dsn)
	check(t, err)
	t.Cleanup(func() { check(t, server.Process.Kill()) })
	env.LogOnFailure(t, server.Process)
	reader, resource := server.Admin(), disks.Schema.Resource.WithVersion("v1")
	stack.WaitForNames(t, reader, resource, metav1.ListOptions{}, names...)
	watch := stack.ListAndWatch(t, reader, disksPath)

	put := func(team *fakeshard.Workspace, name string) (event string) {
		team.Put(disks.Schema, "default", name, `"spec":{}`)
		names = append(names, team.Path+"/default/"+name)
		return "ADDED " + names[len(names)-1]
	}
	check(t, cluster.Join(t.Context(), database))
	output, err := exec.CommandContext(t.Context(), env.MustBinary(t, "kcpedia"), "distribute", "--database="+dsn, "--citus-shards=4").CombinedOutput()
	if err != nil || !strings.Contains(string(output), "into 4 Citus shards") || strings.Contains(string(output), cluster.Coordinator.Password) {
		t.Fatalf("kcpedia distribute: %v\n%s", err, output)
	}
	for _, team := range teams {
		watch.Expect(t, put(team, "second"))
	}
	late := fake.Root.Create("late", "beta")
	late.Bind(disks)
	env.Eventually(t, stack.Timeout, env.Answers(reader, "/clusters/root:late"+disksPath))
	watch.Expect(t, put(late, "first"))

	check(t, cluster.Workers[0].Crash())
	stack.WantCode(t, reader, disksPath, http.StatusServiceUnavailable)
	event := put(teams[0], "third")
	check(t, cluster.Workers[0].Start(t.Context()))
	watch.Expect(t, event)
	stack.WaitForNames(t, reader, resource, metav1.ListOptions{}, names...)
	stack.WantCode(t, reader, "/clusters/root:team0/apis/example.io/v1/namespaces/default/disks/third", http.StatusOK)
}
