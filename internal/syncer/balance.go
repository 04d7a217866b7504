package syncer

import (
	"slices"
	"strings"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// Each syncer holds a lease named memberPrefix + its ID + "/" + its --shards,
// which tells the others that it is there and which shards it would take.
const memberPrefix = "syncer/"

func memberLease(id string, shards []string) string {
	return memberPrefix + id + "/" + strings.Join(shards, ",")
}

// crew is the syncers and who holds which shard, as the leases showed at one moment.
type crew struct {
	// limits holds each member's --shards.
	limits  map[string][]string
	holders map[string]string
	loads   map[string]int
}

func readCrew(leases []storage.Lease) *crew {
	c := &crew{limits: map[string][]string{}, holders: map[string]string{}, loads: map[string]int{}}
	for _, lease := range leases {
		if strings.HasPrefix(lease.Name, memberPrefix) {
			shards := lease.Name[strings.LastIndex(lease.Name, "/")+1:]
			c.limits[lease.Holder] = strings.FieldsFunc(shards, func(r rune) bool { return r == ',' })
		} else if !strings.Contains(lease.Name, "/") {
			c.assign(lease.Name, lease.Holder)
		}
	}
	return c
}

func (c *crew) assign(shard, id string) {
	if c.holders[shard] != id {
		c.holders[shard] = id
		c.loads[id]++
	}
}

// hasLighter reports whether another member would take a shard, and holds at
// least margin fewer than id does.
func (c *crew) hasLighter(id, shard string, margin int) bool {
	for other, limit := range c.limits {
		if other != id && takes(limit, shard) && c.loads[other] <= c.loads[id]-margin {
			return true
		}
	}
	return false
}

// takes reports whether --shards allows a shard.
func takes(limit []string, shard string) bool {
	return len(limit) == 0 || slices.Contains(limit, shard)
}
