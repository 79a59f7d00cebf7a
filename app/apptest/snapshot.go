package apptest

import (
	"context"
	"database/sql"

	"github.com/mattn/go-sqlite3"
)

// Snapshot is a copy of the database, for a test that tries many changes from one state.
type Snapshot struct {
	app      *App
	database []byte
	watcher  *sql.Conn
	everyRow *sql.Stmt
	rows     string // what everyRow read at first
	// SQLite's data_version changes with each commit. At this one the rows were still those of the copy.
	unchangedAt int
}

// Save does the work that is due, and copies the database.
func (a *App) Save() *Snapshot {
	a.T.Helper()
	a.Settle()
	ctx, s := context.Background(), &Snapshot{app: a}
	a.Must(withConnection(a.home.inspector, func(conn *sqlite3.SQLiteConn) (err error) {
		s.database, err = conn.Serialize("main")
		return err
	}))
	query := Column[string](a, `SELECT 'SELECT group_concat(r) FROM (' || group_concat(
		'SELECT ' || (SELECT group_concat('quote("' || c.name || '")', ' || ') FROM pragma_table_info(t.name) c) || ' AS r FROM ' || t.name,
		' UNION ALL ') || ')' FROM sqlite_schema t WHERE t.type = 'table'`)[0]
	var err error
	s.watcher, err = a.SQL().Conn(ctx)
	a.Must(err)
	a.T.Cleanup(func() { a.Must(s.watcher.Close()) })
	s.everyRow, err = s.watcher.PrepareContext(ctx, query)
	a.Must(err)
	a.T.Cleanup(func() { a.Must(s.everyRow.Close()) })
	a.Must(s.everyRow.QueryRow().Scan(&s.rows))
	return s
}

// HasChanged tells whether any row of any table differs from the copy.
func (s *Snapshot) HasChanged() bool {
	s.app.T.Helper()
	var version int
	s.app.Must(s.watcher.QueryRowContext(context.Background(), "PRAGMA data_version").Scan(&version))
	if version == s.unchangedAt {
		return false
	}
	var rows string
	s.app.Must(s.everyRow.QueryRow().Scan(&rows))
	if rows != s.rows {
		return true
	}
	s.unchangedAt = version
	return false
}

// Restore does the work that is due, and puts the copy back. Belfry keeps running, with whatever it holds in memory.
func (s *Snapshot) Restore() {
	s.app.T.Helper()
	s.app.Settle()
	s.app.Must(s.app.home.restore(s.database))
}
