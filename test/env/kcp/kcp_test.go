package kcp

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

var configMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}

func TestShardedKCP(t *testing.T) {
	backendPort := env.FreePort(t)
	k := New(t, Options{
		Tokens:   []Token{{Token: "alices-token", User: "alice", Groups: []string{"a", "b"}}},
		Mappings: []Mapping{{Path: "/services/whoami/", Port: backendPort}},
	})
	w := k.MustCreateWorkspace(t, "root:far", BetaShard)

	t.Run("a workspace is on the shard it was pinned to", func(t *testing.T) {
		if w.Shard != BetaShard {
			t.Errorf("it is on %s", w.Shard)
		}
		env.Eventually(t, time.Minute, env.Answers(k.FrontProxy.Admin(), "/clusters/root:far/api/v1/namespaces/default"))
	})

	t.Run("the admin makes wildcard requests on every shard", func(t *testing.T) {
		for _, shard := range k.Shards() {
			env.Eventually(t, time.Minute, env.Answers(shard.Admin(), "/clusters/*/apis/apis.kcp.io/v1alpha1/apibindings"))
		}
	})

	t.Run("a mapped server learns who calls", func(t *testing.T) {
		serveWhoAmI(t, k, backendPort)
		token, err := w.CreateServiceAccount(t.Context(), "default", "robot")
		check(t, err)
		for want, config := range map[string]*rest.Config{
			"alice":                               k.FrontProxy.Token("alices-token"),
			"bob":                                 k.FrontProxy.User("bob"),
			"system:serviceaccount:default:robot": k.FrontProxy.Token(token),
		} {
			got, err := env.Get(t.Context(), config, "/services/whoami/")
			if err != nil || string(got) != want {
				t.Errorf("got %q and %v, want %q", got, err, want)
			}
		}
	})

	t.Run("a restored shard forgets what came after its backup", func(t *testing.T) {
		check(t, k.Beta.Stop())
		check(t, k.Beta.Backup())
		check(t, k.Beta.Start(t.Context()))
		w.MustApply(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: later}")
		env.Eventually(t, time.Minute, k.has("later", true))

		check(t, k.Beta.Stop())
		check(t, k.Beta.Restore())
		check(t, k.Beta.Start(t.Context()))
		env.Eventually(t, time.Minute, k.has("later", false))
	})

	t.Run("a workspace can be deleted", func(t *testing.T) {
		check(t, k.DeleteWorkspace(t.Context(), w.Path))
	})
}

func (f *Fleet) has(configMap string, want bool) func(context.Context) error {
	return func(ctx context.Context) error {
		objects, err := f.ListAll(ctx, configMaps)
		if err != nil {
			return err
		}
		if got := slices.ContainsFunc(objects, func(o Object) bool { return o.GetName() == configMap }); got != want {
			return fmt.Errorf("ConfigMap %s exists: %t", configMap, got)
		}
		return nil
	}
}

func serveWhoAmI(t *testing.T, k *KCP, port int) {
	listener, err := net.Listen("tcp", proc.Addr(port))
	check(t, err)
	cert, err := k.ServingCA.Server().TLS()
	check(t, err)
	server := &httptest.Server{
		Listener: listener,
		TLS:      &tls.Config{Certificates: []tls.Certificate{cert}, ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: k.RequestHeaderCA.Pool()},
		Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = fmt.Fprint(w, r.Header.Get("X-Remote-User"))
		})},
	}
	server.StartTLS()
	t.Cleanup(server.Close)
}

func TestSingleKCPTakesWorkspaces(t *testing.T) {
	s := NewSingle(t)
	s.MustCreateWorkspace(t, "root:near", RootShard).MustApply(t, "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: hello}")
	env.Eventually(t, time.Minute, s.has("hello", true))
}
