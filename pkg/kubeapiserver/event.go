package kubeapiserver

import (
	"bytes"
	"io"
	"strconv"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/kcpedia/kcpedia/internal/aside"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// sharedEvent is a watch's current event as a runtime.CacheableObject, so that
// Kubernetes's handler encodes it once for all who ask for the same format.
type sharedEvent struct {
	stream *watchStream
	event  *Event

	// presentation names all that an event's bytes depend on beside Kubernetes's
	// identifier of the format. key is the two together, for the last identifier.
	// Watchers share its memory, which makes it quick to compare.
	presentation string
	key          unique.Handle[string]
	identifier   runtime.Identifier
	hasHeadings  bool
	// handlerEncode is the handler's encoder for this event, which encodeStored calls.
	// That is made once, since a closure for each event would be most of a watch's garbage.
	handlerEncode func(runtime.Object, io.Writer) error
	encodeStored  func(*storage.Object) ([]byte, error)
}

func (s *sharedEvent) CacheEncode(id runtime.Identifier, encode func(runtime.Object, io.Writer) error, out io.Writer) error {
	defer s.stream.eventEncoded()
	data, err := s.encode(id, encode)
	if err == nil && s.stream.format.shape == shapeTable && !s.hasHeadings {
		// The handler leaves out the headings once it has encoded an object, but
		// another watcher may have encoded this one.
		s.hasHeadings, err = true, encode(&jsonObject{bookmark: true}, io.Discard)
	}
	if err != nil {
		// Given this error, the handler would end the stream as if it were whole.
		s.stream.fail(err)
		return nil
	}
	_, err = out.Write(data)
	return err
}

func (s *sharedEvent) encode(id runtime.Identifier, encode func(runtime.Object, io.Writer) error) ([]byte, error) {
	s.handlerEncode = encode
	if s.event.Type == watch.Bookmark {
		var data []byte
		var err error
		aside.Run(func() { data, err = s.toBytes(s.decode()) })
		return data, err
	}
	if id != s.identifier {
		s.identifier, s.key = id, unique.Make(s.presentation+string(id))
		s.encodeStored = func(stored *storage.Object) ([]byte, error) { return s.toBytes(s.stream.decodeStored(stored)) }
	}
	return s.event.Object.Encoded(s.key.Value(), s.encodeStored)
}

func (s *sharedEvent) toBytes(object runtime.Object, err error) ([]byte, error) {
	var buffer bytes.Buffer
	if err == nil {
		err = s.handlerEncode(object, &buffer)
	}
	return buffer.Bytes(), err
}

func (s *sharedEvent) decode() (runtime.Object, error) {
	e := s.stream.encoder
	if s.event.Type == watch.Bookmark {
		return e.decode(s.bookmark())
	}
	text, err := s.event.Object.Encoded(s.presentation, func(stored *storage.Object) ([]byte, error) { return e.appendObject(nil, stored), nil })
	if err != nil {
		return nil, err
	}
	return e.decode(&jsonObject{text: bytes.Clone(text)})
}

// bookmark returns an object that has only a revision.
func (s *sharedEvent) bookmark() *jsonObject {
	apiVersion, kind := s.stream.storage.scope.Kind.ToAPIVersionAndKind()
	text := strconv.AppendInt(append(appendTypeStart(nil, apiVersion, kind), `,"metadata":{"resourceVersion":"`...), s.event.Revision, 10)
	if s.event.InitialEventsEnd {
		return &jsonObject{bookmark: true, text: append(text, `","annotations":{"`+metav1.InitialEventsAnnotationKey+`":"true"}}}`...)}
	}
	return &jsonObject{bookmark: true, text: append(text, `"}}`...)}
}

// GetObject implements runtime.CacheableObject.
func (s *sharedEvent) GetObject() runtime.Object {
	object, _ := s.decode() // The interface has no room for an error.
	return object
}

// GetObjectMeta shows the handler no annotations. With the one that ends the initial
// events, it would call a hook that exists only if it has parsed sendInitialEvents.
func (s *sharedEvent) GetObjectMeta() metav1.Object { return &noMetadata }

// noMetadata is only ever read.
var noMetadata metav1.ObjectMeta

func (s *sharedEvent) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (s *sharedEvent) DeepCopyObject() runtime.Object   { return s }
