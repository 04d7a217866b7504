package authn

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	"k8s.io/apiserver/pkg/authentication/authenticatorfactory"
	"k8s.io/apiserver/pkg/authentication/group"
	x509request "k8s.io/apiserver/pkg/authentication/request/x509"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	"k8s.io/client-go/util/cert"
)

// certificates tells apart the certificates of the front-proxy, of its users and
// of the shards' own clients.
//
// kcp's deployments put all their CAs under one root, which easily ends up in a
// CA file: it is the ca.crt of each CA's Secret, and can be part of its tls.crt.
// A client that sends its own CA along then verifies against every such file.
// So a shared root never vouches for a CA that only the client names.
type certificates struct {
	options *Options
	// proxy is nil unless a front-proxy is trusted.
	proxy *authenticatorfactory.RequestHeaderConfig
	// Each file is nil unless its flag is set. files lists the others.
	proxyCA, usersCA, shardsCA *caFile
	files                      []*caFile
	// serving holds the authorities of the shards' serving certificates.
	serving []*x509.Certificate
	// identified holds users by the hash of the certificates that they sent.
	identified *cache.LRUExpireCache
}

// Verifying a certificate is a quarter of the work of a get, so a busy client's is verified once a second.
const identifiedTTL, maxIdentified = time.Second, 4096

// caFile is a bundle of authorities that is read again when it changes.
type caFile struct {
	*dynamiccertificates.DynamicFileCAContent
	flag string
}

func newCertificates(config Config) (*certificates, error) {
	c := &certificates{options: config.Options, identified: cache.NewLRUExpireCache(maxIdentified)}
	var problems []error
	open := func(flag, path string) *caFile {
		if path == "" {
			return nil
		}
		content, err := dynamiccertificates.NewDynamicCAContentFromFile(flag, path)
		if err != nil {
			problems = append(problems, fmt.Errorf("read %s: %w", flag, err))
			return nil
		}
		c.files = append(c.files, &caFile{content, flag})
		return c.files[len(c.files)-1]
	}
	c.proxyCA = open("--requestheader-client-ca-file", config.Delegating.RequestHeader.ClientCAFile)
	c.usersCA = open("--user-client-ca-file", config.Options.UserClientCAFile)
	c.shardsCA = open("--client-ca-file", config.Delegating.ClientCert.ClientCA)
	err := errors.Join(problems...)
	if err != nil {
		return nil, err
	}
	if c.proxy, err = config.Delegating.RequestHeader.ToAuthenticationRequestHeaderConfig(); err != nil {
		return nil, fmt.Errorf("read --requestheader-client-ca-file: %w", err)
	}

	// A kubeconfig with no readable CA is reported when kcp is first asked.
	serving := config.Root.CAData
	if len(serving) == 0 {
		serving, _ = os.ReadFile(config.Root.CAFile)
	}
	c.serving, _ = cert.ParseCertsPEM(serving)
	return c, c.checkOverlap()
}

// checkOverlap refuses files by which one certificate could be both a user's and the proxy's.
func (c *certificates) checkOverlap() error {
	overlaps := func(other *caFile) bool {
		return slices.ContainsFunc(c.proxyCA.issuers(), func(ca *x509.Certificate) bool { return slices.ContainsFunc(other.issuers(), ca.Equal) })
	}
	const advice = "If these are cert-manager's Secrets, give each CA's tls.crt, since ca.crt is the root that they share"
	if overlaps(c.usersCA) {
		return errors.New("--requestheader-client-ca-file and --user-client-ca-file share an authority, " +
			"so a user could pass as the front-proxy. " + advice)
	}
	if overlaps(c.shardsCA) && len(c.proxy.AllowedClientNames.Value()) == 0 {
		return errors.New("--requestheader-client-ca-file and --client-ca-file share an authority, " +
			"so any user could claim to be any other: name the front-proxy in --requestheader-allowed-names. " + advice)
	}
	return nil
}

// isProxy reports whether a request has the front-proxy's certificate. With an
// error, it has one that may be the proxy's, and so must not count as a user's.
func (c *certificates) isProxy(r *http.Request) (bool, error) {
	if c.proxy == nil || r.TLS == nil || len(r.TLS.PeerCertificates) == 0 {
		return false, nil
	}
	sent, names := r.TLS.PeerCertificates, c.proxy.AllowedClientNames.Value()
	leaf, named := sent[:1], len(names) > 0
	if named && !slices.Contains(names, sent[0].Subject.CommonName) {
		return false, nil
	}
	// The files can change, so what checkOverlap ruled out is checked again.
	switch {
	case c.proxyCA.verifies(leaf):
		if c.usersCA.verifies(leaf) || !named && c.shardsCA.verifies(leaf) {
			return false, forbidden("the CA of this certificate is trusted both for the front-proxy and for users, so it is accepted as neither")
		}
		return true, nil
	case !c.proxyCA.verifies(sent), !named && (c.usersCA.verifies(leaf) || c.shardsCA.verifies(leaf)):
		return false, nil
	}
	return false, forbidden("this certificate is not accepted as the front-proxy's, because its own issuer %q is not in --requestheader-client-ca-file: "+
		"a root may have issued users' CAs too. In a cert-manager Secret the CA is tls.crt, not ca.crt", sent[0].Issuer.CommonName)
}

// identify returns the user that a client certificate names, or nil.
func (c *certificates) identify(r *http.Request) (user.Info, error) {
	if r.TLS == nil || len(r.TLS.PeerCertificates) == 0 {
		return nil, nil
	}
	// Each certificate states its own length, so no two chains give the same bytes.
	hash := sha256.New()
	for _, sent := range r.TLS.PeerCertificates {
		hash.Write(sent.Raw)
	}
	key := string(hash.Sum(nil))
	if known, ok := c.identified.Get(key); ok {
		return known.(user.Info), nil
	}
	caller, err := c.verifyUser(r)
	if caller != nil {
		c.identified.Add(key, caller, identifiedTTL)
	}
	return caller, err
}

// verifyUser takes a CA that is in both files for the users'.
func (c *certificates) verifyUser(r *http.Request) (user.Info, error) {
	caller, usersErr := c.identifyBy(c.usersCA, r)
	if caller != nil {
		return c.options.filterGroups(caller), nil
	}
	caller, err := c.identifyBy(c.shardsCA, r)
	if caller != nil {
		return caller, nil
	}
	return nil, cmp.Or(usersErr, err)
}

func (c *certificates) identifyBy(file *caFile, r *http.Request) (user.Info, error) {
	if file == nil {
		return nil, nil
	}
	var refusal error
	convert := x509request.UserConversionFunc(func(chain []*x509.Certificate) (*authenticator.Response, bool, error) {
		if root := chain[len(chain)-1]; len(chain) > 2 && c.isSharedRoot(root, file) {
			refusal = forbidden("this certificate is not accepted, because its own issuer %q is not in %s, and the root %q also stands for kcp's other CAs. "+
				"In a cert-manager Secret the CA is tls.crt, not ca.crt", chain[1].Subject.CommonName, file.flag, root.Subject.CommonName)
			return nil, false, nil
		}
		return x509request.CommonNameUserConversion(chain)
	})
	response, ok, err := group.NewAuthenticatedGroupAdder(x509request.NewDynamic(file.VerifyOptions, convert)).AuthenticateRequest(r)
	if !ok {
		return nil, cmp.Or(refusal, err)
	}
	return response.User, nil
}

// isSharedRoot reports whether an authority of one file is, or has issued, one
// that is trusted for another purpose.
func (c *certificates) isSharedRoot(root *x509.Certificate, own *caFile) bool {
	others := slices.Clone(c.serving)
	for _, file := range c.files {
		if file != own {
			others = append(others, file.authorities()...)
		}
	}
	return slices.ContainsFunc(others, func(other *x509.Certificate) bool { return root.Equal(other) || issued(root, other) })
}

// verifies reports whether the first certificate is a client's under the file's
// authorities, with the rest as intermediates.
func (f *caFile) verifies(sent []*x509.Certificate) bool {
	if f == nil {
		return false
	}
	options, ok := f.VerifyOptions()
	if !ok {
		return false
	}
	options.Intermediates = x509.NewCertPool()
	for _, intermediate := range sent[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	_, err := sent[0].Verify(options)
	return err == nil
}

func (f *caFile) authorities() []*x509.Certificate {
	if f == nil {
		return nil
	}
	// The bundle was parsed when it was loaded.
	all, _ := cert.ParseCertsPEM(f.CurrentCABundleContent())
	return all
}

// issuers returns the authorities without those that are there as another's parent.
func (f *caFile) issuers() []*x509.Certificate {
	all := f.authorities()
	return slices.DeleteFunc(slices.Clone(all), func(parent *x509.Certificate) bool {
		return slices.ContainsFunc(all, func(child *x509.Certificate) bool { return !child.Equal(parent) && issued(parent, child) })
	})
}

func issued(parent, child *x509.Certificate) bool {
	return bytes.Equal(child.RawIssuer, parent.RawSubject) && child.CheckSignatureFrom(parent) == nil
}
