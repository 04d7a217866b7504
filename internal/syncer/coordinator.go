package syncer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/internal/syncer/shard"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

// reconcileInterval is how often the stored shards are compared with the sources' in any case.
const reconcileInterval = 30 * time.Second

// heldShard is a shard whose lease this syncer has.
type heldShard struct {
	url string
	// session is nil for a shard that is being removed.
	session *shard.Session
	stop    context.CancelFunc
}

// coordinator takes and gives up shards.
type coordinator struct {
	*Syncer
	running sync.WaitGroup

	member    storage.Lease
	renewed   time.Time
	freeSince map[string]time.Time
	// reconciled is the shards that the sources had at reconciledAt.
	reconciled   knownShards
	reconciledAt time.Time
}

// coordinate returns when ctx ends, or with an error that no retry will fix.
func (s *Syncer) coordinate(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	c := &coordinator{Syncer: s, freeSince: map[string]time.Time{}}
	defer c.running.Wait()
	defer c.releaseMembership(ctx)
	defer cancel()

	for started := false; ; {
		err := c.step(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, storage.ErrMisconfigured) && !started:
			return err
		}
		started = started || err == nil
		s.mu.Lock()
		s.storeError, s.storeReached = err, started
		s.mu.Unlock()

		select {
		case <-ctx.Done():
			return nil
		case <-s.shardsChanged:
		case <-time.After(balanceInterval):
		}
	}
}

func (c *coordinator) releaseMembership(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewInterval)
	defer cancel()
	if c.member.Name != "" {
		_ = c.Store.Release(ctx, c.member) // It expires otherwise.
	}
}

func (c *coordinator) step(ctx context.Context) error {
	callCtx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	for _, from := range c.sources {
		if err := from.CheckDatabase(callCtx); err != nil {
			return err
		}
	}
	if time.Since(c.renewed) >= renewInterval {
		member, err := c.Store.Acquire(callCtx, memberLease(c.ID, c.Shards), c.ID, leaseTTL)
		if err != nil {
			return fmt.Errorf("announce this syncer: %w", err)
		}
		c.member, c.renewed = member, time.Now()
	}
	leases, err := c.Store.Leases(callCtx)
	if err != nil {
		return fmt.Errorf("read the leases: %w", err)
	}

	shards, held := c.sources.shards(), c.heldShards()
	for name, h := range held {
		if url, exists := shards.urls[name]; h.session != nil && (exists && url != h.url || shards.lacks(name)) {
			h.stop()
		}
	}
	if !maps.Equal(shards.urls, c.reconciled.urls) || !slices.Equal(shards.complete, c.reconciled.complete) || time.Since(c.reconciledAt) >= reconcileInterval {
		if err := c.reconcileShards(ctx, callCtx, shards, held); err != nil {
			return err
		}
	}
	return c.balance(ctx, callCtx, shards.urls, readMembers(leases), held)
}

// balance takes the free shards that no less loaded syncer would. With none
// free, it gives one up if that makes the syncers more even.
func (c *coordinator) balance(ctx, callCtx context.Context, shards map[string]string, members *members, held map[string]*heldShard) error {
	names := slices.Sorted(maps.Keys(shards))
	free := map[string]time.Time{}
	for _, name := range names {
		// A lease in our own name is left from a session that could not release it.
		holder := members.holders[name]
		if !allowsShard(c.Shards, name) || held[name] != nil || holder != "" && holder != c.ID {
			continue
		}
		if free[name] = c.freeSince[name]; free[name].IsZero() {
			free[name] = time.Now()
		}
		if holder == "" && members.hasLessLoaded(c.ID, name, 1) && time.Since(free[name]) < takeoverDelay {
			continue
		}
		lease, err := c.Store.Acquire(callCtx, name, c.ID, leaseTTL)
		if errors.Is(err, storage.ErrLeaseHeld) {
			continue
		} else if err != nil {
			return fmt.Errorf("acquire shard %s: %w", name, err)
		}
		members.assign(name, c.ID)
		delete(free, name)
		c.mirror(ctx, lease, shards[name])
	}
	c.freeSince = free

	c.mu.Lock()
	c.leftToOthers = len(free)
	c.balanced = shards
	c.mu.Unlock()
	for _, name := range slices.Backward(names) {
		if h := held[name]; h != nil && len(free) == 0 && members.hasLessLoaded(c.ID, name, 2) {
			klog.FromContext(ctx).V(1).Info("Handing a shard to a syncer that has fewer", "shard", name)
			h.stop()
			break
		}
	}
	return nil
}

func (c *coordinator) mirror(ctx context.Context, lease storage.Lease, url string) {
	endpoint := c.sources.owner(lease.Name).Endpoint(lease.Name, url)
	session := shard.New(shard.Config{
		Lease:     lease,
		Store:     c.Store,
		Endpoint:  endpoint,
		Memory:    c.memory,
		ListEnds:  c.listEnds,
		Relist:    c.relist,
		Warning:   c.patterns.warning,
		Committed: func(delay time.Duration) { c.commitDelay.Observe(delay.Seconds()) },
		// The batch is prepared for searches while the store still has it in memory.
		LargeBatchCommitted: func() { sleep.Wake(c.deriveSoon) },
	})
	c.startWithLease(ctx, lease, &heldShard{url: url, session: session}, func(ctx context.Context) error {
		defer endpoint.Client.Close()
		if !c.awaitRules(ctx) {
			return ctx.Err()
		}
		klog.FromContext(ctx).Info("Mirroring a shard", "url", url)
		return session.Run(ctx)
	})
}

// startWithLease runs work under a lease, and lists the shard as held meanwhile.
func (c *coordinator) startWithLease(parent context.Context, lease storage.Lease, h *heldShard, work func(context.Context) error) {
	logger := klog.FromContext(parent).WithValues("shard", lease.Name)
	ctx, stop := context.WithCancel(klog.NewContext(parent, logger))
	h.stop = stop
	c.mu.Lock()
	c.held[lease.Name] = h
	c.mu.Unlock()

	c.running.Go(func() {
		defer stop()
		err := c.runWithLease(ctx, lease, work)
		if err != nil && ctx.Err() == nil {
			logger.Info("Stopped mirroring a shard, until its lease is acquired again", "err", err)
		} else if h.session != nil && parent.Err() == nil {
			logger.Info("Released a shard")
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.held, lease.Name)
		c.balanced = nil
	})
}

// reconcileShards records the shards, and removes the stored ones that their source no longer has.
func (c *coordinator) reconcileShards(ctx, callCtx context.Context, shards knownShards, held map[string]*heldShard) error {
	// A source that has not listed its shards may be offering one that has been removed since.
	if listed := shards.listed(); len(listed) > 0 {
		if err := c.Store.AddShards(callCtx, listed); err != nil {
			return fmt.Errorf("record the shards: %w", err)
		}
	}
	statuses, err := c.Store.Statuses(callCtx)
	if err != nil {
		return fmt.Errorf("read the streams: %w", err)
	}
	gone := map[string]bool{}
	for _, status := range statuses {
		if shards.lacks(status.Stream.Shard) {
			gone[status.Stream.Shard] = true
		}
	}
	if len(gone) == 0 {
		c.reconciled, c.reconciledAt = shards, time.Now()
	}
	for name := range gone {
		// This syncer's view of the source may be behind that of one which has added the shard.
		if held[name] != nil || !c.sources.owner(name).ConfirmGone(callCtx, name) {
			continue
		}
		lease, err := c.Store.Acquire(callCtx, name, c.ID, leaseTTL)
		if errors.Is(err, storage.ErrLeaseHeld) {
			continue
		} else if err != nil {
			return fmt.Errorf("acquire shard %s: %w", name, err)
		}
		c.startWithLease(ctx, lease, &heldShard{}, func(ctx context.Context) error {
			klog.FromContext(ctx).Info("Removing the objects of a shard that its source no longer has")
			return c.Store.RemoveShard(ctx, lease)
		})
	}
	return nil
}
