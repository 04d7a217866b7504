package sqlstore

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"
)

// minRangeKeys is how many keys make it worth asking first whether any row lies among them.
const minRangeKeys = 200

func (w *messageWriter) writeLookup(l *lookup, prepared bool) error {
	var args [][]byte
	var arrays, names, matches []string
	for i, column := range l.key {
		if column.texts != nil {
			arrays, args = append(arrays, fmt.Sprintf("$%d::text[]", i+1)), append(args, appendTexts(nil, column.texts))
		} else {
			arrays, args = append(arrays, fmt.Sprintf("$%d::bigint[]", i+1)), append(args, appendIntegers(nil, column.integers))
		}
		names, matches = append(names, column.name), append(matches, "o."+column.name+" = k."+column.name)
	}
	if l.distributed {
		// Citus cannot loop over the keys. It sends them all to the workers that have their clusters.
		clusters := slices.Compact(slices.Sorted(slices.Values(l.key[slices.Index(names, "cluster")].texts)))
		return w.writeBound(fmt.Sprintf("SELECT %s FROM kcpedia_store.%s o WHERE cluster = ANY($%d::text[]) AND (%s) IN (SELECT * FROM unnest(%s))",
			l.columns, l.table, len(args)+1, strings.Join(names, ", "), strings.Join(arrays, ", ")), pgtype.BinaryFormatCode, append(args, appendTexts(nil, clusters)), prepared)
	}
	// OFFSET 0 keeps this one probe of the index for each key, whatever the statistics say.
	query := fmt.Sprintf("SELECT o.* FROM unnest(%s) k (%s), LATERAL (SELECT %s FROM kcpedia_store.%s o WHERE %s OFFSET 0) o",
		strings.Join(arrays, ", "), strings.Join(names, ", "), l.columns, l.table, strings.Join(matches, " AND "))
	if first, last, ok := l.objectRange(names); ok && !prepared {
		// A list comes in the order of its keys. So in a first sync, one probe shows that none of a batch is stored.
		query += fmt.Sprintf(` WHERE (SELECT (cluster, namespace, name) <= ($9::text, $10::text, $11::text) FROM kcpedia_store.%s
			WHERE res = $5::bigint AND (cluster, namespace, name) >= ($6::text, $7::text, $8::text) ORDER BY cluster, namespace, name LIMIT 1)`, l.table)
		args = append(args, binary.BigEndian.AppendUint64(nil, uint64(l.key[0].integers[0])),
			[]byte(first.cluster), []byte(first.namespace), []byte(first.name), []byte(last.cluster), []byte(last.namespace), []byte(last.name))
	}
	return w.writeBound(query, pgtype.BinaryFormatCode, args, prepared)
}

// objectRange returns the least and the greatest key, if the lookup is of many objects of one resource.
func (l *lookup) objectRange(names []string) (first, last rowKey, ok bool) {
	resources := l.key[0].integers
	if !slices.Equal(names, []string{"res", "cluster", "namespace", "name"}) || len(resources) < minRangeKeys || slices.Min(resources) != slices.Max(resources) {
		return rowKey{}, rowKey{}, false
	}
	keys := make([]rowKey, len(resources))
	for i := range keys {
		keys[i] = rowKey{l.key[1].texts[i], l.key[2].texts[i], l.key[3].texts[i]}
	}
	return slices.MinFunc(keys, rowKey.compare), slices.MaxFunc(keys, rowKey.compare), true
}
