package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/kcpedia/kcpedia/test/env/oidc"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// leave does what takes the tab to another page, and waits until that has loaded. A script would fail in between.
func (p *explorerPage) leave(act func()) {
	p.t.Helper()
	listening, stop := context.WithTimeout(p.ctx, time.Minute)
	defer stop()
	mustSucceed(p.t, chromedp.Listen(listening, func(event any) {
		if _, loaded := event.(*page.EventLoadEventFired); loaded {
			stop()
		}
	}))
	act()
	<-listening.Done()
}

func TestExplorerSignsInByOIDCWithPKCE(t *testing.T) {
	t.Parallel()
	f := shared(t)
	issuer := oidc.New(t)
	server := stack.NewAPIServer(t, stack.Options{KCP: f.KCP, DSN: f.DSN, Flags: append(issuer.Flags(), "--fleet-reader-groups=oidc:sre",
		"--explorer-oidc-issuer-url="+issuer.URL, "--explorer-oidc-client-id="+oidc.ClientID, "--explorer-oidc-scopes=groups,offline_access")})
	issuer.Login.Register(server.URL+"/ui/", map[string][]string{"olga": {"sre"}})
	p := openExplorer(t, server.URL, "", "resource=routes.example.io&scope=root:globex:shop").allow("status of 401", "status of 503", "/favicon.ico", explorerProbe)
	p.issuer = issuer.URL
	toIssuer := func() { p.leave(func() { p.click(".issuer", "Sign in with 127.0.0.1") }) }
	signInAs := func(user string) {
		t.Helper()
		toIssuer()
		p.want("h1", "Who are you?")
		p.leave(func() { p.enter("#user", user) })
	}

	issuer.Down.Store(true)
	p.click(".issuer", "")
	p.wantIn("[role=alert]", "gave no usable answer (status 503)")
	issuer.Down.Store(false)

	signInAs("denied")
	p.want("[role=alert]", "Signing in failed: the identity provider refused: access_denied: <b>not on the list</b>.")

	// The link that was opened survives both attempts.
	signInAs("olga")
	p.want(".user", "oidc:olga Fleet reader")
	p.wantRows("Name", "storefront")
	p.await([]string{server.URL + "/ui/#resource=routes.example.io&scope=root:globex:shop"}, `() => [location.href]`)

	// The overview's many requests share one renewal, and the next uses the new refresh token.
	for renewals, link := range []string{"Overview", "Workspaces"} {
		explorerCall[bool](p, `() => { const now = Date.now; Date.now = () => now() + 50 * 60_000; return true }`)
		p.click("nav a", link)
		p.want("main h1, main .pill", link, "Live")
		if got := issuer.Login.Renewals(); got != renewals+1 {
			t.Errorf("the token was renewed %d times, want %d", got, renewals+1)
		}
	}

	// The issuer still knows olga, and must ask all the same.
	p.click("button", "Sign out")
	signInAs("pat")
	p.want(".user", "oidc:pat Tenant")
	p.wantRoute()
	p.click("button", "Sign out")

	for problem, tamper := range map[string]func(*oidc.Claims){
		"is for another sign-in":               func(c *oidc.Claims) { c.Nonce = "other" },
		"or for another client":                func(c *oidc.Claims) { c.Audience = "other" },
		"the server does not accept its token": func(c *oidc.Claims) { c.Expiry, c.IssuedAt = 2, -1e10 },
	} {
		issuer.Login.Tamper(tamper)
		explorerCall[bool](p, `() => { localStorage.clear(); return true }`)
		toIssuer()
		p.wantIn("[role=alert]", problem)
	}

	p.do(chromedp.Navigate(server.URL + "/ui/?code=given&state=guessed"))
	p.want("[role=alert]", "Signing in failed: this tab did not ask for that answer.")
	p.await([]string{server.URL + "/ui/"}, `() => [location.href, ...Object.keys(sessionStorage)]`)
}
