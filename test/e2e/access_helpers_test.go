package e2e

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/stack"
)

var (
	accessConfigMaps = schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}
	accessBindings   = schema.GroupVersionResource{Group: "rbac.authorization.k8s.io", Version: "v1", Resource: "clusterrolebindings"}
	accessScopes     = schema.GroupVersionResource{Group: "kcpedia.io", Version: "v1alpha1", Resource: "scopes"}
)

// accessOurs selects the objects that these tests make, and none of kcp's own.
var accessOurs = metav1.ListOptions{LabelSelector: "test=access"}

const (
	accessEnterRule = `{verbs: [access], nonResourceURLs: [/]}`
	accessReadRule  = `{verbs: [get, list, watch], apiGroups: ["*"], resources: ["*"]}`
)

// accessRole is a ClusterRole and its binding, both of one name. The binding is
// for a namespace, or with none for the workspace. Rules and subjects are YAML
// list items.
func accessRole(name, namespace string, subjects []string, rules ...string) string {
	kind := "RoleBinding"
	if namespace == "" {
		kind = "ClusterRoleBinding"
	}
	return fmt.Sprintf(`---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %[1]q}, rules: [%[4]s]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: %[2]s
metadata: {name: %[1]q, namespace: %[3]q}
roleRef: {kind: ClusterRole, name: %[1]q}
subjects: [%[5]s]
`, name, kind, namespace, strings.Join(rules, ", "), strings.Join(subjects, ", "))
}

func accessUsers(names ...string) (subjects []string) {
	for _, name := range names {
		subjects = append(subjects, fmt.Sprintf("{kind: User, name: %q}", name))
	}
	return subjects
}

// accessReader lets a user enter a workspace and read all of it, by a binding of the user's name.
func accessReader(user string) string {
	return accessRole(user, "", accessUsers(user), accessEnterRule, accessReadRule)
}

// accessObject is a ConfigMap, or a kind of [accessSchema]. Each label is "key: value".
func accessObject(kind, namespace, name string, labels ...string) string {
	apiVersion := "access.example.com/v1"
	if kind == "ConfigMap" {
		apiVersion = "v1"
	}
	return fmt.Sprintf("---\napiVersion: %s\nkind: %s\nmetadata: {namespace: %s, name: %s, labels: {%s}}\n",
		apiVersion, kind, namespace, name, strings.Join(append(labels, "test: access"), ", "))
}

func accessResource(kind string) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: "access.example.com", Version: "v1", Resource: strings.ToLower(kind) + "s"}
}

// accessSchema is an APIResourceSchema named v1.<resource>.access.example.com.
func accessSchema(kind string) string {
	return fmt.Sprintf(`---
apiVersion: apis.kcp.io/v1alpha1
kind: APIResourceSchema
metadata: {name: v1.%[2]ss.access.example.com}
spec:
  group: access.example.com
  scope: Namespaced
  names: {kind: %[1]s, listKind: %[1]sList, plural: %[2]ss, singular: %[2]s}
  versions: [{name: v1, served: true, storage: true, schema: {type: object}}]
`, kind, strings.ToLower(kind))
}

func accessClient(t testing.TB, config *rest.Config) dynamic.Interface {
	t.Helper()
	config = rest.CopyConfig(config)
	config.WarningHandler = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// accessDiffer compares two sets of names.
func accessDiffer(want, got []string) error {
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.SortSlices(strings.Compare)); diff != "" {
		return fmt.Errorf("(-want +got):\n%s", diff)
	}
	return nil
}

// accessWaitFor waits until a list has just the objects of these [stack.Name]s.
func accessWaitFor(t *testing.T, config *rest.Config, resource schema.GroupVersionResource, options metav1.ListOptions, want ...string) {
	t.Helper()
	env.Eventually(t, stack.Timeout, func(ctx context.Context) error {
		objects, err := stack.List(ctx, config, resource, options)
		if err != nil {
			return err
		}
		return accessDiffer(want, stack.Names(objects))
	})
}

// accessResponse is all that a caller learns from one request.
type accessResponse struct {
	Code     int
	Body     string
	Warnings []string
}

// accessGet sends a GET with headers, given as a name and a value in turn.
func accessGet(t *testing.T, config *rest.Config, path string, headers ...string) accessResponse {
	t.Helper()
	client, err := rest.HTTPClientFor(config)
	if err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, config.Host+path, nil)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Add(pair[0], pair[1])
	}
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return accessResponse{Code: response.StatusCode, Body: string(body), Warnings: response.Header.Values("Warning")}
}

func accessWantCode(t *testing.T, config *rest.Config, path string, want int, headers ...string) accessResponse {
	t.Helper()
	response := accessGet(t, config, path, headers...)
	if response.Code != want {
		t.Errorf("GET %s%s %q: %d %.300s, want %d", config.Host, path, headers, response.Code, response.Body, want)
	}
	return response
}

// accessWatch lists, and then watches from there as an informer does.
func accessWatch(t *testing.T, config *rest.Config, resource schema.GroupVersionResource) watch.Interface {
	t.Helper()
	client := accessClient(t, config).Resource(resource)
	list, err := client.List(t.Context(), accessOurs)
	if err != nil {
		t.Fatal(err)
	}
	options := accessOurs
	options.ResourceVersion = list.GetResourceVersion()
	watcher, err := client.Watch(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(watcher.Stop)
	return watcher
}

// accessNext spells a watch's next event as "<type> <name>" or "ERROR <code>".
func accessNext(watcher watch.Interface, patience time.Duration) string {
	select {
	case event, open := <-watcher.ResultChan():
		if !open {
			return "closed"
		}
		if status, ok := errors.AsType[*apierrors.StatusError](apierrors.FromObject(event.Object)); ok && event.Type == watch.Error {
			return fmt.Sprint("ERROR ", status.Status().Code)
		}
		return string(event.Type) + " " + stack.Name(event.Object.(*unstructured.Unstructured))
	case <-time.After(patience):
		return "nothing"
	}
}

func accessWantEvent(t *testing.T, watcher watch.Interface, want string) {
	t.Helper()
	if got := accessNext(watcher, stack.Timeout); got != want {
		t.Fatalf("the watch gave %q, want %q", got, want)
	}
}
