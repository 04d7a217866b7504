package kubeapiserver

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

const (
	// chunkSize is how much of a list is held before any is sent. An error
	// within the first chunk is still a proper status.
	chunkSize = 256 << 10
	// gzipThreshold is the smallest reply that is compressed.
	gzipThreshold = 128 << 10
	// unknownLength stands for the length of a reply that is streamed.
	unknownLength = -1
)

var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // The level is valid.
	return w
}}

// compressing holds a token for each reply that is being compressed, which takes over
// a megabyte for as long as its client reads. Further replies go uncompressed.
var compressing = make(chan struct{}, 32)

// response is the reply to one request.
type response struct {
	client  client
	request *http.Request
	started bool
	gzip    *gzip.Writer
	// returnToken gives back the reply's token in compressing, if it has not yet.
	returnToken func()
}

func (r *response) takeToken() bool {
	select {
	case compressing <- struct{}{}:
	default:
		return false
	}
	r.returnToken = sync.OnceFunc(func() { <-compressing })
	// A reply that fails is never closed.
	context.AfterFunc(r.request.Context(), r.returnToken)
	return true
}

func (r *response) header() http.Header { return r.client.Header() }

// start sends the headers of a 200. Call close after the last Write.
func (r *response) start(contentType string, length int64) {
	header := r.header()
	header.Set("Content-Type", contentType)
	switch large := length == unknownLength || length >= gzipThreshold; {
	case large && worthCompressing(r.request) && r.takeToken():
		header.Set("Content-Encoding", "gzip")
		header.Add("Vary", "Accept-Encoding")
		r.gzip = gzipWriters.Get().(*gzip.Writer)
		r.gzip.Reset(&r.client)
	case length != unknownLength:
		header.Set("Content-Length", strconv.FormatInt(length, 10))
	}
	r.started = true
	r.client.WriteHeader(http.StatusOK)
}

func (r *response) Write(data []byte) (int, error) {
	if r.gzip != nil {
		return r.gzip.Write(data)
	}
	return r.client.Write(data)
}

func (r *response) close() error {
	if r.gzip == nil {
		return nil
	}
	err := r.gzip.Close()
	r.gzip.Reset(io.Discard)
	gzipWriters.Put(r.gzip)
	r.gzip = nil
	r.returnToken()
	return err
}

// finish sends the last of a reply, or all of one that has not started.
func (r *response) finish(contentType string, data []byte) error {
	if !r.started {
		r.start(contentType, int64(len(data)))
	}
	if _, err := r.Write(data); err != nil {
		return err
	}
	return r.close()
}

// fail sends an error as a status or, if it is too late for that, breaks the reply.
func (r *response) fail(err error) {
	if !r.started {
		status := statusOf(r.request.Context(), err)
		r.header().Del("ETag")
		r.header().Set("Cache-Control", revalidate)
		if status.Code == http.StatusMethodNotAllowed {
			r.header().Set("Allow", http.MethodGet)
		}
		responsewriters.ErrorNegotiated(&apierrors.StatusError{ErrStatus: *status}, scheme.Codecs, schema.GroupVersion{Version: "v1"}, r.client.ResponseWriter, r.request)
		return
	}
	if r.client.err != nil && !errors.Is(r.client.err, errSlowClient) {
		// The client has gone.
		return
	}
	klog.FromContext(r.request.Context()).Info("Aborting a response that has started", "path", r.request.URL.Path, "err", err)
	panic(http.ErrAbortHandler)
}

// revalidate is the Cache-Control of what differs by caller and changes at any time.
const revalidate = "no-cache, private"

// notModified sets a document's ETag, and answers 304 if the caller has it.
func (r *response) notModified(hash, cacheControl string) bool {
	etag := `"` + hash + `"`
	r.header().Set("ETag", etag)
	r.header().Set("Cache-Control", cacheControl)
	r.header().Add("Vary", "Accept")
	for held := range strings.SplitSeq(r.request.Header.Get("If-None-Match"), ",") {
		if strings.TrimPrefix(strings.TrimSpace(held), "W/") == etag {
			r.client.WriteHeader(http.StatusNotModified)
			return true
		}
	}
	return false
}

// worthCompressing is false on loopback, where gzip takes longer than sending
// the bytes that it saves.
func worthCompressing(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return (err != nil || !peer.Addr().IsLoopback()) && AcceptsGzip(r)
}

// AcceptsGzip reports whether a request's Accept-Encoding allows gzip.
func AcceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, weighted := strings.Cut(strings.ReplaceAll(coding, " ", ""), ";q=")
		if strings.EqualFold(name, "gzip") {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}
