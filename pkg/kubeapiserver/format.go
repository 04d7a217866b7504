package kubeapiserver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"

	"go.yaml.in/yaml/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apiserver/pkg/endpoints/handlers/negotiation"

	"github.com/kcpedia/kcpedia/pkg/scheme"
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
}

func negotiate(r *http.Request, request Request, typed bool) (format, error) {
	offer := offer{verb: request.Verb, typed: typed}
	chosen, ok := negotiation.NegotiateMediaTypeOptions(r.Header.Get("Accept"), scheme.Codecs.SupportedMediaTypes(), offer)
	if !ok {
		var offered []string
		for _, info := range scheme.Codecs.SupportedMediaTypes() {
			if offer.AllowsMediaTypeTransform(info.MediaTypeType, info.MediaTypeSubType, nil) {
				offered = append(offered, info.MediaType)
			}
		}
		return format{}, negotiation.NewNotAcceptableError(offered)
	}

	// Kubernetes also indents for curl and browsers. That would make their lists
	// several times slower, so here they have to ask.
	pretty, _ := strconv.ParseBool(request.Query.Get("pretty"))
	f := format{media: chosen.Accepted.MediaType, pretty: pretty || chosen.Pretty}
	if chosen.Convert == nil {
		return f, nil
	}
	f.shape, f.metaVersion = shapeMetadata, chosen.Convert.GroupVersion().String()
	if chosen.Convert.Kind != "Table" {
		return f, nil
	}
	f.shape, f.include = shapeTable, metav1.IncludeObjectPolicy(request.Query.Get("includeObject"))
	switch f.include {
	case "":
		f.include = metav1.IncludeMetadata
	case metav1.IncludeNone, metav1.IncludeMetadata, metav1.IncludeObject:
	default:
		return format{}, apierrors.NewBadRequest(fmt.Sprintf("includeObject is %q: it must be None, Metadata or Object", f.include))
	}
	return f, nil
}

// offer says which formats a request can be answered in.
type offer struct {
	verb  string
	typed bool
}

func (o offer) AllowsMediaTypeTransform(_, subtype string, target *schema.GroupVersionKind) bool {
	protobuf := "application/"+subtype == mediaProtobuf
	switch {
	case subtype == "yaml" && o.verb == verbWatch:
		return false
	case target == nil:
		return !protobuf || o.typed
	case target.Group != metav1.GroupName || (target.Version != "v1" && target.Version != "v1beta1"):
		return false
	case target.Kind == "Table":
		return !protobuf
	case o.verb == verbList:
		return target.Kind == "PartialObjectMetadataList"
	default:
		return target.Kind == "PartialObjectMetadata"
	}
}

func (offer) AllowsServerVersion(string) bool       { return false }
func (offer) AllowsStreamSchema(stream string) bool { return stream == "watch" }

// fromCompact finishes a document that is compact JSON, or already protobuf.
func (f format) fromCompact(document []byte) ([]byte, error) {
	switch {
	case f.media == mediaProtobuf:
		return document, nil
	case f.media == mediaYAML:
		return appendYAML(nil, document)
	case f.pretty:
		indented, err := appendIndented(nil, document, "")
		return append(indented, '\n'), err
	}
	return append(document, '\n'), nil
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
