package web

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func request(method, target, etag string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, target, nil)
	if etag != "" {
		r.Header.Set("If-None-Match", etag)
	}
	w := httptest.NewRecorder()
	Handler(Options{}).ServeHTTP(w, r)
	return w
}

func TestEveryFileHasATypeAndCanBeRevalidated(t *testing.T) {
	err := fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		target := Prefix + strings.TrimPrefix(name, "static/")
		first := request(http.MethodGet, target, "")
		if first.Code != http.StatusOK || first.Header().Get("Content-Type") == "" || first.Body.Len() == 0 {
			t.Errorf("%s: status %d, type %q, %d bytes", target, first.Code, first.Header().Get("Content-Type"), first.Body.Len())
		}
		if again := request(http.MethodGet, target, first.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s with its ETag: status %d", target, again.Code)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryAnswerCarriesThePolicy(t *testing.T) {
	for _, c := range []struct {
		method, target string
		want           int
	}{
		{http.MethodGet, "/ui/", http.StatusOK},
		{http.MethodHead, "/ui/", http.StatusOK},
		{http.MethodGet, "/ui", http.StatusFound},
		{http.MethodGet, "/services/kcpedia/ui/", http.StatusOK},
		{http.MethodGet, "/services/kcpedia/ui", http.StatusFound},
		{http.MethodGet, "/ui/settings.json", http.StatusOK},
		{http.MethodPost, "/ui/", http.StatusMethodNotAllowed},
		{http.MethodGet, "/ui/missing.js", http.StatusNotFound},
		{http.MethodGet, "/ui/api", http.StatusNotFound},
		{http.MethodGet, "/ui/api/", http.StatusNotFound},
		{http.MethodGet, "/ui/../web.go", http.StatusNotFound},
		{http.MethodGet, "/index.html", http.StatusNotFound},
	} {
		w := request(c.method, c.target, "")
		policy := w.Header().Get("Content-Security-Policy")
		if w.Code != c.want || !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s %s: status %d, want %d; policy %q", c.method, c.target, w.Code, c.want, policy)
		}
	}
}
