package openapi

import (
	"runtime"
	"slices"
	"strings"

	"github.com/google/gnostic-models/compiler"
	gnostic "github.com/google/gnostic-models/openapiv2"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"
)

// partSize is about how much of a document is converted at once. That takes many times its size in memory.
const partSize = 64 << 10

// v2ToProtobuf converts a document that has definitions in parts, on every core. Protobuf messages that
// follow one another are read as one, with their lists joined.
func v2ToProtobuf(document []byte) ([]byte, error) {
	var head string
	var parts []string
	gjson.ParseBytes(document).ForEach(func(key, value gjson.Result) bool {
		if key.Str == "definitions" {
			parts = splitObject(value, `"definitions":{`)
		} else {
			head += key.Raw + ":" + value.Raw + ","
		}
		return true
	})
	converted := make([][]byte, len(parts))
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), describers))
	for i, part := range parts {
		group.Go(func() error {
			parsed, err := parseV2([]byte("{" + head + part + "}"))
			if err == nil {
				converted[i], err = proto.Marshal(parsed)
			}
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(converted...), err
}

// marshalDefinitions returns, by name, a document of just each definition.
func marshalDefinitions(document *gnostic.Document) (_ map[string][]byte, err error) {
	marshalled := map[string][]byte{}
	for _, named := range document.GetDefinitions().GetAdditionalProperties() {
		alone := &gnostic.Document{Definitions: &gnostic.Definitions{AdditionalProperties: []*gnostic.NamedSchema{named}}}
		if marshalled[named.GetName()], err = proto.Marshal(alone); err != nil {
			return nil, err
		}
	}
	return marshalled, nil
}

// splitObject returns an object's members in parts, each between start and a closing brace.
func splitObject(object gjson.Result, start string) (parts []string) {
	var members []string
	size := 0
	object.ForEach(func(key, value gjson.Result) bool {
		if size > partSize {
			parts, members, size = append(parts, start+strings.Join(members, ",")+"}"), nil, 0
		}
		members, size = append(members, key.Raw+":"+value.Raw), size+len(value.Raw)
		return true
	})
	return append(parts, start+strings.Join(members, ",")+"}")
}

// maxPlainKey is below the longest key that a YAML parser reads in JSON, even if it is all escapes.
const maxPlainKey = 160

// parseV2 reads a document as clients and hosts do. They read JSON as YAML, which is
// slow and refuses some text. A document that has none such skips the YAML parser.
func parseV2(document []byte) (*gnostic.Document, error) {
	root, plain := toNode(gjson.ParseBytes(document))
	if !plain {
		return gnostic.ParseDocument(document)
	}
	return gnostic.NewDocument(root, compiler.NewContextWithExtensions("$root", root, nil, nil))
}

// toNode returns what a YAML parser would make of a value, or false if it cannot be sure.
func toNode(value gjson.Result) (node *yaml.Node, plain bool) {
	node = &yaml.Node{Kind: yaml.ScalarNode, Value: value.Raw}
	switch {
	case value.Type == gjson.String:
		node.Tag, node.Value = "!!str", value.Str
		return node, !strings.ContainsFunc(value.Str, awkwardInYAML)
	case value.Type != gjson.JSON:
		node.Tag = node.ShortTag()
		return node, true
	case value.IsArray():
		node.Kind, node.Tag, node.Value = yaml.SequenceNode, "!!seq", ""
	default:
		node.Kind, node.Tag, node.Value = yaml.MappingNode, "!!map", ""
	}
	plain = true
	add := func(member gjson.Result) {
		child, ok := toNode(member)
		node.Content, plain = append(node.Content, child), plain && ok
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if node.Kind == yaml.MappingNode {
			add(key)
			plain = plain && len(key.Str) <= maxPlainKey
		}
		add(member)
		return plain
	})
	return node, plain
}

// awkwardInYAML holds for the characters that JSON leaves unescaped and YAML refuses or changes.
func awkwardInYAML(r rune) bool {
	return r >= 0x7f && r <= 0x9f || r == 0xfeff || r == 0xfffe || r == 0xffff
}
