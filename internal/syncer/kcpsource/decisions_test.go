package kcpsource

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/syncer/apis"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

func TestPathsAreKnownOnceNoWorkspacesCanStillCome(t *testing.T) {
	resources := map[string]schema.GroupResource{"bindings": kcp.APIBindings, "workspaces": kcp.Workspaces, "roles": kcp.Roles}
	// Each stream is shard/resource/phase/error/identity.
	for streams, want := range map[string]bool{
		"a////":                                     false,
		"k8s:eu////":                                true,
		"foreign////":                               true,
		"a/bindings/Listing//":                      false,
		"a/bindings/Listing/refused/":               true,
		"a/bindings/Listing// a/roles/Listing//":    true,
		"a/roles/Live// a/workspaces/Listing//":     false,
		"a/workspaces/Live// b/bindings/Listing//":  false,
		"a/workspaces/Live// b/workspaces/Stale//":  true,
		"a/workspaces/Listing//virtual":             true,
		"a/workspaces/Listing/refused/ b/roles///x": true,
	} {
		var statuses []storage.StreamStatus
		for _, stream := range strings.Fields(streams) {
			fields := strings.Split(stream, "/")
			statuses = append(statuses, storage.StreamStatus{StreamReport: storage.StreamReport{
				Stream: storage.Stream{Shard: fields[0], Resource: resources[fields[1]].WithVersion("v1"), Identity: fields[4]},
				Phase:  storage.Phase(fields[2]), Error: fields[3],
			}})
		}
		if got := pathsKnown(statuses, map[string]bool{"virtual": true}, func(shard string) bool { return shard != "foreign" }); got != want {
			t.Errorf("%s: got %t", streams, got)
		}
	}
}

func TestRowsNameTheExportThatTheyReferTo(t *testing.T) {
	for _, c := range []struct {
		resource   schema.GroupResource
		body, want string
	}{
		{kcp.APIBindings, `{"spec":{"reference":{"export":{"path":"root:p","name":"e"}}},"status":{"apiExportClusterName":"c9"}}`, "c9 e"},
		{kcp.APIBindings, `{"spec":{"reference":{"export":{"path":"root:p","name":"e"}}}}`, "root:p e"},
		{kcp.APIBindings, `{"spec":{"reference":{"export":{"path":"root:p"}}}}`, " "},
		{kcp.FilteredSlices, `{"spec":{"export":{"name":"e"}}}`, "c1 e"},
		{kcp.Roles, `{"spec":{"export":{"name":"e"}}}`, " "},
	} {
		content := &storage.Content{Cluster: "c1", Body: []byte(c.body)}
		kept := prepare(content, c.resource, apis.Version{System: true})
		if got := content.Target; !kept || got.Workspace+" "+got.Name != c.want {
			t.Errorf("%s %s: got %v, want %s", c.resource, c.body, got, c.want)
		}
	}
}

func TestOnlyKCPsOwnWorkspacesHaveAChild(t *testing.T) {
	for system, want := range map[bool]string{true: "c2", false: ""} {
		content := &storage.Content{Cluster: "c1", Body: []byte(`{"spec":{"cluster":"c2","type":{"name":"universal"}}}`)}
		if prepare(content, kcp.Workspaces, apis.Version{System: system}); content.Child != want {
			t.Errorf("exported by root %t: got %q, want %q", system, content.Child, want)
		}
	}
}
