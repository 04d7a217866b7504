package table

import (
	"unsafe"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
	"github.com/kcpedia/kcpedia/pkg/scheme"
)

// Row is the object that cells are being read from. Reuse one for many objects.
type Row struct {
	// Raw asks for dates as timestamps. Reset clears it.
	Raw bool

	object    []byte
	workspace string
	// tokens are all the keys and values, in order, so that the object's bytes are read
	// once however many columns there are.
	tokens  []token
	decoded *unstructured.Unstructured
	// ages are the cells so far that are ages, and knowsAges says that no other cell depends on the time.
	ages      []age
	knowsAges bool
}

// token is a key or a value. What an object or an array holds follows it.
type token struct {
	start, end int32
	// next is the place after the token and all that it holds.
	next place
	// escaped says that it is a string with a backslash.
	escaped bool
}

// place is an index of a row's tokens.
type place int32

const (
	// nowhere has an empty token, which stands for whatever is missing.
	nowhere place = iota
	root
)

// Reset points the row at an object, which must not change until the next Reset.
// The syntax is not checked: what is not JSON gives cells that mean nothing.
func (r *Row) Reset(object []byte, workspace string) {
	tokens := append(r.tokens[:0], token{})
	// Until it is closed, an object or an array keeps the place of the one around it in next.
	open := nowhere
	for i := 0; i < len(object); {
		found := token{start: int32(i), next: place(len(tokens) + 1)}
		switch object[i] {
		case '"':
			for i = jsonscan.PlainUntil(object, i+1); i < len(object) && object[i] != '"'; {
				i, found.escaped = jsonscan.PlainUntil(object, min(i+2, len(object))), true
			}
			i = min(i+1, len(object))
		case '{', '[':
			found.next, open = open, place(len(tokens))
			i++
		case '}', ']':
			if i++; open != nowhere {
				closed := &tokens[open]
				open, closed.end, closed.next = closed.next, int32(i), place(len(tokens))
			}
			continue
		case ',', ':', ' ', '\n', '\t', '\r':
			i++
			continue
		default:
			for i++; i < len(object) && object[i] > ' ' && object[i] != ',' && object[i] != '}' && object[i] != ']'; {
				i++
			}
		}
		found.end = int32(i)
		tokens = append(tokens, found)
		// This saves a round of the loop for most tokens.
		if i < len(object) && (object[i] == ':' || object[i] == ',') {
			i++
		}
	}
	if open != nowhere || len(tokens) == 1 {
		tokens = append(tokens[:root], token{})
	}
	*r = Row{object: object, workspace: workspace, tokens: tokens, ages: r.ages[:0]}
}

// json returns a token's JSON, valid until the object changes.
func (r *Row) json(at place) string {
	return unsafe.String(unsafe.SliceData(r.object), len(r.object))[r.tokens[at].start:r.tokens[at].end]
}

// startsWith tells a token's type by its first byte.
func (r *Row) startsWith(at place, first byte) bool {
	found := &r.tokens[at]
	return found.start < found.end && r.object[found.start] == first
}

// hasText reports whether a string is the given text.
func (r *Row) hasText(at place, text string) bool {
	found := &r.tokens[at]
	if found.escaped {
		return gjson.Parse(r.json(at)).Str == text
	}
	return int(found.end-found.start) == len(text)+2 && string(r.object[found.start+1:found.end-1]) == text
}

// field follows keys from a value through the objects within it.
func (r *Row) field(at place, keys ...string) place {
	for _, key := range keys {
		if !r.startsWith(at, '{') {
			return nowhere
		}
		end := r.tokens[at].next
		for at++; at+1 < end && !r.hasText(at, key); {
			at = r.tokens[at+1].next
		}
		if at++; at >= end {
			return nowhere
		}
	}
	return at
}

// member returns the JSON that keys lead to from the top, or "" if there is none.
func (r *Row) member(keys ...string) string { return r.json(r.field(root, keys...)) }

// Metadata returns the object's metadata as JSON, valid until the object changes.
func (r *Row) Metadata() string {
	if metadata := r.field(root, "metadata"); r.startsWith(metadata, '{') {
		return r.json(metadata)
	}
	return "{}"
}

func (r *Row) unstructured() (_ *unstructured.Unstructured, err error) {
	if r.decoded == nil {
		r.decoded, err = scheme.DecodeUnstructured(r.object)
	}
	return r.decoded, err
}
