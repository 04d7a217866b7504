package openapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"k8s.io/kube-openapi/pkg/handler3"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// kubernetesPrefix starts the name of each of Kubernetes's own definitions, and
// mergedPrefix replaces it in a document that a host merges.
const (
	kubernetesPrefix = "io.k8s."
	mergedPrefix     = "io.kcpedia.k8s."
)

// definitions are schemas as JSON, by name.
type definitions map[string]json.RawMessage

// models are the definitions that one resource adds to a document.
type models struct {
	object, list string
	definitions  definitions
	// protobuf has, by name, a v2 document of just that definition, if one has been made.
	protobuf map[string][]byte
}

// assembler builds one document.
type assembler struct {
	version    Version
	cache      *cache
	definition DefinitionFunc
	builtInsMu sync.Mutex
	builtIns   builtIns
}

func newAssembler(version Version, cache *cache, definition DefinitionFunc) *assembler {
	return &assembler{version: version, cache: cache, definition: definition, builtIns: builtIns{version: version}}
}

func (a *assembler) assemble(ctx context.Context, d Document, protobuf bool) ([]byte, error) {
	meta, err := a.cached("meta", nil, a.builtIns.meta)
	if err != nil {
		return nil, err
	}
	described, err := a.describeAll(ctx, d.Resources)
	if err != nil {
		return nil, err
	}
	all, paths := maps.Clone(meta.definitions), map[string]pathItem{}
	converted := map[string][]byte{}
	for i, r := range d.Resources {
		m := described[i]
		if r.Schema.Origin != storage.OriginBuiltIn && (all[m.object] != nil || all[m.list] != nil) {
			continue
		}
		for name, definition := range m.definitions {
			all[name], converted[name] = definition, m.protobuf[name]
		}
		addPaths(paths, a.version, r, publishedName(m.object, d.Merged), publishedName(m.list, d.Merged))
	}
	var ready [][]byte
	if protobuf && a.version == V2 {
		part, err := pathsToProtobuf(paths)
		if err != nil {
			return nil, err
		}
		ready = append(ready, part)
		clear(paths)
	}
	if protobuf && !d.Merged {
		for _, name := range slices.Sorted(maps.Keys(converted)) {
			if converted[name] != nil {
				ready = append(ready, converted[name])
				delete(all, name)
			}
		}
	}
	body, err := a.encode(paths, all, d.Merged)
	if err != nil || !protobuf {
		return body, err
	}
	body, err = a.version.toProtobuf(body)
	return append(body, slices.Concat(ready...)...), err
}

// publishedName returns the name that a definition has in a document.
func publishedName(name string, merged bool) string {
	if rest, ok := strings.CutPrefix(name, kubernetesPrefix); ok && merged {
		return mergedPrefix + rest
	}
	return name
}

func (a *assembler) encode(paths map[string]pathItem, all definitions, merged bool) ([]byte, error) {
	if !merged {
		return a.version.encode(paths, all)
	}
	renamed := make(definitions, len(all))
	for name, definition := range all {
		renamed[publishedName(name, merged)] = definition
	}
	body, err := a.version.encode(paths, renamed)
	// A quote inside a JSON string is escaped, so this cannot match in one.
	ref := `"$ref":"` + a.version.refPrefix()
	return bytes.ReplaceAll(body, []byte(ref+kubernetesPrefix), []byte(ref+mergedPrefix)), err
}

func (a *assembler) cached(key string, schemaIDs []string, build func() (*models, error)) (*models, error) {
	key = "models " + string(a.version) + " " + key
	if kept := a.cache.get(key); kept != nil {
		return kept.models, nil
	}
	m, err := build()
	if err == nil {
		a.cache.add(&entry{key: key, schemaIDs: schemaIDs, models: m})
	}
	return m, err
}

// describers is how many schemas are described at once. Each waits for the database, and then computes.
const describers = 4

// describeAll returns the models of each resource.
func (a *assembler) describeAll(ctx context.Context, resources []Resource) ([]*models, error) {
	versions := map[string][]int{}
	for i, r := range resources {
		versions[r.Schema.ID] = append(versions[r.Schema.ID], i)
	}
	described := make([]*models, len(resources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(describers)
	for id, places := range versions {
		group.Go(func() (err error) {
			definition := sync.OnceValues(func() (*customDefinition, error) {
				text, err := a.definition(ctx, resources[places[0]].Schema)
				return parseDefinition(text), err
			})
			for _, i := range places {
				if err = cmp.Or(err, ctx.Err()); err == nil {
					r := resources[i]
					described[i], err = a.cached(r.Kind.Version+" "+id, []string{id}, func() (*models, error) { return a.models(ctx, r, definition) })
				}
			}
			return err
		})
	}
	return described, group.Wait()
}

func (a *assembler) models(ctx context.Context, r Resource, definition func() (*customDefinition, error)) (*models, error) {
	if r.Schema.Origin == storage.OriginBuiltIn {
		a.builtInsMu.Lock()
		defer a.builtInsMu.Unlock()
		return a.builtIns.models(r)
	}
	crd, err := definition()
	if err != nil {
		return nil, err
	}
	return customModels(ctx, a.version, r, crd)
}

func (v Version) refPrefix() string {
	if v == V2 {
		return "#/definitions/"
	}
	return "#/components/schemas/"
}

func (v Version) encode(paths map[string]pathItem, all definitions) ([]byte, error) {
	type info struct {
		Title   string `json:"title"`
		Version string `json:"version"`
	}
	type components struct {
		Schemas definitions `json:"schemas"`
	}
	document := struct {
		Swagger     string              `json:"swagger,omitempty"`
		OpenAPI     string              `json:"openapi,omitempty"`
		Info        info                `json:"info"`
		Paths       map[string]pathItem `json:"paths"`
		Definitions definitions         `json:"definitions,omitempty"`
		Components  *components         `json:"components,omitempty"`
	}{Info: info{Title: "kcpedia", Version: "unversioned"}, Paths: paths}
	if v == V2 {
		document.Swagger, document.Definitions = "2.0", all
	} else {
		document.OpenAPI, document.Components = "3.0.0", &components{all}
	}
	return json.Marshal(document)
}

func (v Version) toProtobuf(document []byte) ([]byte, error) {
	if v == V3 {
		return handler3.ToV3ProtoBinary(document)
	}
	return v2ToProtobuf(document)
}
