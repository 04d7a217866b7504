package kubeapiserver

import (
	"bytes"
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/kcpedia/kcpedia/pkg/kubeapiserver/internal/table"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// rowCacheBytes bounds the cache, in which a row counts with its object's body and rowEntryBytes.
	rowCacheBytes, rowEntryBytes = 16 << 20, 256
	// rememberedRows is how many rows are remembered as having been printed once.
	rememberedRows = 1 << 14
)

// rowKey is all that a table's row is made from, but for the body.
type rowKey struct {
	revision             int64
	cluster, path, shard string

	table                         *table.Convertor
	format                        format
	qualifyNames, workspaceColumn bool
}

type cachedRow struct {
	body []byte
	table.Printed
}

func (r cachedRow) bytes() int { return rowEntryBytes + cap(r.body) + r.Size() }

// rowCache holds the rows of tables. A row is given only for the very body that it was printed from, so
// nothing has to be invalidated. One gets in when it is printed for the second time, and room is made at random.
type rowCache struct {
	mu    sync.RWMutex
	rows  map[rowKey]cachedRow
	bytes int
	// printed holds a hash of each row at its remainder, until another takes the place.
	printed [rememberedRows]atomic.Uint64
}

var rowSeed = maphash.MakeSeed()

func (e *encoder) rowKey(object *storage.Object, convertor *table.Convertor) rowKey {
	return rowKey{
		revision: object.Revision, cluster: object.Cluster, path: object.Path, shard: object.Shard,
		table: convertor, format: e.format, qualifyNames: e.QualifyNames, workspaceColumn: e.WorkspaceColumn,
	}
}

func (c *rowCache) get(key rowKey, body []byte) (table.Printed, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	row, held := c.rows[key]
	return row.Printed, held && bytes.Equal(row.body, body)
}

// offer is given a row that has just been appended to the output, from an index on.
func (c *rowCache) offer(key rowKey, body []byte, row *table.Row, output []byte, from int) {
	hash := maphash.Comparable(rowSeed, key)
	if c.printed[hash%rememberedRows].Swap(hash) != hash {
		return
	}
	printed, ok := row.Printed(output, from)
	if !ok {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.rows == nil {
		c.rows = map[rowKey]cachedRow{}
	}
	c.remove(key)
	c.rows[key] = cachedRow{bytes.Clone(body), printed}
	c.bytes += c.rows[key].bytes()
	for key := range c.rows {
		if c.bytes <= rowCacheBytes {
			break
		}
		c.remove(key)
	}
}

func (c *rowCache) remove(key rowKey) {
	if row, held := c.rows[key]; held {
		c.bytes -= row.bytes()
		delete(c.rows, key)
	}
}
