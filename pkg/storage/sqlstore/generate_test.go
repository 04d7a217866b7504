package sqlstore_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// generator draws objects and queries from small sets of awkward values, so that they often meet.
type generator struct{ *rand.Rand }

func pick[T any](g generator, values ...T) T { return values[g.IntN(len(values))] }

func some[T any](g generator, most int, draw func() T) []T {
	values := make([]T, g.IntN(most+1))
	for i := range values {
		values[i] = draw()
	}
	return values
}

var (
	clusters = []string{"root", "org", "team", "Team2", "home", "z"}
	paths    = []string{"root", "root:acme", "root:acme:web", "root:acme-2", "home", "home:sub", "root:ac", "team"}
	times    = []string{
		"2024-01-31T23:59:59Z", "2024-02-01T01:59:59+02:00", "2024-02-30T00:00:00Z", "2024-03-01T00:00:00.000000001Z", "2024-02-29T20:30:00-03:30",
	}
	quantities = []string{"1Ki", "1024", "1k", "1E", "1E3", "+.5Ei", "5.", "1.e-2", "-1500m", "010", "1K", "1e1000", "1Ki\n", "1ki"}
	numbers    = []string{"0", "-0", "1", "1.0", "1e2", "100", "-1.5", "9007199254740992", "9007199254740993", "1e-7"}
)

func (g generator) key() string {
	return pick(g, "a", "a", "a", "b", "b", "x.y", "é'\"", "*", "\x00", "0")
}

func (g generator) text() string {
	return pick(g, pick(g, "", "a", "B", "true", "null", "é", "日本", `'"\`, "%_", "\x00", "\x01", "\x01\x02\x02", "<>", "2024-13-01T00:00:00Z"),
		pick(g, "a", "B", pick(g, "Björk", "ΣΑΣ", "www.Acme.example", "one\nand", "😀")), pick(g, numbers...), pick(g, quantities...), pick(g, times...))
}

func (g generator) name() string {
	return pick(g, "a", "B", "a_b", "axb", "a%", "é", "n\x00", "n\x01") + pick(g, "", "", "1", "2", "3", "-4", "5", "6")
}

func (g generator) namespace() string { return pick(g, "", "default", "kube-system") }

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

func (g generator) members(key, value func() string) string {
	var members []string
	seen := map[string]bool{}
	for _, name := range some(g, 5, key) {
		if !seen[name] {
			members = append(members, quote(name)+":"+value())
		}
		seen[name] = true
	}
	return "{" + strings.Join(members, ",") + "}"
}

func (g generator) value(depth int) string {
	deeper := func() string { return g.value(depth - 1) }
	switch kind := g.IntN(8); {
	case kind < 2 && depth > 0:
		return g.members(g.key, deeper)
	case kind < 4 && depth > 0:
		return "[" + strings.Join(some(g, 3, deeper), ",") + "]"
	}
	return pick(g, quote(g.text()), quote(g.text()), pick(g, numbers...), pick(g, "true", "false", "null", "1e9999"))
}

func (g generator) labelKey() string { return pick(g, "app", "tier", "example.io/n") }

func (g generator) labelValue() string {
	return pick(g, "", "shop", "shop", "web", "1", "007", "12", "9223372036854775807", "9223372036854775808")
}

func (g generator) export() storage.ExportRef {
	return storage.ExportRef{Workspace: pick(g, "org", "root:acme", "z"), Name: pick(g, "", "e", "f")}
}

func (g generator) object() string {
	metadata := fmt.Sprintf(`"name":%s,"namespace":%q,"uid":%q`, quote(g.name()), g.namespace(), pick(g, "1", "1", "1", "2"))
	for _, member := range []string{
		`"labels":` + g.members(g.labelKey, func() string { return quote(g.labelValue()) }),
		`"annotations":` + g.members(func() string { return pick(g, "note", "kcpedia.io/note", "kcpedia.io") }, func() string { return quote(g.text()) }),
		`"creationTimestamp":` + quote(pick(g, times...)),
		pick(g, `"deletionTimestamp":`+quote(pick(g, times...)), `"generation":1`),
		`"ownerReferences":[` + strings.Join(some(g, 2, func() string {
			return fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"name":%s,"uid":%q}`, pick(g, "v1", "apps/v1"), pick(g, "K", "L"), quote(pick(g, "o", "p\x00")), pick(g, "u", "v", "w"))
		}), ",") + "]",
	} {
		if g.IntN(5) > 0 {
			metadata += "," + member
		}
	}
	return `{"metadata":{` + metadata + `},"spec":` + g.members(g.key, func() string { return g.value(2) }) + `,"status":` + g.status() + "}"
}

func (g generator) status() string {
	conditions := some(g, 2, func() string {
		return fmt.Sprintf(`{"type":%q,"status":%q,"reason":%s,"lastTransitionTime":%q}`,
			pick(g, "Ready", "Stalled", "Other"), pick(g, "True", "False", "Unknown"), quote(g.text()), pick(g, times...))
	})
	return pick(g, "null", `{"observedGeneration":2}`, `{"conditions":"a"}`, `{"conditions":[`+strings.Join(conditions, ",")+"]}", `{"phase":"Failed"}`)
}

// word is often part of a value, and otherwise of what must not count: a key, a number, JSON's syntax or a shard's name.
func (g generator) word() string {
	return pick(g, g.text(), g.name(), pick(g, "b", "É", "本", "ÖRK", "σας", "acme.EXAMPLE", "acme.*", "acmexexample", "\u212a", "😀", `"\`, "\x02", "\xc3"),
		pick(g, "TIER", "io/n", "SHOP", "t23:59", "team", "spec", "x.y", "alpha", `":`, "u003c", "nand", "e\na", "[a]", "1e9", "root:acme"))
}

func keys(names ...string) (path storage.FieldPath) {
	for _, name := range names {
		path = append(path, storage.Step{Key: name})
	}
	return path
}

func (g generator) path(anyElement bool) storage.FieldPath {
	if g.IntN(5) == 0 {
		return pick(g, keys("metadata", "deletionTimestamp"), keys("metadata", "resourceVersion"), keys("metadata", "labels"),
			keys("metadata", "labels", g.labelKey()), keys("metadata", "annotations", storage.AnnotationPath), keys("metadata", "name"),
			append(keys("metadata", "ownerReferences"), storage.Step{Kind: storage.StepWhere, Key: "kind", Value: "K"}, storage.Step{Key: "uid"}))
	}
	return append(keys("spec", g.key()), some(g, 2, func() storage.Step {
		step := pick(g, storage.Step{Key: g.key()}, storage.Step{Kind: storage.StepIndex, Index: g.IntN(2)},
			storage.Step{Kind: storage.StepWhere, Key: g.key(), Value: pick(g, "", g.text())}, storage.Step{Kind: storage.StepAny})
		if step.Kind == storage.StepAny && !anyElement {
			step.Kind = storage.StepIndex
		}
		return step
	})...)
}

func (g generator) fieldTerm() storage.FieldTerm {
	term := storage.FieldTerm{Path: g.path(true), Not: g.IntN(3) == 0}
	switch term.Op = pick(g, storage.FieldIn, storage.FieldIn, storage.FieldExists, storage.FieldLess, storage.FieldGreater); term.Op {
	case storage.FieldIn:
		term.Values = some(g, 6, func() string { return pick(g, g.text(), g.text(), g.text(), "root:acme", "shop", "\xff") })
	case storage.FieldLess, storage.FieldGreater:
		term.Values = []string{pick(g, pick(g, numbers...), pick(g, times...))}
	default:
	}
	return term
}

func (g generator) labels() labels.Requirements {
	key := g.labelKey()
	selector, err := labels.Parse(pick(g, key, "!"+key, key+"="+g.labelValue(), key+"!="+g.labelValue(), key+" in (shop,1)",
		key+" notin (shop,web)", key+">"+pick(g, "1", "9223372036854775807"), key+"<8"))
	if err != nil {
		panic(err)
	}
	requirements, _ := selector.Requirements()
	return requirements
}

func (g generator) filterTerm() storage.Filter {
	set := func(draw func() string) []storage.SetTerm {
		return []storage.SetTerm{{Values: some(g, 4, draw), Not: g.IntN(3) == 0}}
	}
	cluster, path := func() string { return pick(g, clusters...) }, func() string { return pick(g, paths...) }
	moment := func() time.Time {
		return time.Date(2024, 1, 31, 23, 59, 59, pick(g, 0, 1), time.UTC).AddDate(0, pick(g, 0, 0, 1), 0)
	}
	export := g.export()
	return pick(g,
		storage.Filter{Fields: []storage.FieldTerm{g.fieldTerm()}},
		storage.Filter{Fields: []storage.FieldTerm{g.fieldTerm()}},
		storage.Filter{Fields: []storage.FieldTerm{g.fieldTerm()}},
		storage.Filter{Fields: []storage.FieldTerm{g.fieldTerm()}},
		storage.Filter{Text: []string{g.word()}},
		storage.Filter{Text: []string{g.word()}},
		storage.Filter{Health: set(func() string { return pick(g, "Healthy", "Progressing", "Unhealthy", "Terminating", "") })},
		storage.Filter{Labels: g.labels()},
		storage.Filter{Labels: g.labels()},
		storage.Filter{AnyOf: []storage.Alternatives{some(g, 3, func() storage.Alternative {
			return storage.Alternative{
				Clusters: some(g, 2, cluster), Labels: pick(g, nil, g.labels()),
				Exports: pick(g, nil, []storage.ExportTerm{{Name: g.export().Name, BoundOnly: g.IntN(2) == 0, Identity: "old"}}),
			}
		})}},
		storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: some(g, 4, cluster), Not: g.IntN(4) == 0}}},
		storage.Filter{Workspaces: []storage.WorkspaceTerm{{Clusters: some(g, 1, cluster), Paths: some(g, 2, path), Under: some(g, 2, path), Not: g.IntN(4) == 0}}},
		storage.Filter{Allowed: []storage.Allowlist{some(g, 6, func() storage.Grant {
			return storage.Grant{Cluster: cluster(), Namespace: pick(g, "", g.namespace()), Name: pick(g, "", "", "", g.name())}
		})}},
		pick(g, storage.Filter{Names: set(g.name)}, storage.Filter{Namespaces: set(g.namespace)},
			storage.Filter{Shards: set(func() string { return pick(g, "alpha", "beta") })}),
		pick(g, storage.Filter{NameContains: []string{pick(g, "_", "%", "a", "é", "\xc3", "\x00", "\x02", "")}},
			storage.Filter{Since: moment()}, storage.Filter{Before: moment()}, storage.Filter{PreferredOnly: true}),
		pick(g, storage.Filter{Exports: []storage.ExportTerm{{
			Name: export.Name, Workspaces: some(g, 1, func() string { return export.Workspace }), BoundOnly: g.IntN(4) == 0, TargetOnly: g.IntN(4) == 0,
			Identity: pick(g, "", "old", "new"),
		}}}, storage.Filter{Owners: []storage.OwnerTerm{{
			UIDs: pick(g, nil, nil, []string{}, []string{"u"}, []string{"u", "v"}), Name: pick(g, "", "o", "p\x00"), Kind: pick(g, "", "K"), Group: pick(g, "", "apps"),
		}}}),
	)
}

func (g generator) filter() (filter storage.Filter) {
	for range pick(g, 0, 1, 1, 1, 2, 3) {
		filter = filter.And(g.filterTerm())
	}
	return filter
}

func (g generator) order() []storage.Sort {
	return some(g, 2, func() storage.Sort {
		sort := storage.Sort{Descending: g.IntN(2) == 0, By: pick(g, storage.SortByPath, storage.SortByNamespace, storage.SortByName,
			storage.SortByCreated, storage.SortByRevision, storage.SortByField, storage.SortByField)}
		if sort.By == storage.SortByField {
			sort.Field, sort.Quantity = g.path(false), g.IntN(3) == 0
		}
		return sort
	})
}
