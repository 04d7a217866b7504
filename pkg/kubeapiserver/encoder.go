package kubeapiserver

import (
	"fmt"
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
	// JSON that the item is made from. kept is what a projection leaves of that.
	out, item, object, kept []byte
	row                     table.Row
}

var bufferPool = sync.Pool{New: func() any { return new(buffers) }}

func getBuffers() *buffers { return bufferPool.Get().(*buffers) }

func (b *buffers) release() {
	if cap(b.out)+cap(b.item)+cap(b.object)+cap(b.kept) <= 4*chunkSize {
		b.out = b.out[:0]
		bufferPool.Put(b)
	}
}

// encoder encodes the objects of one request. It holds no memory of its own, so
// an idle watcher costs little.
type encoder struct {
	*exchange
	Presentation
	storage *Storage
}

// appendObject appends an object as it is served.
func (e *encoder) appendObject(dst []byte, object *storage.Object) []byte {
	if e.Projection == nil {
		return e.appendWhole(dst, object)
	}
	b := getBuffers()
	defer b.release()
	b.object = e.appendWhole(b.object[:0], object)
	return e.Projection.Append(dst, b.object)
}

// appendWhole appends an object with no field left out.
func (e *encoder) appendWhole(dst []byte, object *storage.Object) []byte {
	if e.storage.resource.Verbatim {
		return append(dst, object.Body...)
	}
	return object.AppendJSON(dst, e.QualifyNames)
}

// appendItem appends an object, its metadata or its row, as compact JSON.
func (e *encoder) appendItem(dst []byte, object *storage.Object, b *buffers) ([]byte, error) {
	if e.format.shape == shapeObject {
		return e.appendObject(dst, object), nil
	}
	if e.format.shape == shapeMetadata {
		b.object = e.appendObject(b.object[:0], object)
		return e.appendPartial(dst, metadataOf(b.object)), nil
	}

	convertor := e.storage.details.Load().table
	if e.Projection != nil || e.storage.resource.Verbatim || !convertor.KnowsAges() {
		return e.appendRow(dst, object, convertor, b)
	}
	cache, key, start := &e.storage.manager.rows, e.rowKey(object, convertor), len(dst)
	if row, held := cache.get(key, object.Body); held {
		return row.Append(dst), nil
	}
	dst, err := e.appendRow(dst, object, convertor, b)
	if err == nil {
		cache.offer(key, object.Body, &b.row, dst, start)
	}
	return dst, err
}

func (e *encoder) appendRow(dst []byte, object *storage.Object, convertor *table.Convertor, b *buffers) ([]byte, error) {
	b.object = e.appendWhole(b.object[:0], object)
	b.row.Reset(b.object, object.Path)
	b.row.Raw = e.format.raw
	dst, err := convertor.AppendCells(append(dst, `{"cells":`...), &b.row, e.WorkspaceColumn)
	if err != nil {
		return dst, objectError("print", object, err)
	}
	dst = append(dst, `,"object":`...)
	switch whole := e.Projection == nil; {
	case e.format.include == metav1.IncludeNone:
		dst = append(dst, "null"...)
	case e.format.include == metav1.IncludeObject && whole:
		dst = append(dst, b.object...)
	case e.format.include == metav1.IncludeObject:
		dst = e.Projection.Append(dst, b.object)
	case whole:
		dst = e.appendPartial(dst, b.row.Metadata())
	default:
		b.kept = e.Projection.Append(b.kept[:0], b.object)
		dst = e.appendPartial(dst, metadataOf(b.kept))
	}
	return append(dst, '}'), nil
}

func (e *encoder) appendPartial(dst []byte, metadata string) []byte {
	dst = append(append(dst, `{"kind":"PartialObjectMetadata","apiVersion":"`...), e.format.metaVersion...)
	return append(append(append(dst, `","metadata":`...), metadata...), '}')
}

func (e *encoder) listType() (apiVersion, kind string) {
	switch e.format.shape {
	case shapeTable:
		return e.format.metaVersion, "Table"
	case shapeMetadata:
		return e.format.metaVersion, "PartialObjectMetadataList"
	}
	return e.storage.listKind().ToAPIVersionAndKind()
}

// appendTypeStart opens a JSON object.
func appendTypeStart(dst []byte, apiVersion, kind string) []byte {
	dst = gjson.AppendJSONString(append(dst, `{"kind":`...), kind)
	return gjson.AppendJSONString(append(dst, `,"apiVersion":`...), apiVersion)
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
