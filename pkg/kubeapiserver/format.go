package kubeapiserver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/endpoints/handlers"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"
)

const (
	mediaJSON     = runtime.ContentTypeJSON
	mediaYAML     = runtime.ContentTypeYAML
	mediaProtobuf = runtime.ContentTypeProtobuf
)

// shape is what an object is turned into.
type shape int

const (
	shapeObject shape = iota
	shapeMetadata
	shapeTable
)

// format is what the caller asked for.
type format struct {
	media string
	shape shape
	// metaVersion is the apiVersion of a Table or PartialObjectMetadata.
	metaVersion string
	// include is what a table's rows carry.
	include metav1.IncludeObjectPolicy
	pretty  bool
	// raw says that a list's table has timestamps for ages, and names its columns' fields.
	raw bool
}

// negotiate finds the format that Kubernetes's handlers will choose too.
func negotiate(r *http.Request, request Request, scope *handlers.RequestScope) (format, error) {
	chosen, _, err := negotiation.NegotiateOutputMediaType(r, scope.Serializer, restrictions{scope, request.Verb})
	if err != nil {
		return format{}, err
	}
	if request.Verb == VerbWatch {
		// The handler would open the watch before it found that YAML has no stream.
		if _, err := negotiation.NegotiateOutputMediaTypeStream(r, scope.Serializer, scope); err != nil {
			return format{}, err
		}
	}
	// Kubernetes also indents for curl and browsers. That would make their lists
	// several times slower, so here they have to ask.
	pretty, _ := strconv.ParseBool(request.Query.Get("pretty"))
	f := format{media: chosen.Accepted.MediaType, pretty: (pretty || chosen.Pretty) && request.Verb != VerbWatch}
	if chosen.Convert == nil {
		return f, nil
	}
	f.shape, f.metaVersion = shapeMetadata, chosen.Convert.GroupVersion().String()
	if chosen.Convert.Kind == "PartialObjectMetadataList" && request.Verb != VerbList {
		return format{}, negotiation.NewNotAcceptableError([]string{"PartialObjectMetadata"})
	} else if chosen.Convert.Kind != "Table" {
		return f, nil
	}
	f.shape, f.include = shapeTable, cmp.Or(metav1.IncludeObjectPolicy(request.Query.Get("includeObject")), metav1.IncludeMetadata)
	f.raw = request.Verb == VerbList && slices.Contains(chosen.Unrecognized, "cells") && strings.Contains(r.Header.Get("Accept"), "cells=raw")
	if f.include != metav1.IncludeNone && f.include != metav1.IncludeMetadata && f.include != metav1.IncludeObject {
		return format{}, apierrors.NewBadRequest(fmt.Sprintf("includeObject is %.100q: it must be None, Metadata or Object", f.include))
	}
	return f, nil
}

// restrictions adds one to a scope's, for lists: their metadata alone is a list too.
type restrictions struct {
	*handlers.RequestScope
	verb string
}

func (r restrictions) AllowsMediaTypeTransform(mediaType, subtype string, target *schema.GroupVersionKind) bool {
	if r.verb == VerbList && target != nil && target.Kind == "PartialObjectMetadata" {
		return false
	}
	return r.RequestScope.AllowsMediaTypeTransform(mediaType, subtype, target)
}

func appendIndented(dst, document []byte, prefix string) ([]byte, error) {
	buffer := bytes.NewBuffer(dst)
	err := json.Indent(buffer, document, prefix, "  ")
	return buffer.Bytes(), err
}

// appendYAML decodes with a JSON parser, because a YAML parser refuses some
// characters that JSON allows.
func appendYAML(dst, document []byte) ([]byte, error) {
	var value any
	if err := utiljson.Unmarshal(document, &value); err != nil {
		return dst, err
	}
	text, err := yaml.Marshal(value)
	return append(dst, text...), err
}
