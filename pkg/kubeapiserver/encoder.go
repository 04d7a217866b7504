package kubeapiserver

import (
	"fmt"
	"strconv"
	"sync"
	"unsafe"

	"github.com/tidwall/gjson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver/internal/table"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// buffers is the memory that one goroutine encodes in.
type buffers struct {
	// out is the reply so far, item one item on its way there, and object the
	// served JSON that the item is made from.
	out, item, object []byte
	row               table.Row
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func getBuffers() *buffers { return bufferPool.Get().(*buffers) }

func (b *buffers) release() {
	if cap(b.out)+cap(b.item)+cap(b.object) <= 4*chunkSize {
		b.out = b.out[:0]
		bufferPool.Put(b)
	}
}

// encoder encodes the objects of one request. It holds no memory of its own, so
// an idle watcher costs little.
type encoder struct {
	format
	Presentation
	scope *requestScope
	table *table.Convertor
}

// key is equal for two encoders only if appendSingle gives the same bytes.
func (e *encoder) key() string {
	key := fmt.Sprint(e.media, " ", e.shape, " ", e.metaVersion, " ", e.QualifyNames, " ", e.scope.verbatim)
	if e.shape == shapeTable {
		key += fmt.Sprint(" ", e.include, " ", e.WorkspaceColumn, " ", e.table.ID())
	}
	return key
}

func (e *encoder) appendObject(dst []byte, object *storage.Object) []byte {
	if e.scope.verbatim {
		return append(dst, object.Body...)
	}
	return object.AppendJSON(dst, e.QualifyNames)
}

// appendSingle appends an object that is not part of a list, as protobuf or as
// compact JSON. For a table it appends what follows appendTableStart.
func (e *encoder) appendSingle(dst []byte, object *storage.Object, b *buffers) (_ []byte, err error) {
	switch {
	case e.media == mediaProtobuf:
		message, err := e.message(object, b)
		if err != nil {
			return dst, err
		}
		apiVersion, kind := e.itemType()
		return appendEnveloped(dst, apiVersion, kind, message)
	case e.shape == shapeTable:
		dst, err = e.appendItem(appendRowsStart(dst, object.Revision), object, b)
		return append(dst, "]}"...), err
	}
	return e.appendItem(dst, object, b)
}

// appendItem appends an object, its metadata or its row, as compact JSON.
func (e *encoder) appendItem(dst []byte, object *storage.Object, b *buffers) ([]byte, error) {
	if e.shape == shapeObject {
		return e.appendObject(dst, object), nil
	}
	b.object = e.appendObject(b.object[:0], object)
	if e.shape == shapeMetadata {
		return e.appendPartial(dst, metadataOf(b.object)), nil
	}

	b.row.Reset(b.object, object.Path)
	dst, err := e.table.AppendCells(append(dst, `{"cells":`...), &b.row, e.WorkspaceColumn)
	if err != nil {
		return dst, objectError("print", object, err)
	}
	dst = append(dst, `,"object":`...)
	switch e.include {
	case metav1.IncludeObject:
		dst = append(dst, b.object...)
	case metav1.IncludeMetadata:
		dst = e.appendPartial(dst, b.row.Metadata())
	default:
		dst = append(dst, "null"...)
	}
	return append(dst, '}'), nil
}

func (e *encoder) appendPartial(dst []byte, metadata string) []byte {
	dst = append(append(dst, `{"kind":"PartialObjectMetadata","apiVersion":"`...), e.metaVersion...)
	return append(append(append(dst, `","metadata":`...), metadata...), '}')
}

// appendTableStart opens a Table. In a watch only the first has headings.
func (e *encoder) appendTableStart(dst []byte, headings bool) []byte {
	dst = append(appendTypeStart(dst, e.metaVersion, "Table"), `,"columnDefinitions":`...)
	if !headings {
		return append(dst, "null"...)
	}
	return append(dst, e.table.Headings(e.WorkspaceColumn)...)
}

// itemType is the type of what appendSingle appends, unless that is a table.
func (e *encoder) itemType() (apiVersion, kind string) {
	if e.shape == shapeMetadata {
		return e.metaVersion, "PartialObjectMetadata"
	}
	return e.scope.kind.ToAPIVersionAndKind()
}

// listType is the type of a list that is not a table.
func (e *encoder) listType() (apiVersion, kind string) {
	if e.shape == shapeMetadata {
		return e.metaVersion, "PartialObjectMetadataList"
	}
	return e.scope.kind.GroupVersion().String(), e.scope.listKind
}

// appendTypeStart opens a JSON object.
func appendTypeStart(dst []byte, apiVersion, kind string) []byte {
	dst = gjson.AppendJSONString(append(dst, `{"kind":`...), kind)
	return gjson.AppendJSONString(append(dst, `,"apiVersion":`...), apiVersion)
}

func appendRowsStart(dst []byte, revision int64) []byte {
	dst = strconv.AppendInt(append(dst, `,"metadata":{"resourceVersion":"`...), revision, 10)
	return append(dst, `"},"rows":[`...)
}

// metadataOf returns JSON that shares the object's memory.
func metadataOf(object []byte) string {
	if metadata := gjson.Get(unsafe.String(unsafe.SliceData(object), len(object)), "metadata"); metadata.IsObject() {
		return metadata.Raw
	}
	return "{}"
}

func objectError(operation string, object *storage.Object, err error) error {
	return fmt.Errorf("%s %s %s/%s in cluster %s: %w", operation, object.Resource.GroupResource(), object.Namespace, object.Name, object.Cluster, err)
}
