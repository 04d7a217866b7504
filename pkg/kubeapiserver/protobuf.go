package kubeapiserver

import (
	"context"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// protobufMagic comes before the runtime.Unknown that wraps every document.
const protobufMagic = "k8s\x00"

// The numbers of the fields that are written by hand.
const (
	fieldUnknownType, fieldUnknownRaw = 1, 2
	fieldListMeta, fieldListItems     = 1, 2
	fieldEventType, fieldEventObject  = 1, 2
	fieldExtensionRaw                 = 1
)

// message is a Kubernetes type with generated protobuf code.
type message interface {
	Size() int
	MarshalToSizedBuffer(data []byte) (int, error)
}

// message decodes an object, or only its metadata, into its Go type.
func (e *encoder) message(object *storage.Object, b *buffers) (message, error) {
	b.object = e.appendObject(b.object[:0], object)
	decoded, err := e.decode(b.object)
	if err != nil {
		return nil, objectError("encode", object, err)
	}
	return decoded, nil
}

func (e *encoder) decode(object []byte) (message, error) {
	if e.shape == shapeMetadata {
		partial := &metav1.PartialObjectMetadata{}
		return partial, json.Unmarshal([]byte(metadataOf(object)), &partial.ObjectMeta)
	}
	decoded, err := scheme.Decode(e.scope.kind, object)
	if err != nil {
		return nil, err
	}
	typed, ok := decoded.(message)
	if !ok {
		return nil, fmt.Errorf("%s has no protobuf form", e.scope.kind)
	}
	return typed, nil
}

// appendFieldStart appends all of a length-delimited field but its content.
func appendFieldStart(dst []byte, field protowire.Number, size int64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(dst, field, protowire.BytesType), uint64(size))
}

func appendField(dst []byte, field protowire.Number, m message) ([]byte, error) {
	size := m.Size()
	dst = slices.Grow(appendFieldStart(dst, field, int64(size)), size)
	_, err := m.MarshalToSizedBuffer(dst[len(dst) : len(dst)+size])
	return dst[:len(dst)+size], err
}

// appendEnvelopeStart appends what comes before a document's raw field.
func appendEnvelopeStart(dst []byte, apiVersion, kind string) ([]byte, error) {
	return appendField(append(dst, protobufMagic...), fieldUnknownType, &runtime.TypeMeta{APIVersion: apiVersion, Kind: kind})
}

func appendEnveloped(dst []byte, apiVersion, kind string, m message) ([]byte, error) {
	dst, err := appendEnvelopeStart(dst, apiVersion, kind)
	if err != nil {
		return dst, err
	}
	return appendField(dst, fieldUnknownRaw, m)
}

// serveProtobufList encodes every item before it sends any, because the envelope
// starts with the list's length.
func serveProtobufList(ctx context.Context, out *response, reader Reader, e *encoder, b *buffers) error {
	var earlier spool
	defer earlier.close()
	meta, err := reader.List(ctx, func(object *storage.Object) error {
		item, err := e.message(object, b)
		if err != nil {
			return err
		}
		if b.out, err = appendField(b.out, fieldListItems, item); err != nil || len(b.out) < spoolThreshold {
			return err
		}
		err = earlier.write(b.out)
		b.out = b.out[:0]
		return err
	})
	if err != nil {
		return err
	}

	metadata, err := appendField(nil, fieldListMeta, &meta)
	if err != nil {
		return err
	}
	apiVersion, kind := e.listType()
	head, err := appendEnvelopeStart(nil, apiVersion, kind)
	if err != nil {
		return err
	}
	items := earlier.size + int64(len(b.out))
	head = append(appendFieldStart(head, fieldUnknownRaw, int64(len(metadata))+items), metadata...)

	out.start(mediaProtobuf, int64(len(head))+items)
	if _, err := out.Write(head); err != nil {
		return err
	}
	if earlier.size > 0 {
		if _, err := io.CopyN(out, earlier.reader(), earlier.size); err != nil {
			return err
		}
	}
	return out.finish(mediaProtobuf, b.out)
}
