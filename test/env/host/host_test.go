package host

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/test/env"
)

func TestHost(t *testing.T) {
	h := New(t, Options{NamespaceController: true})
	kubectl := env.NewKubectl(t, h.Admin())

	t.Run("a user has no rights until granted", func(t *testing.T) {
		out, err := env.NewKubectl(t, h.User("alice")).Run(t.Context(), "get", "namespaces")
		if err == nil || !strings.Contains(out.Stderr, `User "alice" cannot list`) {
			t.Errorf("got %+v and %v", out, err)
		}
	})

	t.Run("a deleted namespace goes", func(t *testing.T) {
		kubectl.Must(t, "create", "namespace", "brief")
		kubectl.Must(t, "delete", "namespace", "brief", "--timeout=2m")
	})

	t.Run("the aggregator reaches a loopback server", func(t *testing.T) {
		cert, err := tls.LoadX509KeyPair(h.Serving.Cert, h.Serving.Key)
		if err != nil {
			t.Fatal(err)
		}
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprintf(w, `{"caller": %q}`, r.Header.Get("X-Remote-User"))
		}))
		server.TLS = &tls.Config{Certificates: []tls.Certificate{cert}}
		server.StartTLS()
		defer server.Close()

		if err := h.RegisterAPIServices(t.Context(), server.Listener.Addr().(*net.TCPAddr).Port); err != nil {
			t.Fatal(err)
		}
		if got := kubectl.Must(t, "get", "--raw", "/apis/kcpedia.io/v1alpha1/scopes"); got != `{"caller": "admin"}` {
			t.Errorf("got %s", got)
		}
	})
}
