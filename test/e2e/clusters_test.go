package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/host"
	"github.com/kcpedia/kcpedia/test/env/kcp"
	"github.com/kcpedia/kcpedia/test/env/proc"
	"github.com/kcpedia/kcpedia/test/env/proxy"
	"github.com/kcpedia/kcpedia/test/env/sample"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

// plainFleet is two real clusters under four names. eu is the shared host, by an exec plugin. us is a
// cluster of the test's own, by a token, and so are limited, by a certificate with few rights, and away.
type plainFleet struct {
	*hostFixture
	us   *host.Host
	link *proxy.Proxy
	dir  string
	// reader is a fleet reader of the running kcpedia.
	reader *rest.Config
}

const plainConfig = `apiVersion: kcpedia.io/v1alpha1
kind: SyncerConfiguration
clusters:
- {name: us, kubeconfig: clusters.kubeconfig, context: us, resources: ["*"]}
- {name: limited, kubeconfig: clusters.kubeconfig, context: limited, resources: [pods, nodes, widgets.example.io, dployments]}
- {name: away, kubeconfig: clusters.kubeconfig, context: away, resources: [nodes]}
`

func newPlainFleet(t *testing.T) *plainFleet {
	f := &plainFleet{hostFixture: hosted(t), dir: t.TempDir()}
	write := func(name, content string) string {
		mustSucceed(t, os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o700))
		return filepath.Join(f.dir, name)
	}
	f.us = host.New(t, host.Options{APIServerFlags: []string{"--token-auth-file=" + write("tokens", "token-us,mirror,1,system:masters\n")}})
	for cluster, files := range map[*host.Host][]string{f.Host: {"workloads"}, f.us: {"workloads", "others"}} {
		for _, name := range files {
			applyWithStatuses(t, cluster, "testdata/clusters/"+name+".yaml")
		}
	}

	admin, away := f.Host.Admin(), f.us.Token("token-us")
	credential, err := json.Marshal(map[string]string{"clientCertificateData": string(admin.CertData), "clientKeyData": string(admin.KeyData)})
	mustSucceed(t, err)
	write("login", "#!/bin/sh\ncat <<'END'\n"+`{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":`+string(credential)+"}\nEND\n")
	f.link, away.Host = proxy.New(t, away.Host)
	all := kubeconfigOf(map[string]*rest.Config{"admin@EU": f.Host.Token(""), "us": f.us.Token("token-us"), "limited": f.us.User("limited"), "away": away})
	all.AuthInfos["admin@EU"].Exec = &clientcmdapi.ExecConfig{APIVersion: "client.authentication.k8s.io/v1", Command: "./login", InteractiveMode: "IfAvailable"}
	mustSucceed(t, clientcmd.WriteToFile(*all, filepath.Join(f.dir, "clusters.kubeconfig")))
	write("config.yaml", plainConfig)
	return f
}

// kubeconfigOf has a context of each name.
func kubeconfigOf(configs map[string]*rest.Config) *clientcmdapi.Config {
	all := clientcmdapi.NewConfig()
	for name, config := range configs {
		one := env.Kubeconfig(name, config)
		all.Contexts[name], all.Clusters[name], all.AuthInfos[name] = one.Contexts[name], one.Clusters[name], one.AuthInfos[name]
	}
	return all
}

func applyWithStatuses(t *testing.T, cluster *host.Host, file string) {
	manifest, err := os.ReadFile(file)
	mustSucceed(t, err)
	objects, err := env.Decode(string(manifest))
	mustSucceed(t, err)
	for _, object := range objects {
		stored, err := env.ApplyObject(t.Context(), cluster.Admin(), object)
		mustSucceed(t, err)
		if stored.Object["status"] = object.Object["status"]; object.Object["status"] != nil {
			resource, _ := meta.UnsafeGuessKindToResource(object.GroupVersionKind())
			_, err := stack.Client(t, cluster.Admin()).Resource(resource).Namespace(stored.GetNamespace()).UpdateStatus(t.Context(), stored, metav1.UpdateOptions{})
			mustSucceed(t, err)
		}
	}
}

// serve returns once kcpedia answers, since some of its streams never become live.
func (f *plainFleet) serve(t *testing.T, flags ...string) *env.Process {
	t.Helper()
	serve := env.StartProcess(t, env.MustBinary(t, "kcpedia"), append([]string{"serve", "--secure-port=0", "--data-dir=" + f.dir,
		"--client-ca-file=" + f.KCP.ClientCAFile, "--cluster-kubeconfig=" + filepath.Join(f.dir, "clusters.kubeconfig")}, flags...)...)
	mustSucceed(t, serve.WaitReady(t.Context(), stack.Timeout, func(ctx context.Context) (err error) {
		if f.reader, err = clientcmd.BuildConfigFromFlags("", filepath.Join(f.dir, "kubeconfig")); err != nil {
			return err
		}
		f.reader.QPS = -1
		return env.Answers(f.reader, "/clusters/k8s:us/api/v1/nodes")(ctx)
	}))
	return serve
}

// await waits until the JSON at a path, as a gjson query reads it, has all the parts.
func (f *plainFleet) await(t *testing.T, path, query string, parts ...string) (text string) {
	t.Helper()
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		body, _ := env.Get(ctx, f.reader, path)
		text = gjson.GetBytes(body, query).Raw
		return missingFrom(text, parts...)
	})
	return text
}

func (f *plainFleet) awaitStatus(t *testing.T, cluster, resource string, parts ...string) string {
	t.Helper()
	return f.await(t, "/apis/kcpedia.io/v1alpha1/syncstatuses?fieldSelector=shard=k8s:"+cluster+",resource="+resource, "items", parts...)
}

func TestPlainClusters(t *testing.T) {
	t.Parallel()
	f := newPlainFleet(t)
	serve := f.serve(t, "--kcp-kubeconfig="+f.KCP.Kubeconfig, "--cluster-contexts=eu=admin@EU", "--config="+filepath.Join(f.dir, "config.yaml"))
	f.await(t, "/clusters/k8s:away/api/v1/nodes", "items.#.metadata.name", "plain-1")
	f.link.Close()

	t.Run("the page for Clusterpedia's users", f.testClusterpediaPage)
	t.Run("objects and tables are the clusters' own", f.testEqual)
	t.Run("field selectors", f.testFieldSelectors)
	t.Run("protobuf and OpenAPI", f.testClients)
	t.Run("a copy leads to its pods", f.testCopies)
	t.Run("tenants learn nothing", f.testTenants)
	t.Run("a forbidden resource holds up no other", func(t *testing.T) {
		f.awaitStatus(t, "limited", "nodes", "403 Forbidden")
		f.awaitStatus(t, "limited", "logicalclusters.core.kcp.io", "Live", "kube-system", "customresourcedefinitions")
		f.await(t, "/clusters/k8s:limited/api/v1/pods", "items.#.metadata.name", "web-1-a")
		f.await(t, "/clusters/k8s:limited/apis/example.io/v1alpha1/widgets", "items.#.metadata.name", "cart-copy")
		wantParts(t, strings.Join(stack.Get(t, f.reader, "/api/v1/nodes").Warnings, "\n"), "k8s:limited")
		wantParts(t, serve.Log(), `"dployments" matches no resource in the cluster limited`)
	})
	t.Run("a CRD goes", func(t *testing.T) {
		env.NewKubectl(t, f.us.Admin()).Must(t, "delete", "crd", "widgets.example.io")
		f.await(t, "/clusters/k8s:us/apis/example.io/v1alpha1/widgets", "code", "404")
		f.await(t, "/apis/kcpedia.io/v1alpha1/syncstatuses?fieldSelector=shard=k8s:us,resource=widgets.example.io", "items", "[]")
	})
	t.Run("a cluster that is away keeps its rows", func(t *testing.T) {
		f.awaitStatus(t, "away", "nodes", "Stale", "connection refused")
		f.await(t, "/clusters/k8s:away/api/v1/nodes", "items.#.metadata.name", "plain-1")
	})
	mustSucceed(t, serve.Stop())

	// From here there is no kcp, two clusters have been removed, and us is another.
	const replaced, onlyInUS = "--cluster-contexts=eu=admin@EU,us=admin@EU", "/clusters/k8s:us/api/v1/namespaces/kube-public/services"
	serve = f.serve(t, replaced)
	refusal := f.awaitStatus(t, "us", "logicalclusters.core.kcp.io", "another cluster under the name us")
	f.await(t, "/clusters/k8s:*/apis/kcpedia.io/v1alpha1/scopes", "items.#.path", `["k8s:eu","k8s:us"]`)
	f.await(t, "/api/v1/nodes?fieldSelector=metadata.name=plain-1", `items.#.metadata.annotations.kcpedia\.io/path`, `["k8s:eu","k8s:us"]`)
	f.await(t, onlyInUS, "items.#.metadata.name", "only-in-us")
	f.awaitStatus(t, "eu", "pods", "Live")
	wantParts(t, serve.Log(), "about to be dropped")
	stack.WantCode(t, f.asUser("alice"), "/api/v1/pods", http.StatusForbidden)
	mustSucceed(t, serve.Stop())

	f.serve(t, replaced, regexp.MustCompile(`--adopt-source=\S+`).FindString(refusal))
	f.await(t, onlyInUS, "items", "[]")
}

func (f *plainFleet) asUser(name string, groups ...string) *rest.Config {
	user := f.KCP.Root.User(name, groups...)
	user.Host, user.CAData = f.reader.Host, f.reader.CAData
	return user
}

const acceptTable = "application/json;as=Table;v=v1;g=meta.k8s.io"

// sameAnswer waits until a cluster and its mirror give the same objects and the same table.
func (f *plainFleet) sameAnswer(t *testing.T, name string, cluster *host.Host, path string) {
	t.Helper()
	read := func(ctx context.Context, config *rest.Config) (answer struct {
		Objects []unstructured.Unstructured
		Table   metav1.Table
	}, err error) {
		var list unstructured.UnstructuredList
		objects, listErr := env.Get(ctx, config, path)
		table, tableErr := env.Get(ctx, config, path, "Accept", acceptTable)
		err = errors.Join(listErr, tableErr, list.UnmarshalJSON(objects), json.Unmarshal(table, &answer.Table))
		for _, object := range list.Items {
			annotations := object.GetAnnotations()
			if version := annotations[storage.AnnotationSourceVersion]; version != "" {
				object.SetResourceVersion(version)
			}
			for _, key := range []string{storage.AnnotationCluster, storage.AnnotationPath, storage.AnnotationShard, storage.AnnotationSourceVersion} {
				unstructured.RemoveNestedField(object.Object, "metadata", "annotations", key)
			}
			if len(object.GetAnnotations()) == 0 {
				object.SetAnnotations(nil)
			}
			object.SetManagedFields(nil)
		}
		slices.SortFunc(list.Items, func(a, b unstructured.Unstructured) int {
			return strings.Compare(a.GetNamespace()+" "+a.GetName(), b.GetNamespace()+" "+b.GetName())
		})
		answer.Objects, answer.Table.ListMeta = list.Items, metav1.ListMeta{}
		for i, row := range answer.Table.Rows {
			answer.Table.Rows[i] = metav1.TableRow{Cells: row.Cells}
		}
		slices.SortFunc(answer.Table.Rows, func(a, b metav1.TableRow) int { return strings.Compare(fmt.Sprint(a.Cells), fmt.Sprint(b.Cells)) })
		return answer, err
	}
	err := proc.Eventually(t.Context(), comparePatience, func(ctx context.Context) error {
		want, wantErr := read(ctx, cluster.Admin())
		got, err := read(ctx, stack.Scope(f.reader, "k8s:"+name))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err == nil && diff != "" {
			err = fmt.Errorf("(-cluster +mirror):\n%.3000s", diff)
		}
		return errors.Join(wantErr, err)
	})
	if err != nil {
		t.Errorf("%s in %s: %v", path, name, err)
	}
}

const comparePatience = 20 * time.Second

func (f *plainFleet) testEqual(t *testing.T) {
	_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(f.us.Admin()).ServerGroupsAndResources()
	mustSucceed(t, err)
	compared := 0
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch"}}, lists) {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		mustSucceed(t, err)
		for _, resource := range list.APIResources {
			if !scheme.Scheme.Recognizes(version.WithKind(resource.Kind)) {
				t.Errorf("%s of %s has no Go type", resource.Kind, version)
			}
			if prefix := strings.Replace("/apis/"+list.GroupVersion, "/apis/v1", "/api/v1", 1); resource.Name != "secrets" {
				f.sameAnswer(t, "us", f.us, path.Join(prefix, resource.Name))
				compared++
			}
		}
	}
	if compared < 50 {
		t.Errorf("only %d resources were compared", compared)
	}
	env.NewKubectl(t, f.Host.Admin()).Must(t, "label", "pod", "web-1-a", "-n", "plain", "changed=true")
	for _, path := range []string{"/api/v1/namespaces/plain/pods", "/api/v1/namespaces/plain/services", "/apis/apps/v1/namespaces/plain/deployments", "/apis/batch/v1/namespaces/plain/jobs", "/api/v1/nodes"} {
		f.sameAnswer(t, "eu", f.Host, path)
	}
	// The host serves the mirror itself in this group.
	stack.WantCode(t, f.reader, "/clusters/k8s:eu/apis/apis.kcp.io/v1alpha1/apibindings", http.StatusNotFound)
}

func (f *plainFleet) testFieldSelectors(t *testing.T) {
	for path, selectors := range map[string][]string{
		"/api/v1/pods": {
			"spec.nodeName=plain-1", "spec.nodeName=", "spec.host=plain-1", "status.phase!=Running", "spec.hostNetwork=false", "spec.hostNetwork=true",
			"spec.restartPolicy=Never", "spec.serviceAccountName=default", "status.podIP=10.1.0.5", "status.nominatedNodeName=", "spec.schedulerName=default-scheduler",
		},
		"/api/v1/nodes":       {"spec.unschedulable=false", "spec.unschedulable!=false"},
		"/api/v1/services":    {"spec.type=ClusterIP", "spec.clusterIP=None"},
		"/api/v1/namespaces":  {"status.phase=Active"},
		"/api/v1/events":      {"involvedObject.kind=Pod,involvedObject.name=web-1-a", "type=Warning"},
		"/apis/batch/v1/jobs": {"status.successful=0", "status.successful=1"},
	} {
		for _, selector := range selectors {
			f.sameAnswer(t, "us", f.us, env.Query(path, "fieldSelector="+selector))
		}
	}
}

func (f *plainFleet) testClients(t *testing.T) {
	config := stack.Scope(f.reader, "k8s:us")
	kubectl := env.NewKubectl(t, config)
	wantParts(t, kubectl.Must(t, "explain", "deployment.spec.replicas"), "Number of desired pods")
	wantParts(t, kubectl.Must(t, "explain", "job.spec.parallelism", "--output=plaintext-openapiv2"), "maximum desired number")
	config.AcceptContentTypes = "application/vnd.kubernetes.protobuf"
	deployments, err := kubernetes.NewForConfigOrDie(config).AppsV1().Deployments("plain").List(t.Context(), metav1.ListOptions{})
	if err != nil || len(deployments.Items) != 1 || deployments.Items[0].Status.ReadyReplicas != 1 {
		t.Errorf("in protobuf: got %v, %v", deployments, err)
	}
}

func (f *plainFleet) testCopies(t *testing.T) {
	mustSucceed(t, stack.WaitMirrored(t.Context(), f.reader, f.Sample, sample.Widgets))
	shop := f.Sample[slices.IndexFunc(f.Sample, func(w *kcp.Workspace) bool { return w.Path == "root:acme:shop" })]
	manifest, err := os.ReadFile("testdata/clusters/copy.yaml")
	mustSucceed(t, errors.Join(err, f.us.Apply(t.Context(), strings.ReplaceAll(string(manifest), "ORIGIN", shop.Cluster))))
	f.sameAnswer(t, "us", f.us, "/apis/example.io/v1alpha1/widgets")
	f.sameAnswer(t, "us", f.us, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions")
	direct := env.NewKubectl(t, f.us.Admin())
	for _, pair := range [][3]string{{"deployment/web", "example.io/v1alpha1", "Widget/cart-copy"}, {"replicaset/web-1", "apps/v1", "Deployment/web"}, {"pod/web-1-a", "apps/v1", "ReplicaSet/web-1"}} {
		kind, name, _ := strings.Cut(pair[2], "/")
		uid := direct.Must(t, "get", strings.ToLower(pair[2]), "-n", "plain", "-o", "jsonpath={.metadata.uid}")
		direct.Must(t, "patch", pair[0], "-n", "plain", "--type=merge", "-p",
			fmt.Sprintf(`{"metadata":{"ownerReferences":[{"apiVersion":%q,"kind":%q,"name":%q,"uid":%q,"controller":true}]}}`, pair[1], kind, name, uid))
	}
	kubectl := env.NewKubectlWithPlugin(t, stack.Scope(f.reader, "*"))
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		down, downErr := kubectl.Run(ctx, "pedia", "tree", "widget", "root:acme:shop~cart")
		up, upErr := kubectl.Run(ctx, "pedia", "tree", "pod", "k8s:us~web-1-a", "-n", "plain", "--dependencies")
		return errors.Join(downErr, upErr,
			missingFrom(down.Stdout, "widgets/cart-copy", "copy-of", "deployments/web", "replicasets/web-1", "pods/web-1-a"), missingFrom(up.Stdout, "root:acme:shop", "copy-of"))
	})
}

// testTenants is about alice, who may list the sample's widgets and is the admin of us.
func (f *plainFleet) testTenants(t *testing.T) {
	const own = "/apis/kcpedia.io/v1alpha1/"
	f.await(t, "/clusters/k8s:us/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/alice", "subjects", "alice")
	alice := f.asUser("alice", "team-a")
	for path, want := range map[string]int{
		"/apis/example.io/v1alpha1/widgets": http.StatusOK,
		"/api/v1":                           http.StatusOK,
		own + "scopes":                      http.StatusOK,
		own + "objects":                     http.StatusOK,
		own + "counts?groupBy=workspace":    http.StatusOK,
		own + "changes":                     http.StatusOK,
		own + "relations?missing=true":      http.StatusOK,
		own + "relations?resource=widgets.example.io&workspace=root:acme:shop&namespace=default&name=cart": http.StatusOK,
		own + "syncstatuses": http.StatusForbidden,
		"/api/v1/pods":       http.StatusNotFound,
		"/apis/apps/v1":      http.StatusNotFound,
	} {
		if answer := stack.WantCode(t, alice, path, want); regexp.MustCompile(`k8s:|cart-copy|"pods"`).MatchString(fmt.Sprintf("%s %s", answer.Warnings, answer.Body)) {
			t.Errorf("%s tells of a plain cluster: %s %.2000s", path, answer.Warnings, answer.Body)
		}
	}
	// A cluster that exists must answer as one that does not.
	for _, path := range []string{
		"/clusters/k8s:NAME/api/v1/namespaces", "/clusters/k8s:NAME:*/api/v1/namespaces", own + "scopes/k8s:NAME", own + "objects?workspaces=k8s:NAME", own + "objects?shards=k8s:NAME",
		"/apis/example.io/v1alpha1/namespaces/plain/widgets/k8s:NAME~cart-copy", own + "relations?resource=widgets.example.io&workspace=k8s:NAME&namespace=plain&name=cart-copy",
	} {
		answer := func(name string) string {
			got := stack.Get(t, alice, strings.Replace(path, "NAME", name, 1))
			return strings.ReplaceAll(fmt.Sprint(got.Code, got.Warnings, gjson.Get(got.Body, "[message,items]").Raw), "k8s:"+name, "k8s:NAME")
		}
		wantText(t, answer("us"), answer("uz"))
	}
}
