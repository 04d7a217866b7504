package apiserver

import (
	"net/http"

	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/access/kcppolicy"
)

// trustFleetReaders takes the local token, certificates and OIDC, and asks no server who may read.
func (o *Options) trustFleetReaders(config *Config) error {
	policy := kcppolicy.NewWithoutKCP(o.KCP)
	identities, err := authn.New(authn.Config{
		Options: o.KCPAuthentication, Delegating: o.Authentication, KCP: policy, Root: &rest.Config{},
		Scope: func(*http.Request) string { return "*" },
	})
	if err != nil {
		return err
	}
	config.Policy, config.Workers = policy, append(config.Workers, identities.Run)
	return identities.ApplyTo(&config.Generic.Authentication, config.Generic.SecureServing)
}
