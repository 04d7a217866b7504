package access_test

import (
	"crypto/tls"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	genericapiserver "k8s.io/apiserver/pkg/server"
	genericoptions "k8s.io/apiserver/pkg/server/options"
	"k8s.io/client-go/util/cert"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/test/env/pki"
)

// credentials are what a request comes with. Each may be missing.
type credentials struct {
	certificate *pki.KeyPair
	token       string
	// remoteUser is sent in X-Remote-User, with the groups system:masters and team.
	remoteUser string
}

func (c credentials) request(t *testing.T) *http.Request {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/api", nil)
	if c.certificate != nil {
		chain, err := cert.ParseCertsPEM(c.certificate.CertPEM)
		wantCode(t, err, http.StatusOK)
		r.TLS = &tls.ConnectionState{PeerCertificates: chain}
	}
	if c.token != "" {
		r.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.remoteUser != "" {
		r.Header.Set("X-Remote-User", c.remoteUser)
		r.Header["X-Remote-Group"] = []string{"system:masters", "team"}
	}
	return r
}

func (f *fixture) authenticator(clientCA, proxyCA string, proxyNames ...string) (authenticator.Request, error) {
	options := genericoptions.NewDelegatingAuthenticationOptions()
	options.ClientCert.ClientCA, options.RequestHeader.ClientCAFile, options.RequestHeader.AllowedNames = clientCA, proxyCA, proxyNames
	var info genericapiserver.AuthenticationInfo
	err := f.policy.ApplyAuthentication(options, &info, &genericapiserver.SecureServingInfo{})
	return info.Authenticator, err
}

// whoIs returns "<user> <groups>", with " (fleet)" for a fleet reader, or "refused".
func (f *fixture) whoIs(auth authenticator.Request, r *http.Request) string {
	response, ok, _ := auth.AuthenticateRequest(r)
	if !ok {
		return "refused"
	}
	who := response.User.GetName() + " " + strings.Join(response.User.GetGroups(), ",")
	if f.policy.AuthorizePath(r.Context(), response.User, "get", "/metrics") == nil {
		who += " (fleet)"
	}
	return who
}

func jwt(claims string) string {
	return "e30." + base64.RawURLEncoding.EncodeToString([]byte(claims)) + ".signature"
}

func TestEachCredentialProvesOnlyWhatItMay(t *testing.T) {
	f := newTenants(t)
	trust, err := pki.NewAuthorities(t.TempDir())
	wantCode(t, err, http.StatusOK)
	bound, legacy := jwt(`{"kubernetes.io":{"clusterName":"c"}}`), jwt(`{"kubernetes.io/serviceaccount/clusterName":"c"}`)
	untied, homeless := jwt(`{"kubernetes.io":{"clusterName":"c"},"iss":"own"}`), jwt(`{"kubernetes.io":{"clusterName":"gone"}}`)
	robot := authenticationv1.UserInfo{
		Username: "system:serviceaccount:default:robot",
		Extra:    map[string]authenticationv1.ExtraValue{"authentication.kcp.io/cluster-name": {"c"}},
	}
	f.beta.tokens["c "+bound], f.beta.tokens["c "+legacy], f.root.tokens["root "+homeless] = robot, robot, robot
	f.beta.tokens["c "+untied] = authenticationv1.UserInfo{Username: "eve", Groups: []string{"system:kcp:admin"}}
	f.root.tokens["root secret"] = authenticationv1.UserInfo{
		Username: "ada", Groups: []string{"system:masters", "system:kcp:logical-cluster-admin", "system:kcp:initializer:x", "team"},
	}
	f.root.tokens["root named"] = authenticationv1.UserInfo{Username: "kcpedia:local"}
	f.options.LocalToken = "local"
	f.start()
	auth, err := f.authenticator(trust.ClientCAFile, trust.RequestHeaderCAFile, pki.ProxyName)
	wantCode(t, err, http.StatusOK)

	proxy := new(trust.RequestHeaderCA.Client(pki.ProxyName))
	const nobody = "system:anonymous system:unauthenticated"
	for name, test := range map[string]struct {
		credentials
		want string
	}{
		"nothing":                        {credentials{}, nobody},
		"a master's certificate":         {credentials{certificate: new(trust.ClientCA.Client("ada", "system:masters"))}, "ada system:masters,system:authenticated (fleet)"},
		"an unknown authority":           {credentials{certificate: new(trust.ServingCA.Client("ada", "system:masters"))}, "refused"},
		"the proxy's headers":            {credentials{certificate: proxy, remoteUser: "ada"}, "ada team,system:authenticated"},
		"the proxy alone":                {credentials{certificate: proxy}, nobody},
		"a token through the proxy":      {credentials{certificate: proxy, token: "secret"}, "ada team,system:authenticated"},
		"headers alone":                  {credentials{remoteUser: "ada"}, nobody},
		"headers from a user":            {credentials{certificate: new(trust.ClientCA.Client("bob")), remoteUser: "ada"}, "bob system:authenticated"},
		"headers from another proxy":     {credentials{certificate: new(trust.RequestHeaderCA.Client("other")), remoteUser: "ada"}, "refused"},
		"a token with privileged groups": {credentials{token: "secret"}, "ada team,system:authenticated"},
		"a wrong token":                  {credentials{token: "guess"}, "refused"},
		"a bound token":                  {credentials{token: bound}, robot.Username + " system:authenticated"},
		"a Secret's token":               {credentials{token: legacy}, robot.Username + " system:authenticated"},
		"a token from no workspace":      {credentials{token: homeless}, "refused"},
		"a workspace's own idea of eve":  {credentials{token: untied}, "refused"},
		"the local token":                {credentials{token: "local"}, "kcpedia:local system:authenticated (fleet)"},
		"the local reader's name":        {credentials{token: "named"}, "kcpedia:local system:authenticated"},
	} {
		if got := f.whoIs(auth, test.request(t)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}

	f.root.with(func() { f.root.failing = true })
	response, _, err := auth.AuthenticateRequest(credentials{token: "new"}.request(t))
	wantCode(t, err, http.StatusOK)
	_, err = f.policy.Enter(t.Context(), access.Request{User: response.User, Scope: "*"})
	wantCode(t, err, http.StatusServiceUnavailable)
}

func TestOneAuthorityForUsersAndTheProxy(t *testing.T) {
	f := newTenants(t)
	trust, err := pki.NewAuthorities(t.TempDir())
	wantCode(t, err, http.StatusOK)
	f.start()
	if _, err := f.authenticator(trust.ClientCAFile, trust.ClientCAFile); err == nil || !strings.Contains(err.Error(), "--requestheader-allowed-names") {
		t.Errorf("with no name for the proxy: got %v, want an error that asks for one", err)
	}
	auth, err := f.authenticator(trust.ClientCAFile, trust.ClientCAFile, "proxy")
	wantCode(t, err, http.StatusOK)
	request := credentials{certificate: new(trust.ClientCA.Client("proxy", "system:masters"))}.request(t)
	if got := f.whoIs(auth, request); got != "system:anonymous system:unauthenticated" {
		t.Errorf("an anonymous caller behind the proxy is %q", got)
	}
}

func TestEveryBadOptionIsReported(t *testing.T) {
	if problems := access.NewKCPOptions().Validate(); len(problems) != 0 {
		t.Errorf("the defaults: %v", problems)
	}
	bad := access.KCPOptions{FleetReaderGroups: []string{"", "system:unauthenticated"}, DropGroups: []string{"a*b"}}
	var flags []string
	for _, problem := range bad.Validate() {
		flags = append(flags, strings.FieldsFunc(problem.Error(), func(r rune) bool { return r == '=' || r == ' ' })[0])
	}
	wantSame(t, flags, "--fleet-reader-groups", "--fleet-reader-groups", "--authentication-drop-groups", "--kcp-max-reviews")
}
