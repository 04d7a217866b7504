package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/sample"
)

// wantSameValue checks that a YAML document means what a JSON one does.
func wantSameValue(t *testing.T, document string, encoded []byte) {
	t.Helper()
	converted, err := yaml.YAMLToJSONStrict([]byte(document))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, document)
	}
	var got, want any
	mustSucceed(t, utiljson.Unmarshal(converted, &got))
	mustSucceed(t, utiljson.Unmarshal(encoded, &want))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s\nin:\n%s", diff, document)
	}
}

func TestExplorerShowsAnObjectAsTextAndItsChangesAsDiffs(t *testing.T) {
	t.Parallel()
	const markup = `<img src=x onerror="document.title='owned'"><script>document.title='owned'</script><b>bold</b>`
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-object", "beta", sample.WidgetsExport)
	manifest := fmt.Sprintf(`
apiVersion: example.io/v1alpha1
kind: Widget
metadata:
  name: marked
  annotations: {note: %[1]q, script: "first\n  second\n"}
spec: {color: %[1]q, size: 9007199254740993}
`, markup)
	workspace.MustApply(t, manifest)
	p := openExplorer(t, f.Server.URL, explorerReader, "resource=widgets.example.io&scope=root:explorer-object").allow("TrustedHTML")
	wantOnlyText := func(selector string) {
		t.Helper()
		p.wantIn(selector, "<b>bold</b>")
		p.want("main :is(img, script, b), aside :is(img, script, b)")
	}

	p.wantRows("Color Size", markup+" 9007199254740993")
	p.click("tbody a", "marked")
	p.want(".annotations dd", markup, "first second")
	wantOnlyText(".annotations")

	p.click("[role=tab]", "YAML")
	wantOnlyText(".yaml")
	served, err := env.Get(t.Context(), f.Server.Admin(), "/clusters/root:explorer-object/apis/example.io/v1alpha1/namespaces/default/widgets/marked")
	mustSucceed(t, err)
	wantSameValue(t, explorerCall[string](p, `() => document.querySelector('.yaml').textContent`), served)

	p.click("[role=tab]", "Changes")
	p.want(".change strong", "Added")
	wantOnlyText(".diff")
	workspace.MustApply(t, strings.Replace(manifest, "9007199254740993", "2", 1))
	p.want(".change strong", "Modified", "Added")
	p.want(".change:first-child :is(ins, del)", "- generation: 1", "+ generation: 2", "- size: 9007199254740993", "+ size: 2")

	mustSucceed(t, workspace.Delete(t.Context(), sample.Widgets, "default", "marked"))
	p.want(".change strong", "Deleted", "Modified", "Added")
	p.click("[role=tab]", "Summary")
	p.wantIn("aside [data-state=empty]", "This object is gone")

	p.await([]string{"marked · widgets.example.io · kcpedia"}, `() => [document.title]`)
	// Were the page ever to treat text as markup, the browser would refuse.
	p.await([]string{"TypeError"}, `() => { try { document.createElement('p').innerHTML = '<b>'; return [] } catch (error) { return [error.name] } }`)
}

func TestExplorerOpensAnyNameAndShowsAllOfALargeObject(t *testing.T) {
	t.Parallel()
	f := shared(t)
	workspace := f.newWorkspace(t, "explorer-names", "root")
	names := []string{"root~qa", workspace.Cluster + "~qa", "qa", "team \U0001F469\u200d\U0001F4BB", "padded", "padded ", `a,b=c\d&e+f#g`}
	for _, name := range names {
		encoded, err := json.Marshal(name)
		mustSucceed(t, err)
		workspace.MustApply(t, fmt.Sprintf(`{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRole","metadata":{"name":%s,"labels":{"odd":"yes"}}}`, encoded))
	}
	p := openExplorer(t, f.Server.URL, explorerReader, "resource=clusterroles.rbac.authorization.k8s.io&scope=root:explorer-names&labels=odd=yes")
	p.want(".range", "1–7 of 7")
	slices.Sort(names)
	for i, name := range names {
		p.click(fmt.Sprintf("tbody tr:nth-child(%d) a", i+1), "")
		p.wantIn(".facts", "Health Healthy")
		p.click("[role=tab]", "YAML")
		p.wantIn(".yaml", "odd:")
		var shown metav1.PartialObjectMetadata
		mustSucceed(t, yaml.Unmarshal([]byte(explorerCall[string](p, `() => document.querySelector('.yaml').textContent`)), &shown))
		wantText(t, shown.Name, name)
		p.click("[role=tab]", "Changes")
		p.want(".change strong", "Added")
		p.click("[aria-label=Close]", "")
		p.want("aside")
	}

	manifest := "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: large}\ndata:\n"
	for i := range 5100 {
		manifest += fmt.Sprintf("  key-%04d: value\n", i)
	}
	workspace.MustApply(t, manifest)
	p.visit("open=configmaps/" + workspace.Cluster + "/default/large&tab=yaml")
	const keys = `(selector) => [String([...document.querySelectorAll(selector)].filter((line) => / key-\d+: value/.test(line.textContent)).length)]`
	p.await([]string{"5100"}, keys, ".yaml .row")
	// A headless browser has no clipboard to read back.
	explorerCall[bool](p, `() => { navigator.clipboard.writeText = async (text) => { window.copied = text }; return true }`)
	p.click("[aria-label='Copy the YAML']", "")
	p.await([]string{"true"}, `() => [String(window.copied === document.querySelector('.yaml').textContent)]`)

	mustSucceed(t, workspace.Delete(t.Context(), schema.GroupVersionResource{Version: "v1", Resource: "configmaps"}, "default", "large"))
	p.click("[role=tab]", "Changes")
	p.await([]string{"5100"}, keys, ".change:first-child del")
}

func explorerRandomText(r *rand.Rand) string {
	pieces := []string{
		"a", "a", "b c", "y", "No", "null", "true", "1", "0x1", "1e3", "2001-02-03", ".inf", "~", "", " ", "\n", "\n", "\t", "\r",
		":", ": ", "#", " #", "-", "- ", "---", ",", "'", `"`, `\`, "[", "{", "&", "*", "!", "|", ">", "%", "@", "=", "/", "_", "é", "\u0085", "\u2028", "\u202e", "\x00", "😀",
	}
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	return text.String()
}

func explorerRandomValue(r *rand.Rand, depth int) any {
	switch kind := r.IntN(10); {
	case depth > 0 && kind < 3:
		members := map[string]any{}
		for range r.IntN(4) {
			members[explorerRandomText(r)] = explorerRandomValue(r, depth-1)
		}
		return members
	case depth > 0 && kind < 5:
		items := []any{}
		for range r.IntN(4) {
			items = append(items, explorerRandomValue(r, depth-1))
		}
		return items
	case kind == 5:
		return []any{nil, true, -7, 2.5, int64(1)<<62 + 1}[r.IntN(5)]
	}
	return explorerRandomText(r)
}

func TestExplorerYAMLMeansTheSameAndDiffsRebuildBothSides(t *testing.T) {
	t.Parallel()
	p := openExplorer(t, shared(t).Server.URL, explorerReader, "view=sync")
	r := rand.New(rand.NewPCG(1, 2))
	values := make([]string, 3000)
	for i := range values {
		encoded, err := json.Marshal(map[string]any{"value": explorerRandomValue(r, 4)})
		mustSucceed(t, err)
		values[i] = string(encoded)
	}
	documents := explorerCall[[]string](p, `async (values) => {
		const [{yamlLines, lineText}, {parse}] = await Promise.all([import('/ui/text/yaml.js'), import('/ui/api/client.js')]);
		return values.map((value) => yamlLines(parse(value)).map((line) => lineText(line) + '\n').join(''));
	}`, values)
	for i, value := range values {
		wantSameValue(t, documents[i], []byte(value))
	}

	pairs := make([][2][]string, 300)
	for i := range pairs {
		for side := range 2 {
			pairs[i][side] = []string{}
			for range r.IntN(12) {
				pairs[i][side] = append(pairs[i][side], fmt.Sprint(r.IntN(4)))
			}
		}
	}
	rebuilt := explorerCall[[][2][]string](p, `async (pairs) => {
		const {diff} = await import('/ui/text/diff.js');
		return pairs.map((pair) => ['added', 'removed'].map((other) => diff(...pair).filter(({type}) => type !== other).map(({text}) => text)));
	}`, pairs)
	for i, pair := range pairs {
		if !slices.Equal(pair[0], rebuilt[i][0]) || !slices.Equal(pair[1], rebuilt[i][1]) {
			t.Fatalf("the diff of %q rebuilds %q", pair, rebuilt[i])
		}
	}
}
