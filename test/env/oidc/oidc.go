// Package oidc runs an OpenID Connect issuer on loopback, which signs whatever
// ID token a test asks for.
package oidc

import (
	"cmp"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"gopkg.in/go-jose/go-jose.v2"
	"gopkg.in/go-jose/go-jose.v2/jwt"

	"github.com/kcpedia/kcpedia/test/env/pki"
)

const (
	// ClientID is the audience of a token that names no other.
	ClientID = "kcp"
	// Prefix starts the names and groups of users, under Flags and Config.
	Prefix = "oidc:"
)

// Issuer serves a discovery document, one RS256 key, and a [Login] for browsers.
type Issuer struct {
	URL string
	// CA signed the serving certificate, and CAFile holds it.
	CA     *pki.CA
	CAFile string
	// Down makes every request get 503, and KeysDown only that for the keys.
	Down, KeysDown atomic.Bool
	Login          Login

	t      testing.TB
	signer jose.Signer
}

// Claims are those of an ID token. Issuer, Audience and Expiry have defaults that are valid.
type Claims struct {
	Issuer   string   `json:"iss"`
	Audience string   `json:"aud"`
	Expiry   int64    `json:"exp"`
	Subject  string   `json:"sub"`
	Email    string   `json:"email,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Tenant   string   `json:"tenant,omitempty"`
	IssuedAt int64    `json:"iat,omitempty"`
	Nonce    string   `json:"nonce,omitempty"`
}

// New starts an issuer that lasts as long as the test.
func New(t testing.TB) *Issuer {
	t.Helper()
	i := &Issuer{t: t, CA: pki.NewCA("oidc-ca"), CAFile: filepath.Join(t.TempDir(), "oidc-ca.crt")}
	i.check(os.WriteFile(i.CAFile, i.CA.CertPEM, 0o600))
	private, err := rsa.GenerateKey(rand.Reader, 2048)
	i.check(err)
	key := jose.JSONWebKey{Key: private, KeyID: rand.Text(), Algorithm: string(jose.RS256), Use: "sig"}
	i.signer, err = jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: key}, nil)
	i.check(err)
	serving, err := i.CA.Server().TLS()
	i.check(err)

	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch keys := r.URL.Path == "/keys"; {
		case i.Down.Load(), keys && i.KeysDown.Load():
			w.WriteHeader(http.StatusServiceUnavailable)
		case keys:
			_ = json.NewEncoder(w).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{key.Public()}})
		case r.URL.Path == "/.well-known/openid-configuration":
			_, _ = fmt.Fprintf(w, `{"issuer": %q, "jwks_uri": %q, "authorization_endpoint": %q, "token_endpoint": %q}`,
				i.URL, i.URL+"/keys", i.URL+"/authorize", i.URL+"/token")
		case r.URL.Path == "/authorize":
			i.Login.authorize(w, r)
		case r.URL.Path == "/token":
			i.Login.token(w, r, i.Sign)
		default:
			http.NotFound(w, r)
		}
	}))
	i.URL = "https://" + server.Listener.Addr().String()
	server.TLS = &tls.Config{Certificates: []tls.Certificate{serving}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return i
}

// Token returns a valid ID token for a user.
func (i *Issuer) Token(subject string, groups ...string) string {
	return i.Sign(Claims{Subject: subject, Groups: groups})
}

// Sign returns an ID token with those claims.
func (i *Issuer) Sign(claims Claims) string {
	claims.Issuer, claims.Audience = cmp.Or(claims.Issuer, i.URL), cmp.Or(claims.Audience, ClientID)
	claims.Expiry = cmp.Or(claims.Expiry, time.Now().Add(time.Hour).Unix())
	token, err := jwt.Signed(i.signer).Claims(claims).CompactSerialize()
	i.check(err)
	return token
}

// Flags make a Kubernetes-style server trust the issuer.
func (i *Issuer) Flags() []string {
	return []string{
		"--oidc-issuer-url=" + i.URL, "--oidc-client-id=" + ClientID, "--oidc-ca-file=" + i.CAFile,
		"--oidc-groups-claim=groups", "--oidc-username-prefix=" + Prefix, "--oidc-groups-prefix=" + Prefix,
	}
}

// JWT is an entry for the jwt list of an authentication configuration, as JSON,
// which puts prefix before names and groups.
func (i *Issuer) JWT(prefix string) string {
	return fmt.Sprintf(`{"issuer": {"url": %q, "audiences": [%q], "certificateAuthority": %q}, `+
		`"claimMappings": {"username": {"claim": "sub", "prefix": %[4]q}, "groups": {"claim": "groups", "prefix": %[4]q}}}`,
		i.URL, ClientID, i.CA.CertPEM, prefix)
}

// Config is a file for --authentication-config that means the same as Flags, in
// a version that every supported kcp reads.
func (i *Issuer) Config() string {
	return "apiVersion: apiserver.config.k8s.io/v1beta1\nkind: AuthenticationConfiguration\njwt:\n- " + i.JWT(Prefix) + "\n"
}

func (i *Issuer) check(err error) {
	i.t.Helper()
	if err != nil {
		i.t.Fatal(err)
	}
}
