package main

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	gnostic "github.com/google/gnostic-models/openapiv2"
	"github.com/tidwall/gjson"
	"google.golang.org/protobuf/proto"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env/fakeshard"
)

const (
	kindsGroup  = "kinds.example.io"
	objectsPath = "/apis/kcpedia.io/v1alpha1/objects"
	countsPath  = "/apis/kcpedia.io/v1alpha1/counts"
)

// verdict prints a target, and says if a result has missed it.
func verdict(target string, met bool) string {
	if met {
		return target
	}
	return "**" + target + ", missed**"
}

// timedRow prints a time beside its target, unless that is 0.
func (t table) timedRow(name string, took, target time.Duration) {
	if target == 0 {
		t.row(name, milliseconds(took), "")
		return
	}
	t.row(name, milliseconds(took), verdict(fmt.Sprint(target.Milliseconds(), " ms"), took <= target))
}

// kindSchema returns a schema of 30 described fields, in about 4 KB.
func kindSchema(i int) *fakeshard.Schema {
	fields := make([]string, 15)
	for n := range fields {
		fields[n] = fmt.Sprintf(`"field%d":{"type":%q,"description":"Field %[1]d of kind %[3]d, which the operator reads each time that it reconciles."}`,
			n, [3]string{"string", "integer", "boolean"}[n%3], i)
	}
	part := `{"type":"object","required":["field0"],"properties":{` + strings.Join(fields, ",") + `}}`
	return &fakeshard.Schema{
		Resource: schema.GroupResource{Group: kindsGroup, Resource: fmt.Sprintf("kind%04ds", i)},
		Kind:     fmt.Sprintf("Kind%04d", i), Versions: []string{"v2", "v1"}, Namespaced: true,
		OpenAPI: `{"type":"object","properties":{"spec":` + part + `,"status":` + part + `}}`,
	}
}

// manyKinds has one object of each kind, in two versions. The kinds are spread over ten workspaces.
func (b *bench) manyKinds(ctx context.Context) (err error) {
	const workspaces, target = 10, 50 * time.Millisecond
	count := max(b.objects/400, workspaces)
	f, err := b.newFleet(ctx, 1, workspaces, 2*rareMatches)
	if err != nil {
		return err
	}
	defer closing(&err, f)
	// The kinds' numbers follow the order of their objects' keys, and their names go the other way.
	for i := range count {
		workspace, kind := f.workspaces[i*workspaces/count], kindSchema(i)
		workspace.Bind(&fakeshard.Export{Cluster: "root", Name: kind.Resource.Resource, Schema: kind})
		workspace.Put(kind, fmt.Sprintf("n%04d", i), fmt.Sprintf("o%04d", count-i), `"spec":{"field0":"a"}`)
		workspace.Admit("tenant")
	}
	if err := f.firstSync(ctx); err != nil {
		return err
	}
	err = f.await(ctx, func(statuses []storage.StreamStatus) error {
		stored := 0
		for _, status := range statuses {
			if status.Stream.Resource.Group == kindsGroup && status.Phase == storage.PhaseLive {
				stored += int(status.Objects)
			}
		}
		if stored != 2*count {
			return fmt.Errorf("%d of %d objects are stored", stored, 2*count)
		}
		return nil
	})
	if err != nil {
		return err
	}
	t := b.table(fmt.Sprintf("%d kinds, each with two versions and one object", count), "Work", "Result", "Target")
	if err := f.firstOpenAPI(ctx, t, 2*count); err != nil {
		return err
	}

	s, err := f.serve(ctx)
	if err != nil {
		return err
	}
	reader, err := newClient(s.Admin())
	if err != nil {
		return err
	}
	tenant, err := newClient(s.User("tenant"))
	if err != nil {
		return err
	}
	all := fmt.Sprint(objectsPath, "?groups=", kindsGroup, "&limit=")
	half, err := reader.json(ctx, request{path: fmt.Sprint(all, count/2)})
	if err != nil {
		return err
	}
	// A change elsewhere makes the later page one of a past snapshot.
	if err := f.change(ctx, 1, func(int) int { return 0 }); err != nil {
		return err
	}
	all += fmt.Sprint(count)
	kind := func(i int) string { return fmt.Sprintf("Kind%04d", i) }
	for _, page := range []struct {
		name   string
		client *client
		path   string
		field  string
		items  int
		want   func(i int) string
	}{
		{"Page of `objects`", reader, all, "kind", count, kind},
		{"Later page", reader, all + "&continue=" + half.Get("metadata.continue").Str, "kind", count - count/2, func(i int) string { return kind(count/2 + i) }},
		{"Page by name", reader, all + "&orderby=name", "kind", count, func(i int) string { return kind(count - 1 - i) }},
		{"Page by a field", reader, all + "&orderby=spec.field0", "kind", count, kind},
		{"Page with an absent label", reader, all + "&labelSelector=absent=true", "kind", 0, kind},
		{"A tenant's page", tenant, all, "kind", count, kind},
		{"Counts by resource", reader, countsPath + "?groupBy=resource&groups=" + kindsGroup, "key", count, func(i int) string { return kindSchema(i).Resource.String() }},
	} {
		answer, err := page.client.json(ctx, request{path: page.path})
		if err != nil {
			return err
		}
		items := answer.Get("items").Array()
		if len(items) != page.items {
			return fmt.Errorf("%s has %d items, not %d", page.path, len(items), page.items)
		}
		for i, item := range items {
			if got := item.Get(page.field).Str; got != page.want(i) {
				return fmt.Errorf("item %d of %s is %s, not %s", i, page.path, got, page.want(i))
			}
		}
		took, err := b.medians(ctx, page.client.fetch(request{path: page.path}))
		if err != nil {
			return err
		}
		t.timedRow(page.name, took[0], target)
	}
	return nil
}

// firstOpenAPI asks a new apiserver for each form of the document.
func (f *fleet) firstOpenAPI(ctx context.Context, t table, versions int) error {
	for _, form := range []struct{ name, accept string }{{"JSON", ""}, {"protobuf", "application/com.github.proto-openapi.spec.v2@v1.0+protobuf"}} {
		s, err := f.serve(ctx)
		if err != nil {
			return err
		}
		c, err := newClient(s.Admin())
		if err != nil {
			return err
		}
		var document []byte
		start := time.Now()
		err = c.read(ctx, request{"/openapi/v2", form.accept}, func(body io.Reader) (err error) {
			document, err = io.ReadAll(body)
			return err
		})
		took, described := time.Since(start), 0
		if err != nil {
			return err
		}
		if form.accept == "" {
			gjson.GetBytes(document, "definitions").ForEach(func(_, definition gjson.Result) bool {
				if definition.Get("properties.spec.properties.field14").Exists() {
					described++
				}
				return true
			})
		} else {
			var parsed gnostic.Document
			if err := proto.Unmarshal(document, &parsed); err != nil {
				return err
			}
			for _, definition := range parsed.GetDefinitions().GetAdditionalProperties() {
				if strings.Contains(definition.GetValue().String(), "field14") {
					described++
				}
			}
		}
		if described != versions {
			return fmt.Errorf("the %s of /openapi/v2 has the fields of %d versions, not %d", form.name, described, versions)
		}
		t.timedRow(fmt.Sprintf("First `/openapi/v2`, as %.0f MB of %s", float64(len(document))/1e6, form.name), took, 2*time.Second)
		if err := s.Process.Kill(); err != nil {
			return err
		}
	}
	return nil
}
