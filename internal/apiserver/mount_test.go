package apiserver_test

import (
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"

	"k8s.io/client-go/rest"
)

const asTable = "application/json;as=Table;g=meta.k8s.io;v=v1"

func TestEveryMountServesEveryKindOfScope(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	const all, shop = "root:acme:shop root:acme:shop root:globex", "root:acme:shop root:acme:shop"
	for _, mount := range []string{"/clusters/SCOPE", own + "/scopes/SCOPE/proxy", "/services/kcpedia/scopes/SCOPE"} {
		for scope, want := range map[string]string{
			"*": all, "%2A": all, "root:*": all, "root:acme:*": shop, "root%3Aacme%3A%2A": shop,
			"root:acme:shop": shop, "c2": shop, "c1:shop": shop, "c1:*": shop, "root:globex": "root:globex",
		} {
			prefix := strings.Replace(mount, "SCOPE", scope, 1)
			equal(t, prefix, s.get(http.StatusOK, prefix+widgetsPath).values(pathsOfItems), want)
			contains(t, s.get(http.StatusOK, prefix+"/apis").values("groups.#.name"), "example.io", "kcpedia.io")
			contains(t, s.get(http.StatusOK, prefix+"/version").Get("gitVersion").Str, "v1.", "+kcpedia-v")
		}
	}
	equal(t, "the bare mount", s.get(http.StatusOK, widgetsPath).values(pathsOfItems), all)
}

func TestWhatIsNotThereIsAnErrorAndNeverAnEmptyList(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	for path, code := range map[string]int{
		"/clusters/root:acmee" + widgetsPath:                            http.StatusNotFound,
		"/clusters/root:acmee:*" + widgetsPath:                          http.StatusNotFound,
		"/clusters/system:admin/api":                                    http.StatusNotFound,
		"/clusters/root:acme" + widgetsPath:                             http.StatusNotFound,
		"/clusters/*/clusters/root:globex" + widgetsPath:                http.StatusNotFound,
		"/clusters/c3" + own + "/scopes/*/proxy" + widgetsPath:          http.StatusNotFound,
		own + "/scopes/c3/proxy/clusters/*" + widgetsPath:               http.StatusNotFound,
		"/clusters/c3/../c2" + widgetsPath:                              http.StatusNotFound,
		"/clusters//" + widgetsPath:                                     http.StatusNotFound,
		"/clusters/root:*:shop" + widgetsPath:                           http.StatusBadRequest,
		"/clusters/Root" + widgetsPath:                                  http.StatusBadRequest,
		"/clusters/root:" + widgetsPath:                                 http.StatusBadRequest,
		"/clusters/root%00" + widgetsPath:                               http.StatusBadRequest,
		widgetsPath + "?labelSelector=a+in+(b":                          http.StatusBadRequest,
		widgetsPath + "?labelSelector=search.kcpedia.io/under%3Droot.x": http.StatusBadRequest,
	} {
		equal(t, path, s.get(code, path).Get("kind").Str, "Status")
	}
}

func TestAGetFindsOneObjectOrNamesTheCandidates(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	const path = "/apis/example.io/v1/namespaces/default/widgets/"
	for name, color := range map[string]string{"till": "red", "root:acme:shop~cart": "blue", "c3~cart": "red"} {
		equal(t, name, s.get(http.StatusOK, path+name).Get("spec.color").Str, color)
	}
	equal(t, "in one workspace", s.get(http.StatusOK, "/clusters/root:acme:shop"+path+"cart").Get("spec.color").Str, "blue")
	equal(t, "a namespace", s.get(http.StatusOK, "/clusters/c2/api/v1/namespaces/default").Get("kind").Str, "Namespace")
	contains(t, s.get(http.StatusBadRequest, path+"cart").Get("message").Str, "root:acme:shop~cart", "root:globex~cart")
	s.get(http.StatusNotFound, "/clusters/root:globex"+path+"till")
	s.get(http.StatusNotFound, "/clusters/root:globex"+path+"c2~cart")
}

func TestDescribeIsToldThatEventsAreNotMirrored(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	const events = "/clusters/c2/api/v1/namespaces/default/events"
	got := s.get(http.StatusOK, events+"?fieldSelector=involvedObject.name%3Dcart,involvedObject.kind%3DWidget")
	contains(t, got.Get("kind").Str+got.header.Get("Warning"), "EventList", "events are not mirrored")
	s.get(http.StatusNotFound, events)
}

func TestTablesHaveAWorkspaceColumnWhereTheScopeCanHoldSeveral(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	for scope, want := range map[string]string{"*": "Workspace Name Age", "root:globex:*": "Workspace Name Age", "root:globex": "Name Age"} {
		equal(t, scope, s.get(http.StatusOK, "/clusters/"+scope+widgetsPath, "Accept", asTable).values("columnDefinitions.#.name"), want)
	}
}

func TestOnlyReadsAreAllowed(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	for _, method := range []string{http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		got := s.do(s.client, method, "/clusters/c2/apis/example.io/v1/namespaces/default/widgets/cart")
		equal(t, method, got.code, http.StatusMethodNotAllowed)
		contains(t, got.Get("message").Str, "read-only")
	}
	review := s.do(s.client, http.MethodPost, "/clusters/c2/apis/authentication.k8s.io/v1/selfsubjectreviews")
	equal(t, "who the caller is", review.Get("status.userInfo.username").Str, "reader")
}

func TestTheExplorersFilesShareOneConnection(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	anonymous, err := rest.HTTPClientFor(s.Token(""))
	check(t, err)
	connections := map[string]bool{}
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { connections[info.Conn.LocalAddr().String()] = true },
	})
	for range 20 {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/ui/app/main.js", nil)
		check(t, err)
		response, err := anonymous.Do(request)
		check(t, err)
		check(t, response.Body.Close())
		equal(t, "protocol", response.ProtoMajor, 2)
	}
	equal(t, "connections", len(connections), 1)
}

func TestAnonymousCallersGetOnlyHealthAndTheExplorer(t *testing.T) {
	t.Parallel()
	s, _ := startMirrored(t)
	anonymous, err := rest.HTTPClientFor(s.Token(""))
	check(t, err)
	for _, path := range []string{"/healthz", "/livez", "/readyz", "/ui/"} {
		equal(t, path, s.do(anonymous, http.MethodGet, path).code, http.StatusOK)
	}
	for _, path := range []string{
		"/", "/version", "/apis", "/openapi/v2", "/metrics", "/debug/pprof/", widgetsPath, "/clusters/nope/api", own + "/syncstatuses",
	} {
		equal(t, path, s.do(anonymous, http.MethodGet, path).code, http.StatusUnauthorized)
	}
	for _, path := range []string{"/healthz/../metrics", "/ui/../metrics", "/healthz/../version"} {
		if got := s.do(anonymous, http.MethodGet, path); got.code == http.StatusOK {
			t.Errorf("%s was served: %s", path, got.Raw)
		}
	}
}
