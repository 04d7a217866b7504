package authn_test

import (
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/test/env/pki"
)

const (
	proxyName = "kcp-front-proxy"
	named     = "--requestheader-allowed-names=" + proxyName
)

// authorities are the CAs of a kcp as cert-manager makes them, under one root.
type authorities struct {
	t                          *testing.T
	root, proxy, users, shards *pki.CA
}

func newAuthorities(f *fakeKCP, root *pki.CA) authorities {
	f.servingCA = root.Intermediate("serving-ca")
	return authorities{f.t, root, root.Intermediate("requestheader-ca"), root.Intermediate("users-ca"), root.Intermediate("shards-ca")}
}

func (a authorities) proxyFlag(ca *pki.CA) string {
	return "--requestheader-client-ca-file=" + writeFile(a.t, ca.CertPEM)
}

func (a authorities) usersFlag(ca *pki.CA) string {
	return "--user-client-ca-file=" + writeFile(a.t, ca.CertPEM)
}

func (a authorities) shardsFlag(ca *pki.CA) string {
	return "--client-ca-file=" + writeFile(a.t, ca.CertPEM)
}

func TestEachCertificateProvesOnlyWhatItMay(t *testing.T) {
	t.Parallel()
	// Under kcp-operator the shared CA is not self-signed, so it is part of every tls.crt.
	for name, root := range map[string]*pki.CA{"Helm": pki.NewCA("root"), "operator": pki.NewCA("top").Intermediate("root")} {
		t.Run(name, func(t *testing.T) {
			f := newFakeKCP(t)
			a := newAuthorities(f, root)
			flags := []string{a.proxyFlag(a.proxy), a.usersFlag(a.users), a.shardsFlag(a.shards)}
			proxy := a.proxy.Client(proxyName, "system:masters")
			common := cases{
				"nothing":                 {credentials{}, nobody},
				"a shard's master":        {credentials{certificate: a.shards.Client("ada", "system:masters")}, "ada system:masters,system:authenticated"},
				"a user in masters":       {credentials{certificate: a.users.Client("ada", "system:masters", "team")}, "ada team,system:authenticated"},
				"a user in dropped group": {credentials{certificate: a.users.Client("ada", "system:kcp:initializer:x")}, "ada system:authenticated"},
				"an unknown authority":    {credentials{certificate: pki.NewCA("other").Client("ada", "system:masters")}, "401"},
				"another of kcp's CAs":    {credentials{certificate: root.Intermediate("etcd-ca").Client("ada", "system:masters")}, "40…"},
				"the proxy's headers":     {credentials{certificate: proxy, remoteUser: "ada"}, "ada team,system:authenticated"},
				"the proxy alone":         {credentials{certificate: proxy}, nobody},
				"headers alone":           {credentials{remoteUser: "ada"}, nobody},
				"headers from a user":     {credentials{certificate: a.users.Client("bob"), remoteUser: "ada"}, "bob system:authenticated"},
			}
			withName, withoutName := f.start(append(flags, named)...), f.start(flags...)
			common.check(t, withName)
			common.check(t, withoutName)
			nameless := credentials{certificate: a.proxy.Client(""), remoteUser: "ada"}
			cases{"a proxy with no name": {nameless, "40…"}}.check(t, withName)
			cases{"a proxy with no name": {nameless, "ada team,system:authenticated"}}.check(t, withoutName)

			namesake := credentials{certificate: a.users.Client(proxyName), remoteUser: "ada"}
			for _, got := range []string{whoIs(t, withName, namesake), whoIs(t, withoutName, namesake)} {
				if strings.HasPrefix(got, "ada") {
					t.Errorf("a user with the proxy's name is %q", got)
				}
			}
		})
	}
}

func TestTheSharedRootVouchesForNobody(t *testing.T) {
	t.Parallel()
	f := newFakeKCP(t)
	a := newAuthorities(f, pki.NewCA("root"))
	const refused = "403 …tls.crt, not ca.crt"
	impostor := credentials{certificate: a.users.Client(proxyName), remoteUser: "ada"}
	master := credentials{certificate: a.users.Client("eve", "system:masters")}
	proxy := credentials{certificate: a.proxy.Client(proxyName)}

	for _, flags := range [][]string{
		{a.proxyFlag(a.root)},
		{a.proxyFlag(a.root), named},
		{a.proxyFlag(a.root), named, a.shardsFlag(a.root)},
		{a.proxyFlag(a.root), named, a.usersFlag(a.users)},
	} {
		cases{"a user with the proxy's name": {impostor, refused}, "the proxy itself": {proxy, refused}}.check(t, f.start(flags...))
	}
	cases{"a user in masters": {master, refused}}.check(t, f.start(a.shardsFlag(a.root)))
	cases{"a user in masters": {master, refused}}.check(t, f.start(a.usersFlag(a.root)))
	cases{"a user in masters": {master, "eve system:authenticated"}}.check(t, f.start(a.shardsFlag(a.root), a.usersFlag(a.users)))

	f.wantNoStart("--requestheader-allowed-names", a.proxyFlag(a.root), a.shardsFlag(a.root))
	f.wantNoStart("could pass as the front-proxy", a.proxyFlag(a.root), named, a.usersFlag(a.root))
}

func TestARootOfTheShardsOwnStillVouchesForItsIntermediates(t *testing.T) {
	t.Parallel()
	f := newFakeKCP(t)
	a, own := newAuthorities(f, pki.NewCA("root")), pki.NewCA("company")
	cases{
		"a master": {credentials{certificate: own.Intermediate("operations").Client("ada", "system:masters")}, "ada system:masters,system:authenticated"},
	}.check(t, f.start(a.shardsFlag(own), a.proxyFlag(a.proxy)))
}

func TestOneAuthorityInTwoFiles(t *testing.T) {
	t.Parallel()
	f := newFakeKCP(t)
	a := newAuthorities(f, pki.NewCA("root"))
	cases{
		"a master": {credentials{certificate: a.shards.Client("ada", "system:masters")}, "ada system:authenticated"},
	}.check(t, f.start(a.shardsFlag(a.shards), a.usersFlag(a.shards)))
	cases{
		"the proxy alone": {credentials{certificate: a.shards.Client(proxyName, "system:masters")}, nobody},
		"a user":          {credentials{certificate: a.shards.Client("bob"), remoteUser: "ada"}, "bob system:authenticated"},
	}.check(t, f.start(a.shardsFlag(a.shards), a.proxyFlag(a.shards), named))
}

func TestAFileThatChangesCannotMakeAUserTheProxy(t *testing.T) {
	t.Parallel()
	f := newFakeKCP(t)
	a := newAuthorities(f, pki.NewCA("root"))
	file := writeFile(t, a.proxy.CertPEM)
	auth := f.start("--requestheader-client-ca-file="+file, a.usersFlag(a.users))
	replaceFile(t, file, a.users.CertPEM)
	credentials{certificate: a.users.Client("bob"), remoteUser: "ada"}.waitFor(t, auth, "403 …accepted as neither")
}

func TestEveryUnreadableCAIsReported(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--client-ca-file", "--user-client-ca-file", "--requestheader-client-ca-file"} {
		newFakeKCP(t).wantNoStart("read "+flag, "--client-ca-file=/missing", "--user-client-ca-file="+writeFile(t, "text"), "--requestheader-client-ca-file=/missing")
	}
}

func TestAnAcceptedCertificateIsRefusedOnceItsAuthorityHasGone(t *testing.T) {
	t.Parallel()
	f := newFakeKCP(t)
	users := pki.NewCA("users")
	file, bob := writeFile(t, users.CertPEM), credentials{certificate: users.Client("bob")}
	auth := f.start("--user-client-ca-file=" + file)
	bob.waitFor(t, auth, "bob…")
	replaceFile(t, file, pki.NewCA("others").CertPEM)
	bob.waitFor(t, auth, "401…")
}
