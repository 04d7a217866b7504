package storage

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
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
	// Body is the object as JSON, less its revision and path.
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
	text := string(raw)
	object := gjson.Parse(text)
	if !object.IsObject() || !gjson.Valid(text) {
		return nil, errors.New("the object is not a JSON object")
	}

	content := &Content{Cluster: source.Cluster}
	var top, metadata, annotations members
	object.ForEach(func(key, value gjson.Result) bool {
		switch {
		case key.Str == "apiVersion" && value.Str != "":
			source.APIVersion = value.Str
		case key.Str == "kind" && value.Str != "":
			source.Kind = value.Str
		case key.Str == "metadata":
			metadata, annotations = content.readMetadata(value)
		case key.Str != "apiVersion" && key.Str != "kind" && !slices.Contains(source.Omit, key.Str):
			top = append(top, key.Raw, value.Raw)
		}
		return true
	})
	if content.Name == "" {
		return nil, errors.New("the object has no name")
	}
	if content.Cluster == "" {
		return nil, errors.New("the object has no " + AnnotationCluster + " annotation")
	}

	body := make([]byte, 0, top.size()+metadata.size()+annotations.size()+320)
	body = gjson.AppendJSONString(append(body, beforeAPIVersion...), source.APIVersion)
	body = gjson.AppendJSONString(append(body, beforeKind...), source.Kind)
	body = gjson.AppendJSONString(append(body, beforeName...), content.Name)
	body = gjson.AppendJSONString(append(body, beforeShard...), source.Shard)
	body = gjson.AppendJSONString(append(body, `,"`+AnnotationSourceVersion+`":`...), content.SourceVersion)
	body = gjson.AppendJSONString(append(body, `,"`+AnnotationCluster+`":`...), content.Cluster)
	content.Body = top.appendAndClose(metadata.appendAndClose(annotations.appendAndClose(body)))
	return content, nil
}

// readMetadata fills in the content's names, and returns the members of metadata
// and of its annotations that are stored as they came. The names are cloned so
// that they do not keep the whole text alive.
func (c *Content) readMetadata(object gjson.Result) (metadata, annotations members) {
	if !object.IsObject() {
		return nil, nil
	}
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "managedFields":
			c.Managers = newestManagers(value)
		case "name":
			c.Name = strings.Clone(value.Str)
		case "resourceVersion":
			c.SourceVersion = strings.Clone(value.Str)
		case "annotations":
			annotations = c.readAnnotations(value)
		case "namespace":
			c.Namespace = strings.Clone(value.Str)
			metadata = append(metadata, key.Raw, value.Raw)
		case "uid":
			c.UID = strings.Clone(value.Str)
			metadata = append(metadata, key.Raw, value.Raw)
		default:
			metadata = append(metadata, key.Raw, value.Raw)
		}
		return true
	})
	return metadata, annotations
}

func (c *Content) readAnnotations(object gjson.Result) (kept members) {
	if !object.IsObject() {
		return nil
	}
	object.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case AnnotationCluster:
			if value.Str != "" {
				c.Cluster = strings.Clone(value.Str)
			}
		case annotationLastApplied, annotationOriginalVersion, AnnotationPath, AnnotationShard, AnnotationSourceVersion:
		default:
			kept = append(kept, key.Raw, value.Raw)
		}
		return true
	})
	return kept
}

// members holds the keys and values of a JSON object, in turn, as JSON text.
type members []string

func (m members) size() int {
	size := len(m)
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
