package apiserver

import (
	"context"

	"github.com/kcpedia/kcpedia/internal/directory"
)

// Only a fleet reader learns of workspaces and resources that are left only in
// history. kcp cannot be asked whether anyone else may read them.

// findKeptAPIs is for a fleet reader. It does nothing unless the request reads the past.
func (a *authorized) findKeptAPIs(ctx context.Context) (err error) {
	if a.past == 0 && !a.search.OfChanges() {
		return nil
	}
	// A resource that the directory has not heard of would be left out in silence.
	if err = a.directory.CatchUp(ctx); err == nil {
		a.keptAPIs, err = a.directory.KeptAPIs(ctx)
	}
	return err
}

// catchUpWithAPIs is for a request that covers many resources. One that the directory has not
// heard of, or that has gone since the first page of a list, would be left out in silence.
func (a *authorized) catchUpWithAPIs(ctx context.Context) (err error) {
	if a.keptAPIs != nil {
		return nil
	}
	if err := a.directory.CatchUp(ctx); err != nil {
		return err
	}
	snapshot := a.search.Snapshot()
	if a.apisChanged = snapshot != 0 && a.directory.APIsChangedAfter(snapshot); a.apisChanged && a.fleetReader {
		a.keptAPIs, err = a.directory.KeptAPIs(ctx)
	}
	return err
}

// resolveAt finds a scope's workspace as of a revision, or with 0 as it is now.
func (a *authorized) resolveAt(ctx context.Context, scope directory.Scope, revision int64) (directory.Resolved, error) {
	if a.fleetReader && a.search != nil && a.search.OfChanges() {
		return a.directory.ResolveLast(ctx, scope)
	}
	return a.directory.ResolveAt(ctx, scope, revision)
}
