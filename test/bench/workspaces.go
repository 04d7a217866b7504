package main

import (
	"context"
	"fmt"
	"time"
)

// footprint is what the two binaries took for a number of workspaces.
type footprint struct {
	workspaces                   int
	syncer, restarted, apiserver usage
	firstSync, restart, start    time.Duration
	postgresCPU                  time.Duration
	disk                         int
}

// manyWorkspaces measures memory at each size of -workspaces. A workspace has a
// LogicalCluster, a Workspace, two bindings, an admin's ClusterRoleBinding and a widget.
func (b *bench) manyWorkspaces(ctx context.Context) error {
	t := b.table("Workspaces on 4 shards, each with six objects", "Workspaces",
		"Syncer's peak and CPU: first sync", "Restart", "Apiserver's peak and CPU", "Until ready: first sync; restart; apiserver", "Postgres's CPU and disk")
	var measured []footprint
	for _, workspaces := range b.workspaces {
		m, err := b.footprintOf(ctx, workspaces)
		if err != nil {
			return fmt.Errorf("%d workspaces: %w", workspaces, err)
		}
		t.row(fmt.Sprint(workspaces), m.syncer.String(), m.restarted.String(), m.apiserver.String(),
			seconds(m.firstSync)+"; "+seconds(m.restart)+"; "+seconds(m.start), seconds(m.postgresCPU)+", "+megabytes(m.disk))
		measured = append(measured, m)
	}
	first, last := measured[0], measured[len(measured)-1]
	if more := last.workspaces - first.workspaces; more != 0 {
		each := func(from, to int) string { return fmt.Sprint((to-from)/more, " bytes") }
		t.row("Each one more", each(first.syncer.peak, last.syncer.peak), each(first.restarted.peak, last.restarted.peak),
			each(first.apiserver.peak, last.apiserver.peak), "", each(first.disk, last.disk))
	}
	return nil
}

func (b *bench) footprintOf(ctx context.Context, workspaces int) (m footprint, err error) {
	m.workspaces = workspaces
	f, err := b.newFleet(ctx, 4, workspaces, 1)
	if err != nil {
		return m, err
	}
	defer closing(&err, f)
	for i, workspace := range f.workspaces {
		if f.admits(tenantWorkspaces, i) {
			workspace.Admit("tenant")
		}
	}
	start, postgresBefore := time.Now(), cpuTime(b.postgres.Process)
	if err := f.syncAndSummarize(ctx); err != nil {
		return m, err
	}
	m.firstSync = time.Since(start)
	m.syncer, m.postgresCPU = usageOf(f.syncer.Process), cpuTime(b.postgres.Process)-postgresBefore
	if m.restart, err = (load{fleet: f}).restartSyncer(ctx, func() {}, liveSince(time.Time{})); err != nil {
		return m, err
	}
	m.restarted = usageOf(f.syncer.Process)

	start = time.Now()
	s, err := f.serve(ctx)
	if err != nil {
		return m, err
	}
	if err := f.askOfAllWorkspaces(ctx, s); err != nil {
		return m, err
	}
	m.start, m.apiserver = time.Since(start), usageOf(s.Process)
	return m, f.queryOne(ctx, "SELECT pg_database_size(current_database())", &m.disk)
}

// askOfAllWorkspaces checks answers for which an apiserver needs all that it keeps of workspaces and their roles.
func (f *fleet) askOfAllWorkspaces(ctx context.Context, s *server) error {
	page, last := fmt.Sprint(widgetsPath, "?limit=", pageSize), (len(f.workspaces)-1)/perOrganisation
	for _, question := range []struct {
		user, group, path string
		matches           func(int) bool
	}{
		{"reader", "system:masters", page, func(int) bool { return true }},
		{"reader", "system:masters", fmt.Sprintf("/clusters/root:org-%d:*%s", last, page), func(i int) bool { return i/f.perCluster/perOrganisation == last }},
		{"tenant", "tenants", page, func(i int) bool { return f.admits(tenantWorkspaces, i/f.perCluster) }},
	} {
		c, err := newClient(s.User(question.user, question.group))
		if err != nil {
			return err
		}
		// The roles may still be loading.
		if err := s.Process.WaitReady(ctx, patience, func(ctx context.Context) error {
			return unlessUnavailable(c.verify(ctx, f.widgets, request{path: question.path}, expectation{matches: f.where(question.matches), limit: pageSize}))
		}); err != nil {
			return err
		}
	}
	return nil
}
