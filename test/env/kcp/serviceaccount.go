package kcp

import (
	"context"
	"encoding/base64"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/test/env/proc"
)

const serviceAccountManifest = `
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: %[1]q, name: %[2]q}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  namespace: %[1]q
  name: %[2]s-token
  annotations: {kubernetes.io/service-account.name: %[2]q}
`

var secrets = schema.GroupVersionResource{Version: "v1", Resource: "secrets"}

// CreateServiceAccount creates a service account and returns a token that both
// shards and the front-proxy accept. The token is a Secret's, and is checked by
// its signature alone; one from a TokenRequest is looked up, which only the
// account's own shard can do.
func (w *Workspace) CreateServiceAccount(ctx context.Context, namespace, name string) (string, error) {
	if err := w.Apply(ctx, fmt.Sprintf(serviceAccountManifest, namespace, name)); err != nil {
		return "", err
	}
	var token []byte
	err := proc.Eventually(ctx, settleTimeout, func(ctx context.Context) error {
		secret, err := w.Client.Resource(secrets).Namespace(namespace).Get(ctx, name+"-token", metav1.GetOptions{})
		if err != nil {
			return err
		}
		if token, err = base64.StdEncoding.DecodeString(text(secret, "data", "token")); err == nil && len(token) == 0 {
			return fmt.Errorf("service account %s/%s in %s has no token", namespace, name, w.Path)
		}
		return err
	})
	return string(token), err
}
