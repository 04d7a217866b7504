package apiserver_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
)

func (s *server) scrape(path string, header ...string) string {
	s.t.Helper()
	body, err := env.Get(s.t.Context(), s.Admin(), path, header...)
	check(s.t, err)
	return string(body)
}

func TestFleetMetricsAreServedUnderEveryMountAndAreNeverBehindTheDatabase(t *testing.T) {
	t.Parallel()
	s, m := startMirrored(t)
	const series = `kcpedia_fleet_objects{resource="widgets.example.io",shard="root",export="",health="Healthy"`
	for mount, want := range map[string]string{
		"": "} 3\n", "/qualified": "} 3\n", "/clusters/*": "} 3\n", "/clusters/root:acme:*": "} 2\n", "/clusters/c3/qualified": "} 1\n",
		"/services/kcpedia/scopes/root:globex": "} 1\n", own + "/scopes/root:acme:%2A/proxy": "} 2\n",
	} {
		contains(t, s.scrape(mount+"/metrics/fleet"), series+want, "kcpedia_fleet_complete 1\n")
	}
	contains(t, s.scrape("/metrics/fleet?by=workspace", "Accept-Encoding", "identity, gzip;q=0"), series+`,workspace="root:acme:shop"} 2`)
	contains(t, s.scrape("/metrics/fleet?by=depth:2"), series+`,workspace="root:acme"} 2`)

	// A new workspace with a new resource shows in the very next scrape.
	m.addWorkspace("root", "initech", "c4", gadgets)
	m.Put(gadgets, "c4", object("Gadget", "lever", "red"))
	m.Delete(widgets, "c2", "default", "till")
	contains(t, s.scrape("/metrics/fleet"), series+"} 2\n", `resource="gadgets.example.io"`, `kcpedia_fleet_workspaces{shard="root",phase="Ready",type=""} 5`)

	m.report(storage.PhaseLive, gadgets)
	m.report(storage.PhaseStale, widgets)
	env.Eventually(t, patience, func(context.Context) error {
		if text := s.scrape("/metrics/fleet"); !strings.Contains(text, ": widgets.example.io on shard root are stale") || !strings.Contains(text, "kcpedia_fleet_complete 0\n") {
			return fmt.Errorf("a stale stream does not show:\n%s", text)
		}
		return nil
	})
	contains(t, s.scrape("/clusters/root:initech/metrics/fleet"), "kcpedia_fleet_complete 1\n")

	s.database.down.Store(true)
	s.get(http.StatusServiceUnavailable, "/metrics/fleet")
}

func TestFleetMetricsRefuseWhatTheyWouldIgnore(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	for query, words := range map[string]string{
		"by=shard": "must be workspace", "by=depth:0": "depth:N", "by=depth:-1": "depth:N", "by=depth:99999999999999999999": "depth:N",
		"by=workspace&by=depth:1": "depth:N", "labelSelector=a=b": "take only by", "watch=true": "take only by", "by=%zz": "malformed",
	} {
		contains(t, s.get(http.StatusBadRequest, "/metrics/fleet?"+query).Get("message").Str, words)
	}
	s.get(http.StatusNotFound, "/clusters/root:nowhere/metrics/fleet")
	equal(t, "a POST", s.do(s.client, http.MethodPost, "/metrics/fleet").code, http.StatusMethodNotAllowed)
	if _, err := env.Get(t.Context(), s.Token(""), "/metrics/fleet"); err == nil {
		t.Error("an anonymous scrape was answered")
	}
}
