package apiserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/klog/v2"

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
	var status apierrors.APIStatus
	switch {
	case err == nil, errors.As(err, &status):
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

func failure(code int32, reason metav1.StatusReason, format string, args ...any) error {
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: code, Reason: reason, Message: fmt.Sprintf(format, args...),
	}}
}

func badRequest(format string, args ...any) error {
	return failure(http.StatusBadRequest, metav1.StatusReasonBadRequest, format, args...)
}

func readOnly(method string) error {
	return failure(http.StatusMethodNotAllowed, metav1.StatusReasonMethodNotAllowed,
		"%.20s is not allowed: kcpedia is a read-only mirror, so make changes in kcp", method)
}

func writeError(w http.ResponseWriter, r *http.Request, err error) {
	var status *apierrors.StatusError
	if !errors.As(toStatus(err), &status) {
		if r.Context().Err() == nil {
			klog.FromContext(r.Context()).Error(err, "A request failed", "path", r.URL.Path)
		}
		status = apierrors.NewInternalError(errors.New("the apiserver's log has the cause"))
	}
	// kubectl drops the message of a failed discovery, but prints its warnings.
	if path := parseMount(r.URL.Path).path; (path == "/api" || path == "/apis") && !apierrors.IsUnauthorized(status) {
		warn(r.Context(), []string{status.Error()})
	}
	responsewriters.ErrorNegotiated(status, statusCodecs, statusVersion, w, r)
}

func writeJSON[T any](w http.ResponseWriter, code int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // Only the connection can fail.
}
