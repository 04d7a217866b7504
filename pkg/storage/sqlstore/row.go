package sqlstore

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kcpedia/kcpedia/internal/health"
	"github.com/kcpedia/kcpedia/internal/jsonscan"
	"github.com/kcpedia/kcpedia/internal/match"
	"github.com/kcpedia/kcpedia/internal/nameid"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// rowKey is an object's key within its resource, as stored.
type rowKey struct {
	cluster, namespace, name string
}

func newRowKey(cluster, namespace, name string) rowKey {
	return rowKey{keyText(cluster), keyText(namespace), keyText(name)}
}

func (k rowKey) compare(other rowKey) int {
	return cmp.Or(cmp.Compare(k.cluster, other.cluster), cmp.Compare(k.namespace, other.namespace), cmp.Compare(k.name, other.name))
}

func resourceID(resource schema.GroupVersionResource) int64 {
	return nameid.Of(resource.Group, resource.Version, resource.Resource)
}

// workspaceAttributes are what an object takes from its workspace, and not from its content.
type workspaceAttributes struct {
	path      string
	export    storage.ExportRef
	preferred bool
}

// storedHealth is a row's health. Its state is empty in a row from an older release, until a syncer fills it in.
type storedHealth struct {
	state, reason string
	since         *time.Time
}

func healthOf(body []byte) storedHealth {
	status := health.Of(body)
	stored := storedHealth{state: string(status.State), reason: strings.Clone(escape(status.Reason))}
	if !status.Since.IsZero() {
		stored.since = new(status.Since)
	}
	return stored
}

// row is one state of an object, in the objects or the history table. Its text
// is escaped.
type row struct {
	// These are read to serve it.
	res int64
	rowKey
	workspaceAttributes
	rev, body int64
	stream    int64
	size      int32
	shard     string
	target    storage.ExportRef

	// These are read to replace it.
	uid                  string
	digest               []byte
	createdAt, changedAt time.Time
	deletingSince        *time.Time
	labels, owners, refs []byte
	health               storedHealth
	authorship

	// These are set in history.
	revTo             int64
	endedAt           time.Time
	deleted, lastBody bool
	endedByMirror     bool

	// brief says that a search has read only rev, body and size. whole is then the object, once it is known.
	brief bool
	whole *storage.Object

	// content is the body, and doc its jsonb copy, where they are at hand.
	content, doc []byte
	// rules, unless nil, have made the content of the original.
	rules    *resourceRules
	original []byte
}

var (
	servedColumns = []string{"res", "cluster", "namespace", "name", "path", "export_cluster", "export_name", "preferred",
		"rev", "body", "size", "shard", "target_workspace", "target_name", "stream"}
	allColumns = slices.Concat(servedColumns, []string{"uid", "digest", "created_at", "changed_at",
		"deleting_since", "labels", "owners", "health", "health_reason", "health_since", "refs", "manager", "manager_ties", "by_mirror"})
	historyColumns = slices.Concat(allColumns, []string{"rev_to", "ended_at", "deleted", "last_body", "ended_by_mirror"})

	servedList = "o." + strings.Join(servedColumns, ", o.")
	allList    = "o." + strings.Join(allColumns, ", o.")
)

// served returns where to scan servedColumns, followed by more.
func (r *row) served(more ...any) []any {
	return r.appendServed(make([]any, 0, len(servedColumns)+len(more)), more...)
}

func (r *row) appendServed(fields []any, more ...any) []any {
	return append(append(fields, &r.res, &r.cluster, &r.namespace, &r.name, &r.path, &r.export.Workspace, &r.export.Name, &r.preferred,
		&r.rev, &r.body, &r.size, &r.shard, &r.target.Workspace, &r.target.Name, &r.stream), more...)
}

// all returns the fields of allColumns, followed by more. They are pointers for writing too, since
// a value would be copied to the heap.
func (r *row) all(more ...any) []any {
	return append(r.appendServed(make([]any, 0, len(allColumns)+len(more)), &r.uid, &r.digest, &r.createdAt, &r.changedAt, &r.deletingSince,
		&r.labels, &r.owners, &r.health.state, &r.health.reason, &r.health.since, &r.refs, &r.manager, &r.managerTies, &r.byMirror), more...)
}

func (r *row) historyValues() []any {
	return r.all(&r.revTo, &r.endedAt, &r.deleted, &r.lastBody, &r.endedByMirror)
}

// objectColumns are those that a row of objects is written with, where indexed is the engine's.
func objectColumns(indexed bool) []string {
	if indexed {
		return slices.Concat(allColumns, []string{"terms"})
	}
	return allColumns
}

func (r *row) objectValues(indexed bool) []any {
	if indexed {
		return r.all(r.terms())
	}
	return r.all()
}

func bodyColumns(indexed bool) []string {
	if indexed {
		return []string{"id", "body", "res", "cluster", "namespace", "name", "doc"}
	}
	return []string{"id", "body"}
}

func (r *row) bodyValues(indexed bool) []any {
	if indexed {
		return []any{&r.body, &r.content, &r.res, &r.cluster, &r.namespace, &r.name, &r.doc}
	}
	return []any{r.body, r.content}
}

// newRow fills in what follows from an object's content.
func newRow(key rowKey, body []byte, target storage.ExportRef) *row {
	r := &row{rowKey: key, target: target, size: int32(len(body)), content: body, doc: document(body), health: healthOf(body)}
	r.findReferences(body)
	r.digest = digestOf(body, target)
	if scanner := jsonscan.New(r.doc); scanner.Find("metadata") {
		r.readMetadata(scanner)
	}
	return r
}

func (r *row) readMetadata(scanner *jsonscan.Scanner) {
	scanner.Members(func(key jsonscan.Value) {
		switch value := scanner.Value(); string(key.Text()) {
		case "uid":
			r.uid = value.String()
		case "creationTimestamp":
			r.createdAt = match.Timestamp(value.String())
		case "deletionTimestamp":
			if string(value) != "null" {
				r.deletingSince = new(match.Timestamp(value.String()))
			}
		case "labels":
			r.labels = value
		case "ownerReferences":
			r.owners = value
		}
	})
}

func digestOf(body []byte, target storage.ExportRef) []byte {
	digest := sha256.New()
	digest.Write(body)
	digest.Write(binary.BigEndian.AppendUint64(nil, uint64(nameid.Of(target.Workspace, target.Name))))
	return digest.Sum(nil)[:16]
}

func mapRef(ref storage.ExportRef, convert func(string) string) storage.ExportRef {
	return storage.ExportRef{Workspace: convert(ref.Workspace), Name: convert(ref.Name)}
}

// object returns the row as it is served.
func (r *row) object(resource schema.GroupVersionResource, body []byte) *storage.Object {
	name := r.name
	if strings.Contains(name, escapePrefix) {
		name = gjson.GetBytes(body, "metadata.name").Str
	}
	return &storage.Object{
		Key:       storage.Key{Resource: resource, Cluster: unescape(r.cluster), Namespace: unescape(r.namespace), Name: name},
		Revision:  r.rev,
		Path:      unescape(r.path),
		Shard:     r.shard,
		StreamID:  r.stream,
		Export:    mapRef(r.export, unescape),
		Target:    mapRef(r.target, unescape),
		Preferred: r.preferred,
		Body:      body,
	}
}

// The kinds of index term.
const (
	termLabel     = "label"
	termOwnerUID  = "owner-uid"
	termOwnerName = "owner-name"
	termExport    = "export"
)

// term is the entry in the index of terms for a key and value, both escaped.
func term(res int64, kind, key, value string) int64 {
	return res ^ nameid.Of(kind, key, value)
}

func (r *row) appendLabelTerms(terms []int64) []int64 {
	labels := jsonscan.New(r.labels)
	labels.Members(func(key jsonscan.Value) {
		terms = append(terms, term(r.res, termLabel, key.String(), labels.Value().String()))
	})
	return terms
}

func (r *row) terms() []int64 {
	terms := r.appendLabelTerms(make([]int64, 0, 8))
	for _, owner := range gjson.ParseBytes(r.owners).Array() {
		terms = append(terms, term(r.res, termOwnerUID, "", owner.Get("uid").Str), term(r.res, termOwnerName, "", owner.Get("name").Str))
	}
	for _, name := range []string{r.export.Name, r.target.Name} {
		if name != "" {
			terms = append(terms, term(r.res, termExport, "", name))
		}
	}
	return terms
}
