package apiserver_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/apiserver/v1alpha1"
	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/test/env"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/storagetest"
)

func (u *unreliable) ReadGraph(ctx context.Context, revision int64, read func(storage.Graph) error) error {
	return u.Reader.(storage.GraphReader).ReadGraph(ctx, revision, read)
}

func onBothEngines(t *testing.T, test func(t *testing.T, dsn string)) {
	t.Run("postgres", func(t *testing.T) { test(t, citus.DatabaseOrPlain(t)) })
	t.Run("sqlite", func(t *testing.T) { test(t, "sqlite:"+filepath.Join(t.TempDir(), "kcpedia.db")) })
}

func naming(object end) url.Values {
	return url.Values{"resource": {object.Resource}, "workspace": {object.Workspace}, "namespace": {object.Namespace}, "name": {object.Name}}
}

// relations returns the sorted lines of every page, and calls between after each but the last.
func (s *server) relations(mount string, query url.Values, limit int, between func()) (lines []string) {
	s.t.Helper()
	query.Set("limit", strconv.Itoa(limit))
	for depth := 0; ; between() {
		page := s.get(http.StatusOK, mount+own+"/relations?"+query.Encode())
		var items []v1alpha1.Relation
		check(s.t, json.Unmarshal([]byte(page.Get("items").Raw), &items))
		for _, item := range items {
			if item.Depth < depth {
				s.t.Errorf("%s: depth %d comes after %d", query.Encode(), item.Depth, depth)
			}
			depth, lines = item.Depth, append(lines, modelEdge{from: item.From, to: item.To, edgeType: item.Type, missing: item.Missing}.line(item.Depth))
		}
		token := page.Get("metadata.continue").Str
		if len(items) > limit || token != "" && len(items) < limit {
			s.t.Errorf("%s: a page has %d items", query.Encode(), len(items))
		}
		if query.Set("continue", token); token == "" {
			slices.Sort(lines)
			return lines
		}
	}
}

func TestRelationsAreThoseWorkedOutFromTheObjects(t *testing.T) {
	onBothEngines(t, func(t *testing.T, dsn string) {
		store := storagetest.Open(t, dsn)
		m := newModel(t, store, 16)
		s := startServer(t, store)
		env.Eventually(t, patience, env.Answers(s.Admin(), "/clusters/c3"+own+"/scopes"))
		compare := func(what string, want, got []string) {
			t.Helper()
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("%.500s (-want +got):\n%s", what, diff)
			}
		}

		seen := map[string]bool{}
		var then state
		var thenTime string
		for round := range 2 {
			for range 130 {
				m.change()
			}
			if round == 0 {
				then, thenTime = m.state(), time.Now().Format(time.RFC3339Nano)
			}
			for i := range 20 {
				expected, forwards, depth := m.state(), m.random.IntN(3) == 0, 1+m.random.IntN(5)
				query := url.Values{}
				if m.random.IntN(4) == 0 {
					expected = then
					query.Set("at", thenTime)
				}
				mount, under := "", "root"
				if m.random.IntN(5) == 0 {
					mount, under = "/clusters/root:acme:shop:*", "root:acme:shop"
				}
				if i%10 == 0 {
					query.Set("missing", "true")
					compare("the missing references of "+under, expected.lines(func(e modelEdge) bool { return e.missing && strings.HasPrefix(e.from.Workspace, under) }),
						s.relations(mount, query, 25, m.change))
					continue
				}
				slices.SortFunc(expected.edges, func(a, b modelEdge) int { return strings.Compare(a.line(0), b.line(0)) })
				// Each type of edge gets its turn, however few it has.
				edgeType := []string{1: "owner", "binds", "served-by", "exports", "selects", "parent", "type", "grants", "references"}[i%10]
				ofType := slices.DeleteFunc(slices.Clone(expected.edges), func(e modelEdge) bool { return e.edgeType != edgeType || e.to.Workspace == "root:gone" })
				if len(ofType) == 0 {
					continue
				}
				e := pick(m, ofType...)
				start := e.to
				if query.Set("depth", strconv.Itoa(depth)); forwards {
					start = e.from
					query.Set("direction", "dependencies")
				}
				if start.Namespace == "" && (start.Resource == widgetKind.name() || start.Resource == gatewayKind.name() || start.Resource == serviceKind.name()) {
					// A cluster-scoped object has named a namespaced owner, which cannot be asked for.
					continue
				}
				for name, values := range naming(start) {
					query[name] = values
				}
				seen[edgeType] = true
				compare(mount+"?"+query.Encode(), expected.walk(start, forwards, depth, under), s.relations(mount, query, pick(m, 3, 10, 500), m.change))
			}
			if strings.HasPrefix(dsn, "postgres") {
				compare("the SQL view", m.state().lines(func(modelEdge) bool { return true }), relationsInSQL(t, dsn))
			}
		}
		if len(seen) < 9 {
			t.Errorf("only these types of edge were tried: %v", seen)
		}
	})
}

func relationsInSQL(t *testing.T, dsn string) (lines []string) {
	conn, err := pgx.Connect(t.Context(), dsn)
	check(t, err)
	defer conn.Close(t.Context())
	rows, err := conn.Query(t.Context(), `SELECT DISTINCT type, missing, api_group, resource, path, namespace, name,
		to_api_group, coalesce(to_resource, lower(to_kind) || 's'), to_path, to_namespace, to_name FROM kcpedia.relations`)
	check(t, err)
	var e modelEdge
	var from, to schema.GroupResource
	_, err = pgx.ForEachRow(rows, []any{&e.edgeType, &e.missing, &from.Group, &from.Resource, &e.from.Workspace, &e.from.Namespace, &e.from.Name,
		&to.Group, &to.Resource, &e.to.Workspace, &e.to.Namespace, &e.to.Name}, func() error {
		// Postgres stores no NUL.
		unescape := strings.NewReplacer("\x01\x02\x02", "\x00").Replace
		e.from.Resource, e.to.Resource, e.from.Name, e.to.Name = from.String(), to.String(), unescape(e.from.Name), unescape(e.to.Name)
		lines = append(lines, e.line(1))
		return nil
	})
	check(t, err)
	slices.Sort(lines)
	return lines
}

func ownedWidget(name, owner string) string {
	return fmt.Sprintf(`{"apiVersion":"example.io/v1","kind":"Widget","metadata":{"name":%[1]q,"namespace":"default","uid":%[1]q,
		"ownerReferences":[{"apiVersion":"example.io/v1","kind":"Widget","name":%[2]q,"uid":%[2]q}]}}`, name, owner)
}

func TestRelationsInALargeWorkspace(t *testing.T) {
	onBothEngines(t, func(t *testing.T, dsn string) {
		m := newMirror(t, storagetest.Open(t, dsn))
		// Widget i owns the ten after 10 * i, and the first owns itself.
		objects := make([]string, 1111)
		for i := range objects {
			objects[i] = ownedWidget(strconv.Itoa(i), strconv.Itoa(max(i-1, 0)/10))
		}
		m.Put(widgets, "c2", objects...)
		s := startServer(t, m.store)
		env.Eventually(t, patience, env.Answers(s.Admin(), widgetsPath+"?limit=1"))
		for name, want := range map[string]int{"0": 1111, "1": 110, "11": 10, "111": 0} {
			lines := s.relations("", naming(widgetKind.end("root:acme:shop", "default", name)), 400, func() {})
			equal(t, "the edges to "+name, len(slices.Compact(lines)), want)
		}
	})
}

func TestRelationsSayWhatIsWrongWithARequest(t *testing.T) {
	s, m := startMirrored(t)
	m.Put(widgets, "c2", ownedWidget("x", "owner"), ownedWidget("y", "owner"))
	const owner = "resource=widgets.example.io&workspace=root:acme:shop&namespace=default&name=owner"
	for _, path := range []string{
		own + "/relations?" + owner,
		"/clusters/c2" + own + "/relations?fieldSelector=resource=widgets.example.io,namespace=default,name=owner",
		own + "/scopes/*/proxy" + own + "/relations?name=owner&namespace=default&labelSelector=search.kcpedia.io/workspace=root.acme.shop,search.kcpedia.io/resource=widgets.example.io",
	} {
		got := s.get(http.StatusOK, path)
		equal(t, path, got.values("items.#.from.name")+" "+got.values("items.#.missing"), "x y true true")
		contains(t, strings.Join(got.header.Values("Warning"), "\n"), "was not found in root:acme:shop")
	}
	table := s.get(http.StatusOK, own+"/relations?"+owner, "Accept", "application/json;as=Table;g=meta.k8s.io;v=v1")
	contains(t, table.values("rows.0.cells"), "x", "widgets.example.io", "root:acme:shop", "owner")

	token := s.get(http.StatusOK, own+"/relations?limit=1&"+owner).Get("metadata.continue").Str
	for query, cause := range map[string]string{
		"":                                   "needs missing=true, or else resource",
		owner + "&depth=11":                  "from 1 to 10",
		owner + "&depth=0":                   "from 1 to 10",
		owner + "&direction=up":              "neither dependents nor dependencies",
		owner + "&missing=perhaps":           "neither true nor false",
		owner + "&name=again":                "once",
		owner + "&limit=-1":                  "whole number",
		owner + "&at=soon":                   "is not a time",
		owner + "&health=Healthy":            "not supported",
		owner + "&labelSelector=app=shop":    "not supported",
		owner + "&continue=x":                "not a token",
		owner + "&depth=2&continue=" + token: "another query",
		"missing=true&workspace=root":        "needs a name",
		"resource=widgets.example.io&workspace=c2&name=x": "give namespace too",
		"resource=widget.example.io&workspace=c2&name=x":  "widgets.example.io",
	} {
		contains(t, s.get(http.StatusBadRequest, own+"/relations?"+query).Get("message").Str, cause)
	}
	s.get(http.StatusNotFound, own+"/relations?"+strings.Replace(owner, "shop", "absent", 1))
	s.get(http.StatusGone, own+"/relations?at=2001-01-01&"+owner)
	s.get(http.StatusMethodNotAllowed, own+"/relations?watch=true&"+owner)
}
