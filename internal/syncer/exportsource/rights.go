package exportsource

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
	"github.com/kcpedia/kcpedia/internal/kubeconfig"
	"github.com/kcpedia/kcpedia/internal/syncer/source"
)

var readVerbs = []string{"get", "list", "watch"}

// checkRights returns one error that has the roles for every workspace in which a right is missing.
func checkRights(ctx context.Context, proxy *kcpclient.Client, refs []Ref) error {
	var workspaces []string
	names := map[string][]string{}
	for _, ref := range refs {
		if names[ref.Workspace] == nil {
			workspaces = append(workspaces, ref.Workspace)
		}
		names[ref.Workspace] = append(names[ref.Workspace], ref.Name)
	}
	var refusals []error
	for _, workspace := range workspaces {
		missing, err := missingRights(ctx, proxy, workspace, names[workspace])
		if err != nil {
			return explainFailure(ctx, proxy, workspace, err)
		}
		if len(missing) > 0 {
			refusals = append(refusals, fmt.Errorf("these credentials lack rights in the workspace %s: %s. Have its admin apply this there:\n\n%s",
				workspace, strings.Join(missing, "; "), roleFor(userName(ctx, proxy, workspace), names[workspace])))
		}
	}
	if len(refusals) > 0 && kubeconfig.IsKcpedia(ctx, proxy) {
		return explainFailure(ctx, proxy, "", nil)
	}
	return source.Unusable(errors.Join(refusals...))
}

// missingRights asks kcp about every request that the syncer will make.
func missingRights(ctx context.Context, proxy *kcpclient.Client, workspace string, exports []string) (missing []string, err error) {
	const noAccess = "they may not enter it, or it does not exist"
	var needs []authorizationv1.ResourceAttributes
	served, err := discover(ctx, proxy, workspace, workspaceResources)
	if kcpclient.Status(err).Code == http.StatusForbidden {
		return []string{noAccess}, nil
	} else if err != nil {
		return nil, err
	} else if served[kcp.APIExports] == nil {
		return nil, errNotKCP
	}
	for _, resource := range workspaceResources {
		if served[resource] != nil {
			needs = append(needs, authorizationv1.ResourceAttributes{Group: resource.Group, Resource: resource.Resource})
		}
	}
	for _, name := range exports {
		needs = append(needs, authorizationv1.ResourceAttributes{Group: kcp.APIExports.Group, Resource: kcp.APIExports.Resource, Subresource: "content", Name: name})
	}

	path := kcpclient.Collection{Cluster: workspace, Resource: authorizationv1.SchemeGroupVersion.WithResource("selfsubjectaccessreviews")}.Path()
	for _, need := range needs {
		var refused []string
		for _, need.Verb = range readVerbs {
			review, err := kcpclient.PostJSON(ctx, proxy, path, &authorizationv1.SelfSubjectAccessReview{
				TypeMeta: metav1.TypeMeta{APIVersion: authorizationv1.SchemeGroupVersion.String(), Kind: "SelfSubjectAccessReview"},
				Spec:     authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &need},
			})
			if kcpclient.Status(err).Code == http.StatusForbidden {
				return []string{noAccess}, nil
			} else if err != nil {
				return nil, err
			} else if !review.Status.Allowed {
				refused = append(refused, need.Verb)
			}
		}
		what := need.Resource
		if need.Name != "" {
			what = fmt.Sprintf("%s/%s of %s", need.Resource, need.Subresource, need.Name)
		}
		if len(refused) > 0 {
			missing = append(missing, strings.Join(refused, ", ")+" on "+what)
		}
	}
	return missing, nil
}

var errNotKCP = errors.New("it serves no APIExports")

// explainFailure tells a server that is down from a configuration that cannot work.
func explainFailure(ctx context.Context, proxy *kcpclient.Client, workspace string, err error) error {
	host, code := proxy.URL(), kcpclient.Status(err).Code
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return source.Unusable(fmt.Errorf("the certificate of %s is not trusted (%w): check the kubeconfig's certificate-authority and server", host, untrusted.Err))
	}
	answered := err == nil || errors.Is(err, errNotKCP) || slices.Contains([]int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed}, code)
	switch {
	case !answered:
		return fmt.Errorf("reach the workspace %s at %s: %w", workspace, host, err)
	case err == nil || kubeconfig.IsKcpedia(ctx, proxy):
		return source.Unusable(fmt.Errorf("%s is a kcpedia, not kcp: give the kubeconfig with which you reach your workspace", host))
	case code == http.StatusUnauthorized:
		return source.Unusable(fmt.Errorf("%s does not accept these credentials: give the kubeconfig with which you reach your workspace", host))
	}
	return source.Unusable(fmt.Errorf("%s is not a kcp with the workspace %s (%w): check --api-export, and point the kubeconfig at kcp's front-proxy", host, workspace, err))
}

// userName returns a placeholder if kcp will not say.
func userName(ctx context.Context, proxy *kcpclient.Client, workspace string) (name string) {
	version := authenticationv1.SchemeGroupVersion
	// Someone who may not enter the workspace may still enter root.
	for _, cluster := range []string{workspace, kcp.RootCluster} {
		path := kcpclient.Collection{Cluster: cluster, Resource: version.WithResource("selfsubjectreviews")}.Path()
		review, err := kcpclient.PostJSON(ctx, proxy, path, &authenticationv1.SelfSubjectReview{TypeMeta: metav1.TypeMeta{APIVersion: version.String(), Kind: "SelfSubjectReview"}})
		if err == nil {
			return review.Status.UserInfo.Username
		}
		// A refusal names the user too.
		_, rest, _ := strings.Cut(kcpclient.Status(err).Message, `User "`)
		if quoted, _, found := strings.Cut(rest, `"`); found {
			name = quoted
		}
	}
	return cmp.Or(name, "<the kubeconfig's user>")
}

// roleFor returns a manifest with all that a syncer and an apiserver need in a workspace.
func roleFor(user string, exports []string) string {
	quoted := make([]string, len(exports))
	for i, name := range exports {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: kcpedia}
rules:
- {nonResourceURLs: ["/"], verbs: [access]}
- {apiGroups: [apis.kcp.io], resources: [apiexports/content], resourceNames: [%s], verbs: [get, list, watch]}
- {apiGroups: [apis.kcp.io], resources: [apiexports, apiresourceschemas, apiexportendpointslices], verbs: [get, list, watch]}
- {apiGroups: [filteredvw.kcp.io], resources: [filteredapiexportendpointslices], verbs: [get, list, watch]}
# Only to let kcp's users read the mirror:
- {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
- {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: kcpedia}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kcpedia}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: User, name: %q}`, strings.Join(quoted, ", "), user)
}

// workspaceResources are mirrored from the workspace of an export, as far as it serves them.
var workspaceResources = []schema.GroupResource{kcp.APIExports, kcp.APIResourceSchemas, kcp.APIExportEndpointSlices, kcp.FilteredSlices}
