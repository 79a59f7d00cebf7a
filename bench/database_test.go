//go:build bench

package bench

import (
	"database/sql"
	"testing"
	"time"

	_ "github.com/mattn/go-sqlite3"

	"belfry/e2e/rig"
)

// database is a program's SQLite file, opened beside it.
type database struct {
	t *testing.T
	*sql.DB
}

func openDatabase(t *testing.T, path string) database {
	t.Helper()
	conn, err := sql.Open("sqlite3", path+"?_busy_timeout=60000&_journal_mode=WAL&_synchronous=FULL")
	rig.Must(t, err)
	conn.SetMaxOpenConns(1)
	t.Cleanup(func() { rig.Must(t, conn.Close()) })
	return database{t, conn}
}

func (d database) number(query string, args ...any) (n int) {
	d.t.Helper()
	rig.Must(d.t, d.QueryRow(query, args...).Scan(&n))
	return n
}

func (d database) text(query string, args ...any) (text string) {
	d.t.Helper()
	rig.Must(d.t, d.QueryRow(query, args...).Scan(&text))
	return text
}

func (d database) do(statement string, args ...any) {
	d.t.Helper()
	if _, err := d.Exec(statement, args...); err != nil {
		d.t.Fatalf("%v in %s", err, statement)
	}
}

// has takes a table and maybe a condition, as do count, want and awaitNone.
func (d database) has(rows string) bool {
	d.t.Helper()
	return d.number("SELECT EXISTS (SELECT 1 FROM "+rows+")") == 1
}

func (d database) count(rows string) int {
	d.t.Helper()
	return d.number("SELECT count(*) FROM " + rows)
}

func (d database) want(rows string, want int) {
	d.t.Helper()
	if got := d.count(rows); got != want {
		d.t.Fatalf("%d rows of %s, want %d", got, rows, want)
	}
}

func (d database) awaitNone(rows string) {
	d.t.Helper()
	await(d.t, "the last of "+rows, 10*time.Millisecond, func() bool { return !d.has(rows) })
}

func (d database) userID(login string) int {
	d.t.Helper()
	return d.number("SELECT id FROM users WHERE login = ?", login)
}

func (d database) repoID(slug string) int {
	d.t.Helper()
	return d.number("SELECT id FROM repos WHERE slug = ?", slug)
}
