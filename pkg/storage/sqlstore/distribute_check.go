package sqlstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/kcpedia/kcpedia/pkg/storage"
)

// citusRequirements each select what is wrong, in as many rows as there are faults. Each relies on those before it.
var citusRequirements = []string{
	`SELECT format('belongs to the role %I: connect as that role, which is the syncer''s', pg_get_userbyid(relowner))
		FROM pg_class WHERE oid = 'kcpedia_store.objects'::regclass AND NOT pg_has_role(relowner, 'USAGE')`,
	`SELECT CASE WHEN EXISTS (SELECT FROM pg_available_extensions WHERE name = 'citus')
			THEN 'lacks the extension citus: as a superuser, run CREATE EXTENSION citus in it, on the coordinator and on each worker'
			ELSE 'is on a server that lacks the extension citus: install Citus, and add it to shared_preload_libraries' END
		WHERE NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')`,
	`SELECT 'is on a worker of Citus: connect to the coordinator' FROM pg_dist_local_group WHERE groupid <> 0`,
	`SELECT 'has no workers: as a superuser, run SELECT citus_add_node(HOST, PORT) in it for each'
		WHERE NOT EXISTS (SELECT FROM pg_dist_node WHERE groupid <> 0 AND noderole = 'primary' AND isactive AND shouldhaveshards)`,
	`SELECT 'does not know its coordinator''s address: as a superuser, run SELECT citus_set_coordinator_host(HOST, PORT) in it'
		WHERE NOT EXISTS (SELECT FROM pg_dist_node WHERE groupid = 0)`,
	`SELECT format('cannot use its worker %s:%s as the role %I (%s): check that the worker runs, and lets that role in from the coordinator',
			nodename, nodeport, current_user, result)
		FROM run_command_on_workers('SELECT 1') WHERE NOT success ORDER BY nodename, nodeport`,
}

// checkDistributable names what would make Distribute fail, before that locks anything.
func (s *Store) checkDistributable(ctx context.Context, session *session) error {
	if err := s.checkUndistributed(ctx, session); err != nil {
		return err
	}
	for _, query := range citusRequirements {
		faults, err := column[string](ctx, session, query)
		for _, fault := range faults {
			err = errors.Join(err, fmt.Errorf("%w: %s %s", storage.ErrMisconfigured, s.name, fault))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) checkUndistributed(ctx context.Context, session *session) error {
	head, err := s.readHead(ctx, session)
	switch {
	case err != nil:
		return err
	case head.distributed:
		return ErrAlreadyDistributed
	}
	return s.checkFormat(head.format)
}
