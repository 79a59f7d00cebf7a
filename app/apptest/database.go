package apptest

import (
	"bytes"
	"database/sql"
	"os"
)

// SQL opens the database file beside Belfry, to look at what no page shows.
func (a *App) SQL() *sql.DB {
	a.T.Helper()
	conn := openBeside(a.Config.DB)
	a.T.Cleanup(func() { a.Must(conn.Close()) })
	return conn
}

// Column reads the only column of a query.
func Column[T any](a *App, query string, args ...any) (values []T) {
	a.T.Helper()
	rows, err := a.home.inspector.Query(query, args...)
	a.Must(err)
	defer rows.Close()
	for rows.Next() {
		var value T
		a.Must(rows.Scan(&value))
		values = append(values, value)
	}
	a.Must(rows.Err())
	return values
}

// Rows counts the rows of a table, which may be followed by a WHERE clause.
func (a *App) Rows(table string) int {
	a.T.Helper()
	return Column[int](a, "SELECT count(*) FROM "+table)[0]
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
	conn := a.home.inspector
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
