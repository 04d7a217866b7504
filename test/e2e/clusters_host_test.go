package e2e

import (
	"net/http"
	"testing"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

func TestAHostGrantsPlainClustersThatAreMirroredWithNoKCP(t *testing.T) {
	t.Parallel()
	h := hosted(t)
	dsn, err := h.Postgres.NewDatabase(t.Context())
	mustSucceed(t, err)
	stack.NewSyncer(t, "", dsn, "--cluster-kubeconfig="+env.MustKubeconfig(t, h.Host.Admin()), "--cluster-contexts=one=default,two=default", "--resources=namespaces")
	server := stack.NewAPIServer(t, stack.Options{Host: h.Host, DSN: dsn})
	for _, scope := range []string{"k8s:one", "k8s:two"} {
		env.Eventually(t, stack.Timeout, env.Answers(stack.Scope(server.Admin(), scope), "/api/v1/namespaces/kube-system"))
	}

	for user, grant := range map[string]struct{ scope, other, want string }{
		"all-clusters": {"k8s:*", "*", "WORKSPACE NAME | k8s:one kube-system | k8s:two kube-system"},
		"one-cluster":  {"k8s:one", "k8s:two", "NAME STATUS | kube-system Active"},
	} {
		h.grant(t, user, `{apiGroups: [kcpedia.io], resources: [scopes/proxy], resourceNames: ["`+grant.scope+`"], verbs: [get]}`)
		granted := stack.Scope(server.User(user), grant.scope)
		env.Eventually(t, stack.Timeout, env.Answers(granted, "/api/v1/namespaces"))
		wantText(t, firstColumns(env.NewKubectl(t, granted).Must(t, "get", "namespaces", "-l", "kubernetes.io/metadata.name=kube-system"), 2), grant.want)
		stack.WantCode(t, stack.Scope(server.User(user), grant.other), "/api/v1/namespaces", http.StatusForbidden)
	}
}
