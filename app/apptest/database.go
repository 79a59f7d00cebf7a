package apptest

import (
	"bytes"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"sync"
	"time"

	"belfry/app/config"
	"belfry/db"
)

// FromDatabase starts on an existing database and its key file, in place of
// the sample accounts. Admin and As then use adminToken.
func FromDatabase(database, keyFile []byte, adminToken string) Option {
	return func(a *App) {
		a.isEmpty, a.token = true, adminToken
		a.SetEnv("BELFRY_SECRET_KEY", "")
		cfg, err := config.Load(a.env)
		a.Must(err)
		a.Must(os.WriteFile(cfg.DB, database, 0o600))
		a.Must(os.WriteFile(cfg.KeyFile(), keyFile, 0o600))
	}
}

var template struct {
	sync.Mutex
	file []byte
}

// migrated is an empty database. Migrating once for all tests saves most of their time.
func (a *App) migrated() []byte {
	template.Lock()
	defer template.Unlock()
	if template.file == nil {
		path := filepath.Join(a.T.TempDir(), "template.db")
		database, err := db.Open(context.Background(), db.Options{Path: path, Clock: time.Now, Throwaway: true})
		a.Must(err)
		a.Must(database.Close())
		template.file, err = os.ReadFile(path)
		a.Must(err)
	}
	return template.file
}

// SQL opens the database file beside Belfry, to look at what no page shows.
func (a *App) SQL() *sql.DB {
	a.T.Helper()
	conn, err := sql.Open("sqlite3", a.Config.DB+"?_busy_timeout=10000&_foreign_keys=on")
	a.Must(err)
	a.T.Cleanup(func() { a.Must(conn.Close()) })
	return conn
}

// Rows counts the rows of a table, which may be followed by a WHERE clause.
func (a *App) Rows(table string) (count int) {
	a.T.Helper()
	conn := a.SQL()
	defer conn.Close()
	a.Must(conn.QueryRow("SELECT count(*) FROM " + table).Scan(&count))
	return count
}

// WantRows checks what Rows counts.
func (a *App) WantRows(table string, want int) {
	a.T.Helper()
	if got := a.Rows(table); got != want {
		a.T.Fatalf("%s: want %d rows, got %d", table, want, got)
	}
}

// fileHolds tells whether the database's file or its write-ahead log has a text anywhere, even in space that is free.
func (a *App) fileHolds(text string) bool {
	a.T.Helper()
	// Closing a file drops this process's locks on it, so Belfry must not be running.
	a.Stop()
	defer a.Start()
	file, err := os.ReadFile(a.Config.DB)
	a.Must(err)
	log, err := os.ReadFile(a.Config.DB + "-wal")
	if !os.IsNotExist(err) {
		a.Must(err)
	}
	return bytes.Contains(file, []byte(text)) || bytes.Contains(log, []byte(text))
}

// WantErased does the work that is due, and checks that a text is neither in a table nor left in the file. It restarts Belfry.
func (a *App) WantErased(text string) {
	a.T.Helper()
	a.Settle()
	if tables := a.TablesHolding(text); len(tables) > 0 || a.fileHolds(text) {
		a.T.Fatalf("the database still has %q, in the tables %v", text, tables)
	}
}

// TablesHolding lists the tables in which any value contains a text.
func (a *App) TablesHolding(text string) (tables []string) {
	a.T.Helper()
	conn := a.SQL()
	defer conn.Close()
	const everyColumn = `
		SELECT t.name, group_concat('instr(CAST("' || c.name || '" AS BLOB), CAST(?1 AS BLOB))', ' OR ')
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' GROUP BY t.name`
	rows, err := conn.Query(everyColumn)
	a.Must(err)
	defer rows.Close()
	for rows.Next() {
		var table, condition string
		var holds bool
		a.Must(rows.Scan(&table, &condition))
		a.Must(conn.QueryRow(`SELECT EXISTS (SELECT 1 FROM "`+table+`" WHERE `+condition+`)`, text).Scan(&holds))
		if holds {
			tables = append(tables, table)
		}
	}
	a.Must(rows.Err())
	return tables
}
