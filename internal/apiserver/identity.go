package apiserver

import (
	"net/http"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilversion "k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/endpoints/request"
	baseversion "k8s.io/component-base/version"

	"github.com/kcpedia/kcpedia/internal/version"
)

func isSelfReview(info *request.RequestInfo) bool {
	return info.APIGroup == authenticationv1.GroupName && info.Resource == "selfsubjectreviews" &&
		info.Name == "" && info.Namespace == "" && (info.APIVersion == "v1" || info.APIVersion == "v1beta1")
}

// serveSelfReview answers kubectl auth whoami.
func serveSelfReview(w http.ResponseWriter, caller user.Info, apiVersion string) {
	identity := authenticationv1.UserInfo{
		Username: caller.GetName(),
		UID:      caller.GetUID(),
		Groups:   caller.GetGroups(),
		Extra:    map[string]authenticationv1.ExtraValue{},
	}
	for key, values := range caller.GetExtra() {
		identity.Extra[key] = values
	}
	writeJSON(w, http.StatusCreated, authenticationv1.SelfSubjectReview{
		TypeMeta:   metav1.TypeMeta{APIVersion: authenticationv1.GroupName + "/" + apiVersion, Kind: "SelfSubjectReview"},
		ObjectMeta: metav1.ObjectMeta{CreationTimestamp: metav1.Now()},
		Status:     authenticationv1.SelfSubjectReviewStatus{UserInfo: identity},
	})
}

// serverVersion leads with the version of Kubernetes's libraries, which is what
// clients compare with their own, and has kcpedia's as build metadata.
var serverVersion = sync.OnceValue(func() apiversion.Info {
	kubernetes := utilversion.MustParse(baseversion.DefaultKubeBinaryVersion)
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, module := range build.Deps {
			if parsed, err := utilversion.ParseSemantic(module.Version); err == nil && module.Path == "k8s.io/kubernetes" {
				kubernetes = parsed
			}
		}
	}
	own := version.Get()
	return apiversion.Info{
		Major: strconv.FormatUint(uint64(kubernetes.Major()), 10),
		Minor: strconv.FormatUint(uint64(kubernetes.Minor()), 10),
		GitVersion: "v" + kubernetes.WithPatch(kubernetes.Patch()).String() +
			"+kcpedia-" + strings.ReplaceAll(own.Version, "+", "-"),
		GitCommit: own.Commit,
		BuildDate: own.Date,
		GoVersion: own.GoVersion,
		Compiler:  runtime.Compiler,
		Platform:  own.Platform,
	}
})
