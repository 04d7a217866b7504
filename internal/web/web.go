// Package web serves the explorer: static files that hold no data, and that
// read the public API with the credentials of whoever opens them.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

const (
	// Prefix is the path under which [Handler] serves.
	Prefix = "/ui/"
	// servicePath may come before it. It is what kcp's front-proxy passes on.
	servicePath = "/services/kcpedia"
)

//go:embed static
var static embed.FS

// contentSecurityPolicy allows the page's own files and API, and nothing else. It
// ends with connect-src, to which an OIDC issuer's origins are added.
// With Trusted Types required and no policy allowed, the browser refuses every
// way of turning a string into markup or code.
const contentSecurityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'; connect-src 'self'"

var securityHeaders = map[string]string{
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "no-referrer",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
}

// contentTypes stands in for the system's table, which may call a module
// text/plain. A browser then refuses to run it.
var contentTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".svg":  "image/svg+xml",
}

// Serves reports whether a request's path is one for [Handler].
func Serves(path string) bool {
	return strings.HasPrefix(strings.TrimPrefix(path, servicePath)+"/", Prefix)
}

// Handler serves the explorer at [Prefix], given valid options. It expects the request's whole path.
func Handler(options Options) http.Handler {
	page := options.settings()
	encoded, err := json.Marshal(page)
	// It holds only strings, which always marshal.
	utilruntime.Must(err)
	h := &handler{policy: contentSecurityPolicy, settings: encoded}
	if page.OIDC != nil {
		h.policy += " " + strings.Join(page.OIDC.Origins, " ")
	}
	return h
}

type handler struct {
	policy   string
	settings []byte
}

func (h *handler) read(name string) ([]byte, error) {
	if name == "settings.json" {
		return h.settings, nil
	}
	return static.ReadFile("static/" + name)
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", h.policy)
	for name, value := range securityHeaders {
		header.Set(name, value)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "the explorer's files can only be read", http.StatusMethodNotAllowed)
		return
	}
	asked := strings.TrimPrefix(r.URL.Path, servicePath)
	if asked+"/" == Prefix {
		// Relative, so that it holds behind a proxy that adds a prefix.
		header.Set("Location", "ui/")
		w.WriteHeader(http.StatusFound)
		return
	}
	name, ok := strings.CutPrefix(asked, Prefix)
	if name == "" {
		name = "index.html"
	}
	content, err := h.read(name)
	if !ok || err != nil {
		http.NotFound(w, r)
		return
	}
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	// Names carry no version, so a browser must ask before it reuses a file.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}
