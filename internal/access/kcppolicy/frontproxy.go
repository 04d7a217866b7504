package kcppolicy

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access/authn"
	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/internal/kcpclient"
)

// A provider's mirror reaches no shard. It asks in the workspaces of its exports,
// through the front-proxy, with the provider's own credentials.

// exportClusters returns those of some exports, each once.
func exportClusters(exports []kcp.MirroredExport) (clusters []string) {
	for _, e := range exports {
		if !slices.Contains(clusters, e.Cluster) {
			clusters = append(clusters, e.Cluster)
		}
	}
	return clusters
}

// providersTokenReviewer asks in the exports' workspaces until one knows the token. That
// of a service account in one of them is asked only there.
func (p *Policy) providersTokenReviewer(exports []kcp.MirroredExport, home string) authn.TokenReviewer {
	clusters := exportClusters(exports)
	if home != kcp.RootCluster && slices.Contains(clusters, home) {
		clusters = []string{home}
	}
	return func(ctx context.Context, review *authenticationv1.TokenReview) (answer *authenticationv1.TokenReview, failure error) {
		for _, cluster := range clusters {
			var err error
			if answer, err = postTokenReview(ctx, p.shards.FrontProxy.Client, cluster, review); err == nil && answer.Status.Authenticated {
				return answer, nil
			}
			failure = cmp.Or(failure, err)
		}
		return answer, failure
	}
}

// CheckProviderRights logs each workspace of a provider's mirror in which kcp refuses the reviews.
func (p *Policy) CheckProviderRights(ctx context.Context, exports []kcp.MirroredExport) {
	client := p.shards.FrontProxy.Client
	for _, cluster := range exportClusters(exports) {
		_, tokenErr := postTokenReview(ctx, client, cluster, &authenticationv1.TokenReview{
			TypeMeta: metav1.TypeMeta{APIVersion: "authentication.k8s.io/v1", Kind: "TokenReview"},
			Spec:     authenticationv1.TokenReviewSpec{Token: "none"},
		})
		_, accessErr := kcpclient.PostJSON(ctx, client, "/clusters/"+cluster+"/apis/authorization.k8s.io/v1/subjectaccessreviews", &authorizationv1.SubjectAccessReview{
			TypeMeta: metav1.TypeMeta{APIVersion: "authorization.k8s.io/v1", Kind: "SubjectAccessReview"},
			Spec:     authorizationv1.SubjectAccessReviewSpec{User: "none", NonResourceAttributes: &authorizationv1.NonResourceAttributes{Verb: "get", Path: "/api"}},
		})
		for _, err := range []error{tokenErr, accessErr} {
			if code := kcpclient.Status(err).Code; code == http.StatusForbidden || code == http.StatusUnauthorized {
				klog.FromContext(ctx).Error(err, "kcp's users cannot be served: in the export's workspace, --kcp-kubeconfig needs the verb create on "+
					"tokenreviews.authentication.k8s.io and on subjectaccessreviews.authorization.k8s.io", "cluster", cluster)
				break
			}
		}
	}
}
