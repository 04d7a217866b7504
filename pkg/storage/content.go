package storage

import (
	"bytes"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/kcpedia/kcpedia/internal/jsonscan"
)

// A body starts with apiVersion, kind, metadata.name and metadata.annotations,
// in that order. Each of these comes before one of those values.
const (
	beforeAPIVersion  = `{"apiVersion":`
	beforeKind        = `,"kind":`
	beforeName        = `,"metadata":{"name":`
	beforeAnnotations = `,"annotations":{`
	beforeShard       = beforeAnnotations + `"` + AnnotationShard + `":`
)

const (
	annotationLastApplied = "kubectl.kubernetes.io/last-applied-configuration"
	// kcp adds this to its cached copy of an object when it answers a wildcard
	// request for metadata. It then comes and goes in other answers, with no event.
	annotationOriginalVersion = "kcp.io/original-api-version"
)

// Content is an object from kcp, made ready to store by [NewContent].
type Content struct {
	Cluster, Namespace, Name string
	UID                      string
	// SourceVersion is kcp's resourceVersion.
	SourceVersion string
	// Body is the object as JSON, less its revision and path. Do not change it once it has been given to a store.
	Body []byte
	// Managers wrote the newest entries of managedFields. There are several only if they share a second.
	Managers []string

	// Target is for the caller to set on an object that names an APIExport.
	Target ExportRef
	// Child is for the caller to set on a Workspace: its spec.cluster. That
	// cluster's path becomes this cluster's path and this object's name, unless
	// its LogicalCluster shows that this Workspace did not create it. Leave it
	// empty for a mount, whose spec.cluster a tenant can write.
	Child string
	// Path is for the caller to set on a LogicalCluster whose Workspace is not mirrored.
	// It becomes the cluster's path, and that of no other. If empty, the path stays as it is.
	Path string
}

// ContentSource says where an object was read.
type ContentSource struct {
	Shard string
	// APIVersion, Kind and Cluster are used where the object does not have them.
	APIVersion, Kind, Cluster string
	// Omit names top-level fields to leave out, such as a Secret's data.
	Omit []string
}

// NewContent makes Content of an object as kcp sent it. It drops managedFields
// and two annotations, kubectl's last-applied and kcp.io/original-api-version.
// It sets kcpedia's annotations, and keeps the bytes of every other value. The
// result does not refer to raw.
func NewContent(raw []byte, source ContentSource) (*Content, error) {
	if !utf8.Valid(raw) {
		raw = bytes.ToValidUTF8(raw, []byte("\ufffd"))
	}
	content, scanner := &Content{Cluster: source.Cluster}, jsonscan.New(raw)
	// These have room for most objects without an allocation.
	top, metadata, annotations := make(members, 0, 24), make(members, 0, 24), make(members, 0, 24)
	object := scanner.Members(func(key jsonscan.Value) {
		switch name := key.Text(); {
		case string(name) == "apiVersion":
			source.APIVersion = textOr(scanner.Value(), source.APIVersion)
		case string(name) == "kind":
			source.Kind = textOr(scanner.Value(), source.Kind)
		case string(name) == "metadata":
			metadata, annotations = content.readMetadata(scanner, metadata[:0], annotations[:0])
		case !slices.Contains(source.Omit, string(name)):
			top = append(top, key, scanner.Value())
		}
	})
	if object == nil || !scanner.Valid() {
		return nil, errors.New("the object is not a JSON object")
	}
	if content.Name == "" {
		return nil, errors.New("the object has no name")
	}
	if content.Cluster == "" {
		return nil, errors.New("the object has no " + AnnotationCluster + " annotation")
	}

	head := make([]byte, 0, 512)
	head = gjson.AppendJSONString(append(head, beforeAPIVersion...), source.APIVersion)
	head = gjson.AppendJSONString(append(head, beforeKind...), source.Kind)
	head = gjson.AppendJSONString(append(head, beforeName...), content.Name)
	head = gjson.AppendJSONString(append(head, beforeShard...), source.Shard)
	head = gjson.AppendJSONString(append(head, `,"`+AnnotationSourceVersion+`":`...), content.SourceVersion)
	head = gjson.AppendJSONString(append(head, `,"`+AnnotationCluster+`":`...), content.Cluster)
	content.Body = top.appendAndClose(metadata.appendAndClose(annotations.appendAndClose(
		append(make([]byte, 0, len(head)+annotations.size()+metadata.size()+top.size()), head...))))
	return content, nil
}

// textOr returns a string's text, unless that is empty or the same as the usual one.
func textOr(value jsonscan.Value, usual string) string {
	if text := value.Text(); len(text) > 0 && string(text) != usual {
		return string(text)
	}
	return usual
}

// readMetadata fills in the content's names, and adds the members of metadata
// and of its annotations that are stored as they came.
func (c *Content) readMetadata(scanner *jsonscan.Scanner, metadata, annotations members) (_, _ members) {
	scanner.Members(func(key jsonscan.Value) {
		keep := func() jsonscan.Value {
			value := scanner.Value()
			metadata = append(metadata, key, value)
			return value
		}
		switch string(key.Text()) {
		case "managedFields":
			c.Managers = newestManagers(scanner)
		case "name":
			c.Name = scanner.Value().String()
		case "resourceVersion":
			c.SourceVersion = scanner.Value().String()
		case "annotations":
			annotations = c.readAnnotations(scanner, annotations[:0])
		case "namespace":
			c.Namespace = keep().String()
		case "uid":
			c.UID = keep().String()
		default:
			keep()
		}
	})
	return metadata, annotations
}

func (c *Content) readAnnotations(scanner *jsonscan.Scanner, kept members) members {
	scanner.Members(func(key jsonscan.Value) {
		switch string(key.Text()) {
		case AnnotationCluster:
			c.Cluster = textOr(scanner.Value(), c.Cluster)
		case annotationLastApplied, annotationOriginalVersion, AnnotationPath, AnnotationShard, AnnotationSourceVersion:
		default:
			kept = append(kept, key, scanner.Value())
		}
	})
	return kept
}

// members holds the keys and values of a JSON object, in turn.
type members []jsonscan.Value

// size is the number of bytes that appendAndClose adds.
func (m members) size() int {
	size := len(m) + 1
	for _, text := range m {
		size += len(text)
	}
	return size
}

// appendAndClose ends an open JSON object that already has a member.
func (m members) appendAndClose(dst []byte) []byte {
	for i := 0; i < len(m); i += 2 {
		dst = append(append(dst, ','), m[i]...)
		dst = append(append(dst, ':'), m[i+1]...)
	}
	return append(dst, '}')
}
