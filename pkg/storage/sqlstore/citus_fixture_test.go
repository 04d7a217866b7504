//go:build citus

package sqlstore_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/citus"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// installation is a database on Citus with the roles that the manual describes. Its fixture is the syncer's.
type installation struct {
	*fixture
	cluster  *citus.Cluster
	database string
	admin    views
	// Roles belong to a whole server, so their names are random.
	syncer, apiserver, analyst string
}

// newInstallation returns an empty database, in which Citus is not set up.
func newInstallation(t *testing.T, cluster *citus.Cluster) *installation {
	t.Helper()
	suffix := strings.ToLower(rand.Text())
	i := &installation{cluster: cluster, database: cluster.Empty(t), syncer: "syncer_" + suffix, apiserver: "apiserver_" + suffix, analyst: "analyst_" + suffix}
	i.fixture = &fixture{T: t, dsn: i.dsnOf(i.syncer)}
	i.admin = i.connect(cluster.Coordinator.DSN(i.database))
	i.admin.want("CREATE ROLE " + i.syncer + " LOGIN")
	i.setPassword(i.syncer)
	i.admin.want("GRANT CONNECT, CREATE ON DATABASE " + i.database + " TO " + i.syncer)
	return i
}

// newDistributed sets Citus up before the syncer first starts.
func newDistributed(t *testing.T, cluster *citus.Cluster) *installation {
	t.Helper()
	i := newInstallation(t, cluster)
	i.join()
	// Only now does the grant reach the workers.
	i.admin.want("GRANT CONNECT, CREATE ON DATABASE " + i.database + " TO " + i.syncer)
	i.migrate()
	i.must(i.distribute())
	i.grant()
	return i
}

// setPassword gives a role the one with which the coordinator logs in to the workers.
func (i *installation) setPassword(role string) {
	i.admin.want("ALTER ROLE " + role + " PASSWORD '" + i.cluster.Coordinator.Password + "'")
}

func (i *installation) dsnOf(role string) string {
	dsn, _ := url.Parse(i.cluster.Coordinator.DSN(i.database)) // It was made from a URL.
	dsn.User = url.UserPassword(role, i.cluster.Coordinator.Password)
	return dsn.String()
}

func (i *installation) connect(dsn string) views {
	f := &fixture{T: i.T, dsn: dsn}
	return views{f, f.sql("")}
}

func (i *installation) join()    { i.must(i.cluster.Join(i.Context(), i.database)) }
func (i *installation) migrate() { i.fixture = newFixture(i.T, i.dsn) }

// grant runs the scripts of deploy/sql.
func (i *installation) grant() {
	i.Helper()
	for file, role := range map[string]string{"apiserver.sql": i.apiserver, "analyst.sql": i.analyst} {
		output, err := exec.CommandContext(i.Context(), i.cluster.Coordinator.Program("psql"), "--no-psqlrc", "--dbname", i.admin.dsn,
			"--file", "../../../deploy/sql/"+file, "--set", "role="+role).CombinedOutput()
		if err != nil {
			i.Fatalf("%s: %v\n%s", file, err, output)
		}
		i.setPassword(role)
	}
}

// distribute uses a Store of its own, as the command does.
func (i *installation) distribute() error {
	return i.reader(i.dsn, sqlstore.Options{}).store.Distribute(i.Context(), sqlstore.DistributeOptions{Shards: 6})
}

func (i *installation) newReader() *fixture {
	return i.reader(i.dsnOf(i.apiserver), sqlstore.Options{})
}

// clustersOn returns the first workspaces of the series c0, c1, … whose rows belong on a worker.
func (i *installation) clustersOn(worker *postgres.Cluster, count int) []string {
	return i.admin.rows(`SELECT 'c' || n FROM generate_series(0, 200) n
		JOIN pg_dist_shard_placement p ON p.shardid = get_shard_id_for_distribution_column('kcpedia_store.objects', 'c' || n)
		WHERE p.nodeport = $1 ORDER BY n LIMIT $2`, worker.Port, count)
}

// rowsOn asks a worker itself how many rows of a table it has that meet a condition.
func (i *installation) rowsOn(worker *postgres.Cluster, table, condition string) (total int) {
	i.Helper()
	conn := i.connect(worker.DSN(i.database)).conn
	defer conn.Close(i.Context())
	for _, shard := range i.admin.rows("SELECT shard_name FROM citus_shards WHERE table_name = $1::text::regclass AND nodeport = $2", "kcpedia_store."+table, worker.Port) {
		var count int
		i.must(conn.QueryRow(i.Context(), fmt.Sprintf("SELECT count(*) FROM %s WHERE %s", shard, condition)).Scan(&count))
		total += count
	}
	return total
}
