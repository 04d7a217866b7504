package kubeapiserver

import (
	"bytes"
	"context"
	stdjson "encoding/json"
	"fmt"
	"io"
	"regexp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver/internal/table"
	"github.com/kcpedia/kcpedia/pkg/scheme"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// jsonObject carries an object through Kubernetes's handlers without decoding
// it, which would reorder its fields and round its numbers.
type jsonObject struct {
	// PartialObjectMetadata is filled in only for a table or for metadata alone.
	metav1.PartialObjectMetadata
	text []byte
	// whole is what a table's cells are made from, if text is only a part of it.
	whole []byte
	// workspace is the path for a table's first column.
	workspace string
	format    format
	bookmark  bool
}

// DeepCopyObject implements runtime.Object. Nothing changes a jsonObject.
func (o *jsonObject) DeepCopyObject() runtime.Object { return o }

// refusedByYAML matches what JSON allows in a string and a YAML parser does not.
var refusedByYAML = regexp.MustCompile("[\u007f-\u009f\ufffe\uffff]")

// MarshalJSON implements json.Marshaler. Kubernetes makes YAML by reading the result as YAML.
func (o *jsonObject) MarshalJSON() ([]byte, error) {
	if o.format.media != mediaYAML {
		return o.text, nil
	}
	return refusedByYAML.ReplaceAllFunc(o.text, func(character []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, []rune(string(character))[0])
	}), nil
}

// servedGrowth is room for what serving usually adds to a body: its revision and its path.
const servedGrowth = 128

func (e *encoder) decodeStored(stored *storage.Object) (runtime.Object, error) {
	undecoded := &jsonObject{text: e.appendObject(make([]byte, 0, len(stored.Body)+servedGrowth), stored), workspace: stored.Path}
	if e.Projection != nil && e.format.shape == shapeTable {
		undecoded.whole = e.appendWhole(nil, stored)
	}
	object, err := e.decode(undecoded)
	if err != nil {
		return nil, objectError("decode", stored, err)
	}
	return object, nil
}

// decode decodes as little of an object as the response's format needs.
func (e *encoder) decode(object *jsonObject) (runtime.Object, error) {
	switch object.format = e.format; {
	case e.format.shape != shapeObject:
		return object, json.Unmarshal([]byte(metadataOf(object.text)), &object.ObjectMeta)
	case e.format.media == mediaJSON, e.format.media == mediaYAML:
		return object, nil
	case e.storage.typed:
		return scheme.Decode(e.storage.scope.Kind, object.text)
	}
	return scheme.DecodeUnstructured(object.text)
}

// ConvertToTable implements rest.TableConvertor, for what the storage returns.
func (s *Storage) ConvertToTable(ctx context.Context, object, options runtime.Object) (_ *metav1.Table, err error) {
	defer func() { err = statusError(ctx, err) }()
	e, err := s.newEncoder(ctx)
	if err != nil {
		return nil, err
	}
	details, err := s.loadDetails(ctx, e.definitions)
	if err != nil {
		return nil, err
	}
	result := &metav1.Table{Rows: []metav1.TableRow{}}
	if asked, _ := options.(*metav1.TableOptions); asked == nil || !asked.NoHeaders {
		result.ColumnDefinitions = details.table.Columns(e.WorkspaceColumn)
	}
	addRow := func(item runtime.Object) error {
		cells, err := cellsOf(item, details.table, e.WorkspaceColumn)
		if cells != nil {
			result.Rows = append(result.Rows, metav1.TableRow{Cells: cells, Object: runtime.RawExtension{Object: item}})
		}
		return err
	}
	// An unstructured object with a field called items would pass for a list.
	if _, single := object.(*unstructured.Unstructured); single || !meta.IsListType(object) {
		result.ResourceVersion = object.(metav1.Object).GetResourceVersion()
		return result, addRow(object)
	}
	list := object.(metav1.ListInterface)
	result.ResourceVersion, result.Continue, result.RemainingItemCount = list.GetResourceVersion(), list.GetContinue(), list.GetRemainingItemCount()
	return result, meta.EachListItem(object, addRow)
}

// cellsOf returns nil for an object that has no row.
func cellsOf(item runtime.Object, convertor *table.Convertor, workspaceColumn bool) (cells []any, err error) {
	annotations := item.(metav1.Object).GetAnnotations()
	object, undecoded := item.(*jsonObject)
	switch {
	case !undecoded:
		object = &jsonObject{workspace: annotations[storage.AnnotationPath]}
		if object.text, err = stdjson.Marshal(item); err != nil {
			return nil, err
		}
	case object.bookmark && len(annotations) == 0:
		return nil, nil
	case object.bookmark:
		// A Table has no annotations, so as in Kubernetes a blank row marks the end of the initial events.
		return make([]any, len(convertor.Columns(workspaceColumn))), nil
	}
	var row table.Row
	if object.whole != nil {
		row.Reset(object.whole, object.workspace)
	} else {
		row.Reset(object.text, object.workspace)
	}
	text, err := convertor.AppendCells(nil, &row, workspaceColumn)
	if err != nil {
		return nil, err
	}
	return cells, json.Unmarshal(text, &cells)
}

// storedVersionSerializer and storedVersionConvertor convert nothing, because
// every version of an object is stored as kcp serves it.
type (
	storedVersionSerializer struct{ runtime.NegotiatedSerializer }
	storedVersionConvertor  struct{ runtime.ObjectConvertor }
)

func (storedVersionConvertor) ConvertToVersion(object runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return object, nil
}

func (storedVersionSerializer) EncoderForVersion(encoder runtime.Encoder, _ runtime.GroupVersioner) runtime.Encoder {
	return exactEncoder{encoder}
}

// exactEncoder writes the stored bytes as they are where compact JSON is wanted.
type exactEncoder struct{ runtime.Encoder }

func (e exactEncoder) Encode(object runtime.Object, w io.Writer) error {
	// A watch would keep the buffer that a write to it fills, which is as large as its largest event.
	spliced, isWatch := w.(runtime.Splice)
	exact, _ := object.(*jsonObject)
	switch asStored := exact != nil && exact.format.media == mediaJSON && !exact.format.pretty; {
	case asStored && isWatch:
		spliced.Splice(append(exact.text, '\n'))
		return nil
	case asStored:
		_, err := w.Write(append(exact.text, '\n'))
		return err
	case isWatch:
		var buffer bytes.Buffer
		err := e.Encoder.Encode(object, &buffer)
		spliced.Splice(buffer.Bytes())
		return err
	}
	return e.Encoder.Encode(object, w)
}
