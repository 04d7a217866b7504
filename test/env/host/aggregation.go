package host

import (
	"context"
	"encoding/base64"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/proc"
)

const (
	delegateUser = "kcpedia-apiserver"
	// The aggregator expects this name in the certificate, whatever it dials.
	serviceHostname = "kcpedia.kcpedia.svc"
)

// APIServices is the aggregator's resource.
var APIServices = schema.GroupVersionResource{Group: "apiregistration.k8s.io", Version: "v1", Resource: "apiservices"}

// kcpediaAPIs has each group's preferred version last.
var kcpediaAPIs = []schema.GroupVersion{
	{Group: "kcpedia.io", Version: "v1alpha1"},
	{Group: "apis.kcp.io", Version: "v1alpha1"},
	{Group: "apis.kcp.io", Version: "v1alpha2"},
	{Group: "filteredvw.kcp.io", Version: "v1alpha1"},
}

const delegateManifest = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {kind: ClusterRole, name: "system:auth-delegator"}
subjects: [{kind: User, name: %[1]s}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: kube-system, name: %[1]s}
roleRef: {kind: Role, name: extension-apiserver-authentication-reader}
subjects: [{kind: User, name: %[1]s}]
`

const serviceManifest = `
apiVersion: v1
kind: Namespace
metadata: {name: kcpedia}
---
apiVersion: v1
kind: Service
metadata: {namespace: kcpedia, name: kcpedia}
spec: {type: ExternalName, externalName: localhost}
`

const apiServiceManifest = `---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: %[2]s.%[1]s}
spec:
  group: %[1]s
  version: %[2]s
  groupPriorityMinimum: 1000
  versionPriority: %[3]d
  service: {namespace: kcpedia, name: kcpedia, port: %[4]d}
  caBundle: %[5]s
`

func (h *Host) authorizeDelegate(ctx context.Context) error {
	if err := h.Apply(ctx, fmt.Sprintf(delegateManifest, delegateUser)); err != nil {
		return err
	}
	const clientCAs = "/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication"
	return proc.Eventually(ctx, readyTimeout, env.Answers(h.User(delegateUser), clientCAs))
}

// RegisterAPIServices points kcpedia's four APIServices at a server that is
// listening on a loopback port with ServingFlags, and waits until they are Available.
func (h *Host) RegisterAPIServices(ctx context.Context, port int) error {
	manifest := serviceManifest
	caBundle := base64.StdEncoding.EncodeToString(h.ServingCA.CertPEM)
	for i, api := range kcpediaAPIs {
		manifest += fmt.Sprintf(apiServiceManifest, api.Group, api.Version, 10+i, port, caBundle)
	}
	if err := h.Apply(ctx, manifest); err != nil {
		return err
	}
	return proc.Eventually(ctx, readyTimeout, h.CheckAPIServices)
}

// CheckAPIServices returns nil if each of kcpedia's APIServices is Available and
// the host forwards its discovery.
func (h *Host) CheckAPIServices(ctx context.Context) error {
	client, err := dynamic.NewForConfig(h.Admin())
	if err != nil {
		return err
	}
	for _, api := range kcpediaAPIs {
		service, err := client.Resource(APIServices).Get(ctx, api.Version+"."+api.Group, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if err := env.CheckCondition(service, "Available", metav1.ConditionTrue); err != nil {
			return err
		}
		if _, err := env.Discover(ctx, h.Admin(), api); err != nil {
			return err
		}
	}
	return nil
}
