package access_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func TestNoRoleOpensAPlainClusterToATenant(t *testing.T) {
	const plain, everything = "k8s:eu-1", `{"verbs":["*"],"apiGroups":["*"],"resources":["*"]},{"verbs":["*"],"nonResourceURLs":["*"]}`
	f := newFixture(t)
	f.addWorkspace("root:shop", "root")
	f.seeders[plain], f.shardOf[plain] = storagetest.NewSeeder(t, f.store, plain), plain
	f.put(directory.LogicalClusters, plain, `{"metadata":{"name":"cluster","annotations":{"kcpedia.io/stand-in":"true"}}}`)
	f.seeder(plain).SetAPIs(plain, api(configMaps, true))
	for _, cluster := range []string{"shop", plain} {
		f.addRole(cluster, "all", everything)
		f.bind(cluster, "", "all", "User:alice")
	}
	f.root.allow("alice shop enter", "alice shop list configmaps", "alice "+plain+" enter", "alice "+plain+" list configmaps")
	f.start()

	alice := member("alice")
	f.waitForGrants(alice, "shop")
	for _, wanted := range []access.Read{read("list", configMaps), {Verb: "get", Resources: read("", configMaps).Resources, Workspace: plain, Name: "a"}} {
		if permit := f.permit(alice, "*", wanted); permit.Unanswered || len(permit.Rows[configMaps].Clusters) > 1 {
			t.Errorf("%s: the permit tells of the plain cluster: %+v", wanted.Verb, permit)
		}
	}
	for _, scope := range []string{plain, plain + ":*", "k8s:*", "k8s"} {
		_, err := f.restrict(alice, scope, read("list", configMaps))
		if wantCode(t, err, http.StatusNotFound); err != nil && err.Error() != access.UnknownScope(scope).Error() {
			t.Errorf("%s does not answer as a missing scope does: %v", scope, err)
		}
	}
	if asked := strings.Join(f.root.reviews(), "\n"); strings.Contains(asked, plain) {
		t.Errorf("kcp was asked about the plain cluster:\n%s", asked)
	}
}
