package access_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/hostpolicy"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/simulated"
)

// newProvidersMirror has the exports shop, tools and spare of the cluster a, which all
// claim ConfigMaps. The operator gave their workspace as root:c, and the consumer c has
// taken that path. The root shard stands for the front-proxy.
func newProvidersMirror(t *testing.T) *fixture {
	f := newProvider(t)
	var mirrored []kcp.MirroredExport
	for _, name := range []string{"shop", "tools", "spare"} {
		mirrored = append(mirrored, kcp.MirroredExport{Workspace: "root:c", Cluster: "a", Name: name})
		resource := gadgets
		if name == "shop" {
			resource = widgets
		}
		labels := f.putClaimingExport(name, resource, claimOnConfigMaps, `{"group":"other.io","resource":"things","identityHash":"elsewhere"}`)
		f.putBinding("c", name)
		f.put(configMaps.WithVersion("v1"), "c", labelled("for-"+name, labels[0]))
	}
	_, err := f.store.(storage.SourceRegistry).RecordSource(t.Context(), storage.SourceIdentity{Name: kcp.SourceName, ID: kcp.ExportsSourceID(mirrored)}, "")
	wantCode(t, err, http.StatusOK)
	f.root.allow("nobody a list apiexports/content /spare")
	return f
}

func everywhere(caller string) access.Request {
	return access.Request{User: member(caller), Mount: access.MountClusters, Scope: "*", Resource: widgets, Verb: "list"}
}

func TestAReaderOfAProvidersMirrorSeesTheirOwnExports(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvidersMirror(t)
		f.bind("c", "", "cluster-admin", "User:tenant")
		f.beta.allowAll = true
		f.root.allow("pat a list apiexports/content /shop", "pat a list apiexports/content /tools", "pat a list apiexports",
			"quinn a list apiexports/content /tools")
		f.start()
		pat, quinn := enter(t, f.policy, everywhere("pat")), enter(t, f.policy, everywhere("quinn"))
		wantSame(t, f.rows(pat, widgets.WithVersion("v1")), "c/nail", "c/ring")
		wantSame(t, f.rows(pat, bindingsResource), "c/shop", "c/tools")
		wantSame(t, f.rows(pat, configMaps.WithVersion("v1")), "c/for-shop", "c/for-tools")
		wantSame(t, f.rows(pat, kcp.APIExports.WithVersion("v1alpha2")), "a/shop", "a/spare", "a/tools")
		wantSame(t, f.rows(quinn, widgets.WithVersion("v1")))
		wantSame(t, f.rows(quinn, bindingsResource), "c/tools")
		wantSame(t, f.rows(quinn, configMaps.WithVersion("v1")), "c/for-tools")
		wantSame(t, f.findViews("quinn", access.MountExport), "root:c:tools")
		_, err := quinn.Restrict(t.Context(), read("list", kcp.APIExports))
		wantCode(t, err, http.StatusForbidden)

		things := read("list", gadgets)
		things.Resources[0].Group, things.Resources[0].Resource = "other.io", "things"
		_, err = pat.Restrict(t.Context(), things)
		if wantCode(t, err, http.StatusForbidden); !strings.Contains(err.Error(), "fleet readers") {
			t.Errorf("a claim whose policy cannot be asked: %v", err)
		}

		_, err = f.policy.Enter(t.Context(), everywhere("tenant"))
		wantCode(t, err, http.StatusForbidden)
		wantSame(t, f.beta.reviews())
	})
}

func TestAProvidersMirrorFindsItsViewsByNoTenantsPath(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvidersMirror(t)
		f.put(kcp.APIExports.WithVersion("v1alpha1"), "c", `{"metadata":{"name":"shop"},"status":{"identityHash":"first"}}`)
		f.put(sliceResource, "b", slice("theirs", "2", "a", `{}`))
		f.putClaimingExport("unmirrored", widgets)
		f.root.allowAll = true
		f.start()
		wantSame(t, f.rows(enter(t, f.policy, ofExport("pat", "root:c", "shop", "*")), widgets.WithVersion("v1")), "c/nail", "c/ring")
		wantSame(t, f.rows(enter(t, f.policy, through("root:c", "gold", "*", "list")), widgets.WithVersion("v1")), "c/ring")
		for want, requests := range map[int][]access.Request{
			http.StatusForbidden: {ofExport("pat", "c", "shop", "*"), through("b", "theirs", "*", "list")},
			http.StatusNotFound:  {ofExport("pat", "a", "unmirrored", "*")},
		} {
			for _, request := range requests {
				_, err := f.policy.Enter(t.Context(), request)
				wantCode(t, err, want)
			}
		}
	})
}

func TestAProvidersMirrorEndsAWatchWithinFiveSecondsOfAChange(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvidersMirror(t)
		f.root.allow("pat a list apiexports/content /shop", "pat a list apiexports/content /tools")
		f.start()
		restrict := func() *access.Permit { return f.permit(member("pat"), "*", read("list", kcp.APIBindings)) }
		open, before := restrict(), f.put(configMaps.WithVersion("v1"), "a", `{"metadata":{"name":"mark"}}`)
		wantCode(t, open.BeginWatch(t.Context(), before), http.StatusOK)
		f.put(configMaps.WithVersion("v1"), "a", `{"metadata":{"name":"later"}}`)

		f.root.refuse("pat a list apiexports/content /tools")
		revoked := time.Now()
		if wantLapse(t, open); time.Since(revoked) > 5*time.Second {
			t.Errorf("the watch ended after %s", time.Since(revoked))
		}
		wantCode(t, restrict().BeginWatch(t.Context(), before), http.StatusGone)

		f.root.with(func() { f.root.failing = true })
		_, err := f.policy.Enter(t.Context(), everywhere("quinn"))
		wantCode(t, err, http.StatusServiceUnavailable)
	})
}

func TestAProvidersMirrorReviewsTokensInTheExportsWorkspace(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvidersMirror(t)
		f.root.tokens["a secret"] = authenticationv1.UserInfo{Username: "pat"}
		f.start()
		reviewer, err := f.policy.TokenReviewer(t.Context(), kcp.RootCluster)
		wantCode(t, err, http.StatusOK)
		review, err := reviewer(t.Context(), &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: "secret"}})
		if err != nil || review.Status.User.Username != "pat" {
			t.Errorf("got %+v and %v, want pat", review, err)
		}
	})
}

func TestAHostGrantsNothingByPathInAProvidersMirror(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		f := newProvidersMirror(t)
		f.start()
		for scope, want := range map[string]int{"root:c": http.StatusForbidden, "c:*": http.StatusForbidden, "c": http.StatusOK, "k8s:eu": http.StatusOK} {
			request := access.Request{User: member("ada"), Mount: access.MountProxy, Scope: scope}
			_, err := hostpolicy.New(granting("get scopes/proxy "+scope), f.origin).Enter(t.Context(), request)
			wantCode(t, err, want)
			enter(t, hostpolicy.New(granting("get scopes/proxy "+scope, "get scopes/proxy *"), f.origin), request)
		}
	})
}
