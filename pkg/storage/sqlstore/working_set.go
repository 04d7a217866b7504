package sqlstore

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// workingSet is the stored rows that a commit's requests touch. They say what they
// want, it is read in one round trip, and they keep it current for one another.
// It is read under the write lock, so a row cannot miss a change to its path or export.
type workingSet struct {
	// streams and lists hold nil for one that is wanted and does not exist.
	streams   map[int64]*stream
	lists     map[partKey]*list
	resources map[int64]*resourceRows
	paths     map[string]string
	// duplicates are the shards on which the clusters are not the originals.
	duplicates sets.Set[shardCluster]
	// outdated are the rows to refresh.
	outdated []outdatedRow
}

// resourceRows is a working set's part for one resource.
type resourceRows struct {
	resource
	// keys holds true for a key that is to be deleted.
	keys     map[rowKey]bool
	clusters sets.Set[string]

	served map[rowKey]*row
	// superseded holds the bodies only of copies that a deletion may bring back.
	superseded map[rowKey][]supersededCopy
	apis       map[shardCluster]api
}

// shardCluster is a cluster on a shard.
type shardCluster struct {
	shard, cluster string
}

type partKey struct {
	stream  int64
	cluster string
}

func keyOfPart(part storage.Part) partKey { return partKey{part.Stream.ID(), part.Cluster} }

func newWorkingSet() *workingSet {
	return &workingSet{streams: map[int64]*stream{}, lists: map[partKey]*list{}, resources: map[int64]*resourceRows{}, paths: map[string]string{}}
}

func (s *workingSet) wantStream(id int64)        { s.streams[id] = nil }
func (s *workingSet) wantList(part storage.Part) { s.lists[keyOfPart(part)] = nil }

// wantAttributes asks for what attributesOf needs, and for all the resource's streams.
func (s *workingSet) wantAttributes(of resource, cluster string) *resourceRows {
	rows := s.resources[of.ID]
	if rows == nil {
		rows = &resourceRows{
			resource: of, keys: map[rowKey]bool{}, clusters: sets.New(""),
			served: map[rowKey]*row{}, superseded: map[rowKey][]supersededCopy{}, apis: map[shardCluster]api{},
		}
		s.resources[of.ID] = rows
	}
	rows.clusters.Insert(cluster)
	return rows
}

func (s *workingSet) wantOps(of resource, ops []op) {
	for _, op := range ops {
		rows := s.wantAttributes(of, op.key.cluster)
		rows.keys[op.key] = rows.keys[op.key] || op.put == nil
	}
}

func (s *workingSet) wantRefreshed(outdated []outdatedRow) {
	s.outdated = append(s.outdated, outdated...)
	for _, r := range outdated {
		rows := s.wantAttributes(r.of, r.cluster)
		if _, wanted := rows.keys[r.rowKey]; !wanted {
			rows.keys[r.rowKey] = false
		}
	}
}

// queueReads takes the same number of statements however many requests there are.
func (s *workingSet) queueReads(session *session) {
	const streamColumns = "id, shard, res, identity, preferred, objects, last_contact"
	scanStream := func(found scanner) error {
		var st stream
		var contact sql.NullTime
		err := found.Scan(&st.ID, &st.Shard, &st.Res, &st.Identity, &st.Preferred, &st.Objects, &contact)
		if s.streams[st.ID] = &st; contact.Valid {
			st.LastContact = &contact.Time
		}
		return err
	}
	session.queueLookup("streams", streamColumns, []keyColumn{{name: "id", integers: slices.Collect(maps.Keys(s.streams))}}, scanStream)
	session.queueLookup("streams", streamColumns, []keyColumn{{name: "res", integers: slices.Collect(maps.Keys(s.resources))}}, scanStream)

	parts := []keyColumn{{name: "stream"}, {name: "cluster"}}
	for key := range s.lists {
		parts[0].integers, parts[1].texts = append(parts[0].integers, key.stream), append(parts[1].texts, key.cluster)
	}
	session.queueLookup("lists", "stream, cluster, token, fresh, seen", parts, func(found scanner) error {
		var l list
		err := found.Scan(&l.Stream, &l.Cluster, &l.Token, &l.Fresh, &l.Seen)
		s.lists[partKey{l.Stream, l.Cluster}] = &l
		return err
	})
	if len(s.resources) > 0 {
		s.queueAttributes(session)
		s.queueObjects(session)
	}
}

func (s *workingSet) queueAttributes(session *session) {
	type apiKey struct{ cluster, group, resource string }
	clusters, versions := sets.New[string](), map[apiKey][]*resourceRows{}
	keys := []keyColumn{{name: "cluster"}, {name: "api_group"}, {name: "resource"}}
	for _, rows := range s.resources {
		for cluster := range rows.clusters {
			clusters.Insert(cluster)
			key := apiKey{cluster, rows.APIGroup, rows.Resource}
			if versions[key] = append(versions[key], rows); len(versions[key]) == 1 {
				keys[0].texts, keys[1].texts, keys[2].texts = append(keys[0].texts, cluster), append(keys[1].texts, key.group), append(keys[2].texts, key.resource)
			}
		}
	}
	session.queueLookup("apis", "cluster, api_group, resource, shard, preferred_version, identity, export_cluster, export_name", keys, func(found scanner) error {
		var a api
		err := found.Scan(&a.Cluster, &a.APIGroup, &a.Resource, &a.Shard, &a.PreferredVersion, &a.Identity, &a.ExportCluster, &a.ExportName)
		for _, rows := range versions[apiKey{a.Cluster, a.APIGroup, a.Resource}] {
			rows.apis[shardCluster{a.Shard, a.Cluster}] = a
		}
		return err
	})
	names := sets.List(clusters.Delete(""))
	session.queueLookup("workspaces", "cluster, path", []keyColumn{{name: "cluster", texts: names}}, func(found scanner) error {
		var cluster, path string
		err := found.Scan(&cluster, &path)
		s.paths[cluster] = path
		return err
	})
	s.duplicates = session.queueDuplicates(names)
}

// objectKeys holds keys of the tables objects and superseded_copies.
type objectKeys []keyColumn

func newObjectKeys() objectKeys {
	return objectKeys{{name: "res"}, {name: "cluster"}, {name: "namespace"}, {name: "name"}}
}

func (k objectKeys) add(res int64, key rowKey) {
	k[0].integers = append(k[0].integers, res)
	k[1].texts, k[2].texts, k[3].texts = append(k[1].texts, key.cluster), append(k[2].texts, key.namespace), append(k[3].texts, key.name)
}

func (s *workingSet) queueObjects(session *session) {
	all, kept, deleted := newObjectKeys(), newObjectKeys(), newObjectKeys()
	for res, rows := range s.resources {
		for _, key := range slices.SortedFunc(maps.Keys(rows.keys), rowKey.compare) {
			if all.add(res, key); rows.keys[key] {
				deleted.add(res, key)
			} else {
				kept.add(res, key)
			}
		}
	}
	session.queueLookup("objects", allList, all, func(found scanner) error {
		r := &row{}
		err := found.Scan(r.all()...)
		if err == nil {
			s.resources[r.res].served[r.rowKey] = r
		}
		return err
	})
	scanCopy := func(found scanner) error {
		var c supersededCopy
		err := found.Scan(&c.Res, &c.Cluster, &c.Namespace, &c.Name, &c.Stream, &c.Rev, &c.Digest, &c.TargetWorkspace, &c.TargetName, &c.Body)
		if err == nil {
			superseded := s.resources[c.Res].superseded
			superseded[c.key()] = append(superseded[c.key()], c)
		}
		return err
	}
	const copyColumns = "res, cluster, namespace, name, stream, rev, digest, target_workspace, target_name, "
	session.queueLookup("superseded_copies", copyColumns+"CAST(NULL AS bytea)", kept, scanCopy)
	session.queueLookup("superseded_copies", copyColumns+"body", deleted, scanCopy)
}

// attributesOf returns the attributes of a stream's object in a cluster. previous is the
// same object's last state, or nil.
func (s *workingSet) attributesOf(cluster string, from *stream, previous *row) workspaceAttributes {
	path, rows := cmp.Or(s.paths[cluster], cluster), s.resources[from.Res]
	for _, serving := range []string{cluster, ""} {
		// An object of another identity belongs to a binding that has gone or is yet
		// to be seen. It must not be shown to this binding's provider.
		if a, ok := rows.apis[shardCluster{from.Shard, serving}]; ok && a.Identity == from.Identity {
			return workspaceAttributes{path, storage.ExportRef{Workspace: a.ExportCluster, Name: a.ExportName}, a.PreferredVersion == rows.Version}
		}
	}
	if previous != nil {
		return workspaceAttributes{path, previous.export, previous.preferred}
	}
	return workspaceAttributes{path: path, preferred: from.Preferred}
}
