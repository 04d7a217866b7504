package access_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	genericrequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/access/hostpolicy"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/test/env/simulated"
)

// hostRBAC allows the requests that it holds, each as "verb resource/subresource name",
// and fails to answer those that it holds as false.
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
	answers, held := h.grants.Load(fmt.Sprintf("%s %s/%s %s", a.GetVerb(), a.GetResource(), a.GetSubresource(), a.GetName()+a.GetPath()))
	if held && answers == false {
		return authorizer.DecisionNoOpinion, "", errors.New("connection refused")
	} else if held {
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
			simulated.Run(t, func(t *testing.T) {
				test.request.User = member("ada")
				_, err := hostpolicy.New(granting(test.grant), nil).Enter(t.Context(), test.request)
				wantCode(t, err, test.want)
			})
		})
	}
}

func TestHostRefusesAnonymousDiscovery(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		caller := &user.DefaultInfo{Name: user.Anonymous, Groups: []string{user.AllUnauthenticated}}
		_, err := hostpolicy.New(granting(), nil).Enter(t.Context(), access.Request{User: caller, Scope: "*"})
		wantCode(t, err, http.StatusUnauthorized)
	})
}

func TestHostThatDoesNotAnswerIsUnavailableButKeepsDiscovery(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		policy := hostpolicy.New(&hostRBAC{err: errors.New("connection refused")}, nil)
		_, err := policy.Enter(t.Context(), access.Request{User: member("ada"), Mount: access.MountClusters, Scope: "root"})
		wantCode(t, err, http.StatusServiceUnavailable)
		_, err = policy.Enter(t.Context(), access.Request{User: member("system:aggregator"), Scope: "*"})
		wantCode(t, err, http.StatusOK)
	})
}

func TestEveryReviewThatTheHostFailsToAnswerIsUnavailable(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		const fleet = "get scopes/proxy *"
		host := granting(fleet, "get scopes/proxy root")
		bindings := access.Request{User: member("ada"), Scope: "*", Verb: "watch", Resource: kcp.APIBindings}
		watch, err := enter(t, hostpolicy.New(host, nil), bindings).Restrict(t.Context(), read("watch", kcp.APIBindings))
		wantCode(t, err, http.StatusOK)

		// The host's other answers are still cached.
		host.grants.Store(fleet, false)
		wantEnd(t, watch, http.StatusServiceUnavailable)
		for _, request := range []access.Request{bindings, {User: member("ada"), Mount: access.MountProxy, Scope: "root", Verb: "list", Resource: objects}} {
			_, err := hostpolicy.New(host, nil).Enter(t.Context(), request)
			wantCode(t, err, http.StatusServiceUnavailable)
		}
	})
}

func TestImpersonationTellsARefusalFromAnOutage(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		host := granting("impersonate users/ bob")
		host.grants.Store("impersonate users/ eve", false)
		handler := hostpolicy.WithImpersonation(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			caller, _ := genericrequest.UserFrom(r.Context())
			_, _ = io.WriteString(w, caller.GetName())
		}), host, scheme.Codecs)
		for name, want := range map[string]int{"bob": http.StatusOK, "cy": http.StatusForbidden, "eve": http.StatusServiceUnavailable} {
			r, w := httptest.NewRequestWithContext(genericrequest.WithUser(t.Context(), member("ada")), http.MethodGet, "/api", nil), httptest.NewRecorder()
			r.Header.Set("Impersonate-User", name)
			if handler.ServeHTTP(w, r); w.Code != want || want == http.StatusOK && w.Body.String() != name || want != http.StatusOK && !json.Valid(w.Body.Bytes()) {
				t.Errorf("as %s: got %d %s, want %d", name, w.Code, w.Body, want)
			}
		}
	})
}

func TestHostFleetReaderIsWhoeverHasTheWholeFleet(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		host := granting("get scopes/proxy root")
		request := access.Request{User: member("ada"), Mount: access.MountClusters, Scope: "root", Verb: "list", Resource: configMaps}
		if enter(t, hostpolicy.New(host, nil), request).FleetReader() {
			t.Error("one scope made a fleet reader")
		}
		host.grants.Store("get scopes/proxy *", true)
		if !enter(t, hostpolicy.New(host, nil), request).FleetReader() {
			t.Error("the scope * did not make a fleet reader")
		}
	})
}

func TestHostOwnerLookUpOnTheBareMountKeepsToGrantedResources(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		request := access.Request{User: member("ada"), Scope: "*", Verb: "list", Resource: kcp.APIBindings}
		permit, err := enter(t, hostpolicy.New(granting("list apibindings/ "), nil), request).Restrict(t.Context(), access.Read{
			Verb: "list", Resources: []schema.GroupResource{kcp.APIBindings, kcp.APIExports, configMaps}, Optional: true,
		})
		wantCode(t, err, http.StatusOK)
		for resource, want := range map[schema.GroupResource]bool{kcp.APIBindings: true, kcp.APIExports: false, configMaps: false} {
			if _, got := permit.Of(resource); got != want {
				t.Errorf("%s: allowed = %v, want %v", resource, got, want)
			}
		}
	})
}

func TestHostWatchEndsWhenTheGrantGoes(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		host := granting("get scopes/proxy root")
		view := enter(t, hostpolicy.New(host, nil), access.Request{User: member("ada"), Mount: access.MountProxy, Scope: "root"})
		permit, err := view.Restrict(t.Context(), read("watch", configMaps))
		wantCode(t, err, http.StatusOK)
		host.grants.Clear()
		wantLapse(t, permit)
	})
}
