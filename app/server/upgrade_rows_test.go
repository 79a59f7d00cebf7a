package server_test

import (
	"database/sql"
	"os"
	"testing"
	"time"

	"belfry/db"
)

// successors names, for a table that a migration has renamed or replaced, the tables
// that hold its rows now, each with a WHERE clause if it holds others too. Together they must have at least as many.
var successors = map[string][]string{
	"announcements": {
		"announced_states", "announced_notes", "announced_mentions", "announced_checks", "forge_closings", "former_drafts", "former_heads",
		"checks WHERE is_suite",
	},
	"letters": {"system_mails"},
}

func (s sample) migrate(t *testing.T, path string) {
	database, err := db.Open(t.Context(), db.Options{Path: path, Clock: func() time.Time { return s.manifest.Clock }, Throwaway: true})
	must(t, err)
	must(t, database.Close())
}

// migrated is the sample in today's format, so that many checks can share one migration.
func (s sample) migrated(t *testing.T) sample {
	path := s.databaseFile(t)
	s.migrate(t, path)
	var err error
	s.database, err = os.ReadFile(path)
	must(t, err)
	return s
}

// checkMigration migrates without starting Belfry, whose jobs would delete rows of their own accord.
func checkMigration(t *testing.T, s sample) {
	path := s.databaseFile(t)
	before := countRows(t, path)
	s.migrate(t, path)
	after := countRows(t, path)

	for table, had := range before {
		has := after[table]
		for _, successor := range successors[table] {
			has += countRowsOf(t, path, successor)
		}
		if has < had {
			t.Errorf("%s had %d rows and has %d; if they have moved, list their tables in successors", table, had, has)
		}
	}

	file, err := db.OpenFile(path)
	must(t, err)
	defer file.Close()
	must(t, file.Verify(t.Context())) // PRAGMA integrity_check and foreign_key_check
}

func countRows(t *testing.T, path string) map[string]int {
	conn, err := sql.Open("sqlite3", path)
	must(t, err)
	defer conn.Close()
	tables, err := conn.Query("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%'")
	must(t, err)
	defer tables.Close()
	counts := map[string]int{}
	for tables.Next() {
		var table string
		must(t, tables.Scan(&table))
		counts[table] = countRowsOf(t, path, table)
	}
	must(t, tables.Err())
	return counts
}

func countRowsOf(t *testing.T, path, table string) (rows int) {
	conn, err := sql.Open("sqlite3", path)
	must(t, err)
	defer conn.Close()
	must(t, conn.QueryRow("SELECT count(*) FROM "+table).Scan(&rows))
	return rows
}
