package sqlstore_test

import (
	"crypto/rand"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/kcpedia/kcpedia/pkg/storage"
	"github.com/kcpedia/kcpedia/pkg/storage/sqlstore"
	"github.com/kcpedia/kcpedia/test/env/postgres"
)

// lockedDown is an empty database that gives PUBLIC nothing, with a role for
// the syncer that is no superuser. Roles belong to the whole server, so their
// names are random.
type lockedDown struct {
	*fixture
	syncer string
}

func newLockedDown(t *testing.T) lockedDown {
	t.Parallel()
	d := lockedDown{&fixture{T: t, dsn: postgres.Database(t)}, "syncer_" + strings.ToLower(rand.Text())}
	database := d.dsn[strings.LastIndex(d.dsn, "/")+1 : strings.Index(d.dsn, "?")]
	d.sql("CREATE ROLE " + d.syncer + " LOGIN; REVOKE ALL ON DATABASE " + database + " FROM PUBLIC; GRANT CONNECT ON DATABASE " + database + " TO " + d.syncer +
		"; ALTER DEFAULT PRIVILEGES FOR ROLE " + d.syncer + " REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC; CREATE SCHEMA kcpedia AUTHORIZATION " + d.syncer)
	return d
}

// login gives a role a password, and returns its DSN.
func (d lockedDown) login(role string) string {
	dsn, err := url.Parse(d.dsn)
	d.must(err)
	password := rand.Text()
	d.sql("ALTER ROLE " + pgx.Identifier{role}.Sanitize() + " PASSWORD '" + password + "'")
	dsn.User = url.UserPassword(role, password)
	return dsn.String()
}

func (d lockedDown) viewsAs(dsn string) views {
	f := &fixture{T: d.T, dsn: dsn}
	return views{f, f.sql("")}
}

// script runs a file of deploy/sql. It must fail with the words or, if there are none, succeed.
func (d lockedDown) script(words, file string, variables ...string) {
	d.Helper()
	cluster, err := postgres.Shared(d.Context())
	d.must(err)
	args := []string{"--no-psqlrc", "--dbname", d.dsn, "--file", "../../../deploy/sql/" + file}
	for _, variable := range variables {
		args = append(args, "--set", variable)
	}
	output, err := exec.CommandContext(d.Context(), cluster.Program("psql"), args...).CombinedOutput()
	if (err == nil) != (words == "") || !strings.Contains(string(output), words) {
		d.Fatalf("%s %v: %v, want %q:\n%s", file, variables, err, words, output)
	}
}

func (v views) wantNoTableRights(privileges string) {
	v.Helper()
	equal(v, "tables with "+privileges, v.rows(`SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
		WHERE nspname = 'kcpedia_store' AND relkind = 'r' AND has_table_privilege(c.oid, $1)`, privileges), nil)
}

func TestTheAnalystReadsTheViewsAndNothingElse(t *testing.T) {
	d := newLockedDown(t)
	role := `Ana "lyst's ` + rand.Text()
	d.script("start a syncer", "analyst.sql", "role="+role)
	d.sql("CREATE SCHEMA kcpedia_store AUTHORIZATION " + d.syncer)
	writer := views{fixture: newFixture(t, d.login(d.syncer))}
	writer.growTree()
	writer.putKCP(viewedSlices, "org", "s", `"spec":{"export":{"name":"e"}}`)
	writer.putKCP(viewedBindings, "org", "b", `"status":{"conditions":[{"lastTransitionTime":"2026-01-01T00:00:00Z"}],"boundResources":[{}],"exportPermissionClaims":[{}]}`)

	d.script("a role of its own", "analyst.sql", "role="+d.syncer)
	d.script("statement_timeout", "analyst.sql", "role="+role, "timeout=soon")
	d.script("", "analyst.sql", "role="+role)
	dsn := d.login(role)
	analyst := d.viewsAs(dsn)
	analyst.want("SHOW statement_timeout", "30s")
	writer.sql("CREATE VIEW kcpedia.later AS SELECT 1")
	for _, relation := range append(analyst.viewNames(), "objects_at(now())", "revision_at(now())", "resource_at(now(), 'apis.kcp.io', 'apibindings')") {
		if len(analyst.rows("SELECT * FROM "+relation)) == 0 {
			t.Errorf("%s is empty", relation)
		}
	}

	// The role's settings are only defaults, and the privileges must hold without them.
	analyst.want("SET default_transaction_read_only = off")
	analyst.want("SET search_path = ''")
	analyst.want("SELECT name FROM kcpedia.objects_at(now()) WHERE resource = 'apibindings'", "b")
	analyst.wantNoTableRights("SELECT, INSERT, UPDATE, DELETE, TRUNCATE, REFERENCES, TRIGGER")
	for _, statement := range []string{
		"SELECT * FROM kcpedia_store.objects", "SELECT * FROM kcpedia_store.states", "DELETE FROM kcpedia_store.history",
		"UPDATE kcpedia.kept_history SET oldest_revision = 0", "SELECT FROM kcpedia.kept_history FOR UPDATE", "CREATE TABLE kcpedia.mine ()",
	} {
		analyst.refuses("permission denied", statement)
	}

	d.script("", "analyst.sql", "role="+role, "timeout=1s")
	d.viewsAs(dsn).refuses("statement timeout", "SELECT pg_sleep(600)")
}

func TestTheApiserversRoleReadsAndCannotWrite(t *testing.T) {
	d := newLockedDown(t)
	early, late := "early"+rand.Text(), "late"+rand.Text()
	d.script("-v syncer=NAME", "apiserver.sql", "role="+early)
	d.script("", "apiserver.sql", "role="+early, "syncer="+d.syncer)
	d.fails(storage.ErrUnavailable, d.reader(d.login(early), sqlstore.Options{}).store.Ping(t.Context()))
	writer := newFixture(t, d.login(d.syncer))
	start := writer.head().Revision
	writer.Put(widgets, "org", widget("a", "2026-01-02T00:00:00Z"))
	d.script("a role of its own", "apiserver.sql", "role="+d.syncer)
	d.script("", "apiserver.sql", "role="+late)

	for _, role := range []string{early, late} {
		reader := d.reader(d.login(role), sqlstore.Options{})
		recent := storage.FieldTerm{Path: keys("spec"), Op: storage.FieldGreater, Values: []string{"2026-01-01T00:00:00Z"}}
		objects, _ := reader.list(storage.Query{Sources: []storage.Source{{Resource: widgets, Filter: storage.Filter{Fields: []storage.FieldTerm{recent}}}}})
		equal(t, "objects", len(objects), 1)
		_, err := reader.store.Get(t.Context(), objects[0].Key)
		d.must(err)
		equal(t, "changes", len(reader.changes(start)), 1)
		equal(t, "streams", len(reader.statuses()), 1)
		reader.fails(storage.ErrMisconfigured, reader.store.AddShards(t.Context(), []string{"beta"}))

		sql := d.viewsAs(reader.dsn)
		sql.wantNoTableRights("INSERT, UPDATE, DELETE, TRUNCATE")
	}
}
