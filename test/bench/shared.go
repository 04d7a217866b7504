package main

import (
	"context"
	"errors"
	"fmt"
)

// sharedData names what takes so long to load that scenarios use it in turn.
type sharedData int

const (
	thePeer sharedData = iota + 1
	theFleet
)

// shared holds that data once a scenario has asked for it.
type shared struct {
	loadedPeer  *clusterpedia
	loadedFleet *fleet
}

func (s *shared) Close() (err error) {
	if s.loadedPeer != nil {
		closing(&err, s.loadedPeer)
	}
	if s.loadedFleet != nil {
		closing(&err, s.loadedFleet)
	}
	*s = shared{}
	return err
}

// commonPeer returns Clusterpedia with the widgets of the comparison.
func (b *bench) commonPeer(ctx context.Context, w widgets) (*clusterpedia, error) {
	if b.loadedPeer == nil {
		b.loadedPeer = &clusterpedia{}
		if err := b.loadedPeer.start(ctx, b, w); err != nil {
			return nil, fmt.Errorf("run Clusterpedia: %w", err)
		}
	}
	return b.loadedPeer, nil
}

// commonFleet returns a mirroredFleet of -objects widgets.
func (b *bench) commonFleet(ctx context.Context) (_ *fleet, err error) {
	if b.loadedFleet == nil {
		b.loadedFleet, err = b.mirroredFleet(ctx, b.objects)
	}
	return b.loadedFleet, err
}

// mirroredFleet returns four shards with their tenants, straight after the first sync.
func (b *bench) mirroredFleet(ctx context.Context, objects int) (*fleet, error) {
	f, err := b.newFleet(ctx, 4, objects/b.perWorkspace, b.perWorkspace)
	if err != nil {
		return nil, err
	}
	f.workspaces[0].Bind(quietExport)
	for i, workspace := range f.workspaces {
		workspace.Admit("greedy")
		for _, tenant := range tenants {
			if f.admits(tenant.workspaces, i) {
				workspace.Admit(tenant.name)
			}
		}
	}
	if err := f.syncAndSummarize(ctx); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}
