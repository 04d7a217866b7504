package table

import (
	"unsafe"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kcpedia/kcpedia/pkg/scheme"
)

// Row is the object that cells are being read from. Reuse one for many objects.
type Row struct {
	// Raw asks for dates as timestamps. Reset clears it.
	Raw bool

	object    []byte
	workspace string
	// members are the top-level fields, so that no column has to scan past the
	// ones that it does not read.
	members []member
	decoded *unstructured.Unstructured
}

type member struct{ key, value string }

// Reset points the row at an object, which must not change until the next Reset.
func (r *Row) Reset(object []byte, workspace string) {
	*r = Row{object: object, workspace: workspace, members: r.members[:0]}
	gjson.Parse(unsafe.String(unsafe.SliceData(object), len(object))).ForEach(func(key, value gjson.Result) bool {
		r.members = append(r.members, member{key.Str, value.Raw})
		return true
	})
}

// Metadata returns the object's metadata as JSON, valid until the object changes.
func (r *Row) Metadata() string {
	if metadata := r.member("metadata"); isObject(metadata) {
		return metadata
	}
	return "{}"
}

// member returns a top-level field as JSON, or "" if there is none.
func (r *Row) member(key string) string {
	for i := range r.members {
		if r.members[i].key == key {
			return r.members[i].value
		}
	}
	return ""
}

func (r *Row) unstructured() (_ *unstructured.Unstructured, err error) {
	if r.decoded == nil {
		r.decoded, err = scheme.DecodeUnstructured(r.object)
	}
	return r.decoded, err
}

func isObject(text string) bool { return text != "" && text[0] == '{' }
