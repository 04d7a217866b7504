package web

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Options say how the explorer's users sign in. With none, they paste a token.
type Options struct {
	// IssuerURL and ClientID name a public client of an OIDC issuer.
	IssuerURL, ClientID string
	// Scopes are asked for beside openid.
	Scopes []string
	// TokenOrigin is where the issuer's token endpoint is, if not at IssuerURL's origin.
	TokenOrigin string
}

// AddFlags registers the options.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.IssuerURL, "explorer-oidc-issuer-url", o.IssuerURL,
		"The OIDC issuer at which the explorer's users may sign in. Whoever authenticates them must trust its ID tokens.")
	flags.StringVar(&o.ClientID, "explorer-oidc-client-id", o.ClientID,
		"The explorer's client at that issuer: a public one, with PKCE and no secret, whose redirect URI is the page's address.")
	flags.StringSliceVar(&o.Scopes, "explorer-oidc-scopes", o.Scopes,
		"The scopes that the explorer asks for beside openid, such as email, groups and offline_access.")
	flags.StringVar(&o.TokenOrigin, "explorer-oidc-token-origin", o.TokenOrigin,
		"The origin of the issuer's token endpoint, if it is not the issuer's own. The page may connect to no other.")
}

var (
	// plainHost is all that a content security policy can name. It has no way to spell an IPv6 address.
	plainHost = regexp.MustCompile(`^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*(:[0-9]{1,5})?$`)
	// scopeToken is from RFC 6749, section 3.3.
	scopeToken = regexp.MustCompile(`^[!#-\[\]-~]+$`)
)

// Validate reports every bad option, one to a line.
func (o *Options) Validate() error {
	var problems []error
	if (o.IssuerURL == "" || o.ClientID == "") && (o.IssuerURL+o.ClientID+o.TokenOrigin != "" || len(o.Scopes) > 0) {
		problems = append(problems, errors.New("signing in to the explorer by OIDC needs both --explorer-oidc-issuer-url and --explorer-oidc-client-id"))
	}
	if o.IssuerURL != "" && originOf(o.IssuerURL) == "" {
		problems = append(problems, fmt.Errorf(
			"--explorer-oidc-issuer-url=%q: use an https URL with a host name or an IPv4 address, and no user, query or fragment", o.IssuerURL))
	}
	if originOf(o.TokenOrigin) != o.TokenOrigin {
		problems = append(problems, fmt.Errorf("--explorer-oidc-token-origin=%q: use an https origin with no path, such as https://login.example.com", o.TokenOrigin))
	}
	for _, scope := range o.Scopes {
		if !scopeToken.MatchString(scope) {
			problems = append(problems, fmt.Errorf("--explorer-oidc-scopes has %q: put commas between scopes, and use no space, quote or backslash", scope))
		}
	}
	return errors.Join(problems...)
}

// originOf returns "" for an address that the page may not be pointed at.
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || parsed.User != nil || strings.ContainsAny(address, "?#") || !plainHost.MatchString(parsed.Host) {
		return ""
	}
	return "https://" + parsed.Host
}

// settings is what the page reads as settings.json, before anyone has signed in.
type settings struct {
	OIDC *oidcSettings `json:"oidc,omitempty"`
}

type oidcSettings struct {
	Issuer   string   `json:"issuer"`
	ClientID string   `json:"clientID"`
	Scopes   []string `json:"scopes"`
	// Origins are those beside its own that the page may connect to.
	Origins []string `json:"origins"`
}

func (o *Options) settings() settings {
	if o.IssuerURL == "" {
		return settings{}
	}
	oidc := &oidcSettings{Issuer: o.IssuerURL, ClientID: o.ClientID, Scopes: []string{"openid"}, Origins: []string{originOf(o.IssuerURL)}}
	for _, scope := range o.Scopes {
		if !slices.Contains(oidc.Scopes, scope) {
			oidc.Scopes = append(oidc.Scopes, scope)
		}
	}
	if o.TokenOrigin != "" {
		oidc.Origins = append(oidc.Origins, o.TokenOrigin)
	}
	return settings{OIDC: oidc}
}
