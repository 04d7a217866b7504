package env

import (
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env/pki"
)

// Endpoint makes clients for one loopback server. Each call returns a config
// that the caller may change.
type Endpoint struct {
	Port int
	URL  string

	authorities *pki.Authorities
	admin       pki.KeyPair
}

// NewEndpoint describes a server that uses those authorities, and names its administrator.
func NewEndpoint(port int, authorities *pki.Authorities, admin string, groups ...string) Endpoint {
	return Endpoint{Port: port, URL: URL(port), authorities: authorities, admin: authorities.ClientCA.Client(admin, groups...)}
}

// Admin is a client with the most rights that the server gives.
func (e Endpoint) Admin() *rest.Config { return CertConfig(e.URL, e.authorities.ServingCA, e.admin) }

// User is a client with a new certificate for that user and those groups.
func (e Endpoint) User(name string, groups ...string) *rest.Config {
	return CertConfig(e.URL, e.authorities.ServingCA, e.authorities.ClientCA.Client(name, groups...))
}

// Token is a client that sends a bearer token, or nothing if it is empty.
func (e Endpoint) Token(token string) *rest.Config {
	return TokenConfig(e.URL, e.authorities.ServingCA, token)
}
