package apiserver

import (
	"context"
	"errors"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/access"
	"github.com/kcpedia/kcpedia/internal/directory"
	"github.com/kcpedia/kcpedia/internal/search"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var (
	statusVersion = schema.GroupVersion{Version: "v1"}
	// statusCodecs encodes a Status and nothing else.
	statusCodecs = func() serializer.CodecFactory {
		scheme := runtime.NewScheme()
		metav1.AddToGroupVersion(scheme, statusVersion)
		return serializer.NewCodecFactory(scheme)
	}()

	errOverloaded = apierrors.NewTooManyRequests("too many requests are in flight: try again", 1)
)

// toStatus is what every error passes through on its way to a caller. It returns
// one that it has no status for as it is. What the database said is for the
// log: it can name hosts, roles and tables.
func toStatus(err error) error {
	if err == nil {
		return nil
	}
	var status apierrors.APIStatus
	switch {
	case errors.As(err, &status):
		return err
	case errors.Is(err, directory.ErrInvalidScope):
		return apierrors.NewBadRequest(err.Error())
	case errors.Is(err, directory.ErrEmpty):
		return apierrors.NewServiceUnavailable("the database is empty: no syncer has mirrored kcp into it yet")
	case errors.Is(err, storage.ErrMisconfigured):
		return apierrors.NewServiceUnavailable("the database cannot be used: the apiserver's log says why")
	case errors.Is(err, storage.ErrUnavailable):
		return apierrors.NewServiceUnavailable("the database is unavailable, or no syncer has filled it yet: try again")
	case errors.Is(err, context.DeadlineExceeded):
		return apierrors.NewTimeoutError("the request did not finish in time", 0)
	}
	return search.Status(err)
}

func badRequest(format string, args ...any) error {
	return access.Status(http.StatusBadRequest, metav1.StatusReasonBadRequest, format, args...)
}

func readOnly(method string) error {
	return access.Status(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed,
		"%.20s is not allowed: kcpedia is a read-only mirror, so make changes in kcp", method)
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	var status *apierrors.StatusError
	if !errors.As(toStatus(err), &status) {
		if r.Context().Err() == nil {
			klog.FromContext(r.Context()).Error(err, "Failed to serve request", "path", r.URL.Path)
		}
		status = apierrors.NewInternalError(errors.New("the apiserver's log has the cause"))
	}
	// client-go never reads the Status of a failed discovery. It passes on the body of a
	// 403 if that is text, and kubectl prints the warnings of any response.
	switch path := requestOf(r).mount.path; {
	case path != "/api" && path != "/apis", apierrors.IsUnauthorized(status):
	case apierrors.IsForbidden(status) && isDiscoveryClient(r):
		http.Error(w, status.Error(), http.StatusForbidden)
		return
	default:
		warn(r.Context(), status.Error())
	}
	responsewriters.ErrorNegotiated(status, statusCodecs, statusVersion, w, r)
}

// isDiscoveryClient reports whether a request comes from client-go's discovery client.
func isDiscoveryClient(r *http.Request) bool {
	return strings.Contains(r.UserAgent(), " kubernetes/") && strings.Contains(r.Header.Get("Accept"), "as=APIGroupDiscoveryList")
}
