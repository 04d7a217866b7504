package sqlstore

import (
	"context"
	"sync"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	// cacheBytes bounds the cache, in which a body takes its capacity and entryBytes, and its object about objectBytes.
	cacheBytes, entryBytes, objectBytes = 40 << 20, 64, 384
	// rememberedMisses is how many bodies are remembered as having been read once.
	rememberedMisses = 1 << 16
)

// bodyCache holds bodies by ID, so that a page that has been read before costs the
// database only its search. It holds no answers: every list asks the database for its rows.
//
// Nothing has to be invalidated. A body changes only to lose a field that a rule drops,
// and its rows then have another size. A body of a first page also has its object, which
// stays the same for as long as its revision is the object's newest.
//
// A body gets in when it is read for the second time, which keeps out a list that passes
// over the whole fleet. Room is made at random, so a hit writes nothing.
type bodyCache struct {
	mu sync.RWMutex
	// epoch is the database's. One that is restored while its clock is behind can use an ID again.
	epoch  string
	bodies map[int64]cachedBody
	bytes  int
	// missed holds each ID at its remainder, until another takes the place.
	missed [rememberedMisses]int64
}

type cachedBody struct {
	content []byte
	// object may be nil.
	object *storage.Object
}

func (b cachedBody) bytes() int {
	if b.object == nil {
		return cap(b.content) + entryBytes
	}
	return cap(b.content) + entryBytes + objectBytes + len(b.object.Path) + len(b.object.Name)
}

// fill gives each row its content, or a brief one its object, if that is cached, and returns the other rows.
func (c *bodyCache) fill(epoch string, rows []*row) (missing []*row) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if epoch != c.epoch {
		return rows
	}
	for _, r := range rows {
		switch body, held := c.bodies[r.body]; {
		case !held || len(body.content) != int(r.size):
			missing = append(missing, r)
		case !r.brief:
			r.content = body.content
		case body.object != nil && body.object.Revision == r.rev:
			r.whole = body.object
		default:
			missing = append(missing, r)
		}
	}
	return missing
}

// read gives rows their content from the database, and offers it to the cache.
func (c *bodyCache) read(ctx context.Context, s *session, epoch string, rows []*row) error {
	err := readContent(ctx, s, rows, false)
	if err == nil && len(rows) > 0 {
		c.offer(epoch, rows)
	}
	return err
}

func (c *bodyCache) offer(epoch string, rows []*row) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if epoch != c.epoch || c.bodies == nil {
		c.epoch, c.bodies, c.bytes = epoch, map[int64]cachedBody{}, 0
	}
	for _, r := range rows {
		missed := &c.missed[r.body%rememberedMisses]
		if *missed == r.body && len(r.content) <= bodyBudget {
			body := cachedBody{r.content, r.whole}
			c.remove(r.body)
			c.bodies[r.body] = body
			c.bytes += body.bytes()
		}
		*missed = r.body
	}
	for id := range c.bodies {
		if c.bytes <= cacheBytes {
			break
		}
		c.remove(id)
	}
}

func (c *bodyCache) remove(id int64) {
	if body, held := c.bodies[id]; held {
		c.bytes -= body.bytes()
		delete(c.bodies, id)
	}
}
