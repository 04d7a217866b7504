package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestThePageMayConnectOnlyToItsServerAndItsIssuer(t *testing.T) {
	for _, c := range []struct {
		options            Options
		connects, settings string
	}{
		{Options{}, "'self'", `{}`},
		{
			Options{IssuerURL: "https://login.example.com:8443/realms/a;b", ClientID: "kcp", Scopes: []string{"groups", "openid"}, TokenOrigin: "https://token.example.com"},
			"'self' https://login.example.com:8443 https://token.example.com",
			`{"oidc":{"issuer":"https://login.example.com:8443/realms/a;b","clientID":"kcp","scopes":["openid","groups"],` +
				`"origins":["https://login.example.com:8443","https://token.example.com"]}}`,
		},
	} {
		if err := c.options.Validate(); err != nil {
			t.Error(err)
		}
		w := httptest.NewRecorder()
		Handler(c.options).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/ui/settings.json", nil))
		if _, got, _ := strings.Cut(w.Header().Get("Content-Security-Policy"), "connect-src "); got != c.connects || w.Body.String() != c.settings {
			t.Errorf("%+v: connect-src %s, and the settings %s", c.options, got, w.Body)
		}
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	const issuer = "https://login.example.com"
	for want, all := range map[string][]Options{
		"needs both": {{IssuerURL: issuer}, {ClientID: "kcp"}, {Scopes: []string{"email"}}, {TokenOrigin: issuer}},
		"--explorer-oidc-issuer-url=": {
			{IssuerURL: "http://login.example.com"}, {IssuerURL: "login.example.com"}, {IssuerURL: "https://*.example.com"}, {IssuerURL: "https://a;b"},
			{IssuerURL: "https://me@login.example.com"}, {IssuerURL: issuer + "?a"}, {IssuerURL: "https://[::1]"}, {IssuerURL: "https://"},
		},
		"--explorer-oidc-token-origin=": {{TokenOrigin: issuer + "/token"}, {TokenOrigin: "*"}},
		"--explorer-oidc-scopes has":    {{Scopes: []string{"email groups"}}, {Scopes: []string{""}}},
	} {
		for _, options := range all {
			if err := options.Validate(); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%+v: got %v, want %q", options, err, want)
			}
		}
	}
}

func TestServesOnlyItsOwnPaths(t *testing.T) {
	for path, want := range map[string]bool{
		"/ui": true, "/ui/app/main.js": true, "/services/kcpedia/ui/": true,
		"/uid": false, "/": false, "/services/kcpedia": false, "/services/kcpedia/scopes/ui/": false, "/clusters/root/ui/": false,
	} {
		if Serves(path) != want {
			t.Errorf("%s: got %t", path, !want)
		}
	}
}
