package syncer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/klog/v2"

	"github.com/kcpedia/kcpedia/internal/sleep"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

const (
	declareInterval = 2 * time.Second
	// sourcePatience is how long the rules, and so all shards, wait for a source that does not answer.
	sourcePatience = 2 * time.Second
	// applyRetryInterval is long because each attempt reads a resource from its start.
	applyRetryInterval = 15 * time.Second
)

// followRules keeps this syncer's rules declared, and acts on the sum of all the syncers'.
func (s *Syncer) followRules(ctx context.Context) {
	// History that a rule has cleared cannot be brought back, so it must be of these sources.
	if len(s.Rules) > 0 && s.isWrongSource(ctx) {
		return
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewInterval)
		defer cancel()
		_ = s.Store.WithdrawRules(ctx, s.ID) // They expire otherwise.
	}()
	for failing := false; ctx.Err() == nil; sleep.For(ctx, declareInterval) {
		callCtx, cancel := context.WithTimeout(ctx, storage.DeclarationLife/2)
		inForce, err := s.Store.DeclareRules(callCtx, storage.Declaration{Syncer: s.ID, HistoryRetention: s.HistoryRetention, Rules: s.Rules})
		cancel()
		if err == nil {
			s.setRules(ctx, inForce)
		} else if !failing && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Failed to store this syncer's rules; retrying")
		}
		failing = err != nil
	}
}

func (s *Syncer) isWrongSource(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, sourcePatience)
	defer cancel()
	return errors.Is(s.CheckSource(ctx), ErrWrongSource)
}

func (s *Syncer) setRules(ctx context.Context, inForce storage.RulesInForce) {
	before := s.rules.Swap(&inForce)
	if before == nil {
		before = &storage.RulesInForce{}
		close(s.rulesDeclared)
	}
	if len(inForce.Differing) > 0 && !slices.Equal(inForce.Differing, before.Differing) {
		klog.FromContext(ctx).Info("Other syncers have other rules or another retention: all of their drops, and the longest retention, hold while they run",
			"syncers", inForce.Differing)
	}
	if !maps.Equal(inForce.Relists, before.Relists) {
		for _, h := range s.heldShards() {
			if h.session != nil {
				h.session.Replan()
			}
		}
	}
	if inForce.Unapplied {
		sleep.Wake(s.rulesChanged)
	}
}

// awaitRules returns once the database follows this syncer's rules, or false when ctx ends.
func (s *Syncer) awaitRules(ctx context.Context) bool {
	select {
	case <-s.rulesDeclared:
		return true
	case <-ctx.Done():
		return false
	}
}

// relist may be called once awaitRules has returned true.
func (s *Syncer) relist(resource schema.GroupResource) int64 { return s.rules.Load().Relists[resource] }

// applyRules brings what is already stored in line with rules that have changed.
func (s *Syncer) applyRules(ctx context.Context) {
	logger := klog.FromContext(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.rulesChanged:
		}
		err := s.Store.ApplyRules(ctx, func(applied storage.AppliedRules) {
			logger.Info("Applied the changed rules to a resource", "resource", applied.Resource.GroupResource().String(),
				"version", applied.Resource.Version, "objects", applied.Objects, "pastStates", applied.PastStates)
		})
		if err != nil && ctx.Err() == nil {
			logger.Error(err, "Failed to apply the changed rules to stored objects; retrying")
			sleep.For(ctx, applyRetryInterval)
		}
	}
}

func (s *Syncer) trimHistory(ctx context.Context) {
	interval := min(s.HistoryRetention/2, time.Minute)
	for _, rule := range s.Rules {
		if rule.HistoryRetention != 0 {
			interval = min(interval, rule.HistoryRetention/2)
		}
	}
	for s.awaitRules(ctx) && sleep.For(ctx, interval) {
		if err := s.Store.Trim(ctx, s.rules.Load().HistoryRetention); err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Failed to drop old history; retrying")
		}
	}
}
