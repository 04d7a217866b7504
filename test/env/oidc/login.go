package oidc

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Login is the authorization code flow of one public client, which must use PKCE.
// Its page takes any user name. A browser stays signed in unless it is sent with prompt=login.
type Login struct {
	mu          sync.Mutex
	redirectURI string
	groups      map[string][]string
	tamper      func(*Claims)
	// grants holds the unused codes and refresh tokens.
	grants   map[string]grant
	renewals int
}

type grant struct {
	user, nonce string
	// challenge is empty for a refresh token.
	challenge string
	offline   bool
}

const loginPage = `<!doctype html><title>Issuer</title><h1>Who are you?</h1><form method="post"><input id="user" name="user"></form>`

// Register gives [ClientID] its one redirect URI, and some users their groups.
func (l *Login) Register(redirectURI string, groups map[string][]string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.redirectURI, l.groups, l.grants = redirectURI, groups, map[string]grant{}
}

// Tamper changes the claims of every later ID token. nil ends that.
func (l *Login) Tamper(change func(*Claims)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tamper = change
}

// Renewals returns how many times a refresh token has been presented.
func (l *Login) Renewals() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.renewals
}

// authorize refuses the user named denied.
func (l *Login) authorize(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	defer l.mu.Unlock()
	query := r.URL.Query()
	scopes := strings.Fields(query.Get("scope"))
	if query.Get("client_id") != ClientID || l.redirectURI == "" || query.Get("redirect_uri") != l.redirectURI || query.Get("response_type") != "code" ||
		query.Get("code_challenge_method") != "S256" || query.Get("code_challenge") == "" || !slices.Contains(scopes, "openid") {
		http.Error(w, "not an OpenID request with PKCE from the registered client", http.StatusBadRequest)
		return
	}
	user := r.PostFormValue("user")
	if cookie, err := r.Cookie("user"); err == nil && user == "" && query.Get("prompt") != "login" {
		user = cookie.Value
	}
	answer := url.Values{"state": {query.Get("state")}}
	switch user {
	case "":
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, loginPage)
		return
	case "denied":
		answer.Set("error", "access_denied")
		answer.Set("error_description", "<b>not on the list</b>")
	default:
		http.SetCookie(w, &http.Cookie{Name: "user", Value: user, Secure: true, HttpOnly: true, SameSite: http.SameSiteLaxMode})
		answer.Set("code", rand.Text())
		l.grants[answer.Get("code")] = grant{user: user, nonce: query.Get("nonce"), challenge: query.Get("code_challenge"), offline: slices.Contains(scopes, "offline_access")}
	}
	http.Redirect(w, r, l.redirectURI+"?"+answer.Encode(), http.StatusSeeOther)
}

// token takes each code and each refresh token once.
func (l *Login) token(w http.ResponseWriter, r *http.Request, sign func(Claims) string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := r.PostFormValue("code") + r.PostFormValue("refresh_token")
	given, valid := l.grants[key]
	delete(l.grants, key)
	if r.PostFormValue("grant_type") == "refresh_token" {
		l.renewals++
		valid = valid && given.challenge == ""
	} else {
		sum := sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
		valid = valid && r.PostFormValue("grant_type") == "authorization_code" && r.PostFormValue("redirect_uri") == l.redirectURI &&
			given.challenge == base64.RawURLEncoding.EncodeToString(sum[:])
	}
	if !valid || r.PostFormValue("client_id") != ClientID {
		w.WriteHeader(http.StatusBadRequest)
		_, _ = io.WriteString(w, `{"error": "invalid_grant"}`)
		return
	}

	claims := Claims{Subject: given.user, Groups: l.groups[given.user], Nonce: given.nonce, IssuedAt: time.Now().Unix()}
	if l.tamper != nil {
		l.tamper(&claims)
	}
	answer := map[string]string{"token_type": "Bearer", "access_token": rand.Text(), "id_token": sign(claims)}
	if given.offline {
		answer["refresh_token"] = rand.Text()
		l.grants[answer["refresh_token"]] = grant{user: given.user, offline: true}
	}
	_ = json.NewEncoder(w).Encode(answer)
}
