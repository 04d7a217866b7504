package access_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/kcp"
)

// hostRBAC allows the requests that it holds, each as "verb resource/subresource name".
type hostRBAC struct {
	grants sync.Map
	err    error
}

func granting(grants ...string) *hostRBAC {
	host := &hostRBAC{}
	for _, grant := range grants {
		host.grants.Store(grant, true)
	}
	return host
}

func (h *hostRBAC) Authorize(_ context.Context, a authorizer.Attributes) (authorizer.Decision, string, error) {
	if _, ok := h.grants.Load(fmt.Sprintf("%s %s/%s %s", a.GetVerb(), a.GetResource(), a.GetSubresource(), a.GetName()+a.GetPath())); ok {
		return authorizer.DecisionAllow, "", nil
	}
	return authorizer.DecisionNoOpinion, "", h.err
}

var objects = schema.GroupResource{Group: "kcpedia.io", Resource: "objects"}

func TestHostAdmitsWhatItsRBACGrants(t *testing.T) {
	bare := func(verb string, resource schema.GroupResource) access.Request {
		return access.Request{Mount: access.MountBare, Scope: "*", Verb: verb, Resource: resource}
	}
	acme, fleet, bindings := "get scopes/proxy root:acme:*", "get scopes/proxy *", "list apibindings/ "
	for name, test := range map[string]struct {
		grant   string
		request access.Request
		want    int
	}{
		"bare discovery needs no grant":          {"", bare("", schema.GroupResource{}), http.StatusOK},
		"a resource granted by name":             {bindings, bare("list", kcp.APIBindings), http.StatusOK},
		"another verb":                           {bindings, bare("watch", kcp.APIBindings), http.StatusForbidden},
		"another resource":                       {bindings, bare("list", kcp.APIExports), http.StatusForbidden},
		"the host's own ConfigMaps":              {"list configmaps/ ", bare("list", configMaps), http.StatusForbidden},
		"objects granted by name":                {"list objects/ ", bare("list", objects), http.StatusForbidden},
		"objects with the whole fleet":           {fleet, bare("list", objects), http.StatusOK},
		"bindings with the whole fleet":          {fleet, bare("list", kcp.APIBindings), http.StatusOK},
		"a granted scope":                        {acme, access.Request{Mount: access.MountProxy, Scope: "root:acme:*"}, http.StatusOK},
		"a scope inside the granted one":         {acme, access.Request{Mount: access.MountClusters, Scope: "root:acme"}, http.StatusForbidden},
		"a scope with only a resource's grant":   {bindings, access.Request{Mount: access.MountClusters, Scope: "*", Verb: "list", Resource: kcp.APIBindings}, http.StatusForbidden},
		"the front-proxy's mount is not served":  {fleet, access.Request{Mount: access.MountService, Scope: "*"}, http.StatusNotFound},
		"the filtered view is not served either": {fleet, access.Request{Mount: access.MountFiltered, Scope: "*"}, http.StatusNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			test.request.User = member("ada")
			_, err := access.NewHost(granting(test.grant)).Enter(t.Context(), test.request)
			wantCode(t, err, test.want)
		})
	}
}

func TestHostRefusesAnonymousDiscovery(t *testing.T) {
	caller := &user.DefaultInfo{Name: user.Anonymous, Groups: []string{user.AllUnauthenticated}}
	_, err := access.NewHost(granting()).Enter(t.Context(), access.Request{User: caller, Scope: "*"})
	wantCode(t, err, http.StatusUnauthorized)
}

func TestHostThatDoesNotAnswerIsUnavailableButKeepsDiscovery(t *testing.T) {
	policy := access.NewHost(&hostRBAC{err: errors.New("connection refused")})
	_, err := policy.Enter(t.Context(), access.Request{User: member("ada"), Mount: access.MountClusters, Scope: "root"})
	wantCode(t, err, http.StatusServiceUnavailable)
	_, err = policy.Enter(t.Context(), access.Request{User: member("system:aggregator"), Scope: "*"})
	wantCode(t, err, http.StatusOK)
}

func TestHostFleetReaderIsWhoeverHasTheWholeFleet(t *testing.T) {
	host := granting("get scopes/proxy root")
	view := enter(t, access.NewHost(host), access.Request{User: member("ada"), Mount: access.MountClusters, Scope: "root"})
	if view.FleetReader(t.Context()) {
		t.Error("one scope made a fleet reader")
	}
	host.grants.Store("get scopes/proxy *", true)
	if !view.FleetReader(t.Context()) {
		t.Error("the scope * did not make a fleet reader")
	}
}

func TestHostOwnerLookUpOnTheBareMountKeepsToGrantedResources(t *testing.T) {
	request := access.Request{User: member("ada"), Scope: "*", Verb: "list", Resource: kcp.APIBindings}
	permit, err := enter(t, access.NewHost(granting("list apibindings/ ")), request).Restrict(t.Context(), access.Read{
		Verb: "list", Resources: []schema.GroupResource{kcp.APIBindings, kcp.APIExports, configMaps}, Optional: true,
	})
	wantCode(t, err, http.StatusOK)
	for resource, want := range map[schema.GroupResource]bool{kcp.APIBindings: true, kcp.APIExports: false, configMaps: false} {
		if _, got := permit.Filter(resource); got != want {
			t.Errorf("%s: allowed = %v, want %v", resource, got, want)
		}
	}
}

func TestHostWatchEndsWhenTheGrantGoes(t *testing.T) {
	t.Parallel()
	host := granting("get scopes/proxy root")
	view := enter(t, access.NewHost(host), access.Request{User: member("ada"), Mount: access.MountProxy, Scope: "root"})
	permit, err := view.Restrict(t.Context(), read("watch", configMaps))
	wantCode(t, err, http.StatusOK)
	host.grants.Clear()
	wantLapse(t, permit)
}
