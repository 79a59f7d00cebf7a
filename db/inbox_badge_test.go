package db

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-sqlite3"
)

// Deleting a row of these deletes the lines that depend on it too.
var takeTheirLinesAlong = []string{"connections", "repos", "threads"}

func TestTheBadgeHearsOfEveryLossOfAccess(t *testing.T) {
	t.Parallel()
	d, all := openTemporary(t), statements(t)
	schema := func(kind, name string) (definition string) {
		if err := d.writer.QueryRow("SELECT coalesce(max(sql), '') FROM sqlite_schema WHERE type = ? AND name = ?", kind, name).Scan(&definition); err != nil {
			t.Fatal(err)
		}
		return definition
	}
	read := columnsRead(t, d, "SELECT 1 FROM thread_readers")
	if !slices.Contains(read["grants"], "kinds") {
		t.Fatalf("thread_readers reads only %v", read)
	}
	for table, columns := range read {
		if schema("table", table) == "" {
			continue
		}
		if schema("trigger", "badge_"+table+"_deleted") == "" && !slices.Contains(takeTheirLinesAlong, table) {
			t.Errorf("access depends on %s: add the trigger badge_%[1]s_deleted", table)
		}
		head, when, _ := strings.Cut(schema("trigger", "badge_"+table+"_changed"), "WHEN")
		for _, column := range columns {
			if column != "id" && (!strings.Contains(head, " "+column) || !strings.Contains(when, "NEW."+column)) {
				t.Errorf("access depends on %s.%s: have the trigger badge_%[1]s_changed watch it", table, column)
			}
		}
		replace := regexp.MustCompile(`REPLACE (INTO )?` + table + `\b`)
		for name, statement := range all {
			if replace.MatchString(statement) {
				t.Errorf("%s replaces rows of %s, which fires no trigger: use ON CONFLICT DO UPDATE", name, table)
			}
		}
	}
}

// columnsRead lists, by table or view, the columns that SQLite needs for a statement.
func columnsRead(t *testing.T, d *DB, statement string) map[string][]string {
	t.Helper()
	conn, err := d.readers.Conn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	read := map[string][]string{}
	err = conn.Raw(func(driver any) error {
		c := driver.(*sqlite3.SQLiteConn)
		c.RegisterAuthorizer(func(action int, table, column, _ string) int {
			if action == sqlite3.SQLITE_READ && column != "" && !slices.Contains(read[table], column) {
				read[table] = append(read[table], column)
			}
			return sqlite3.SQLITE_OK
		})
		defer c.RegisterAuthorizer(nil)
		prepared, err := c.Prepare(statement)
		if err != nil {
			return err
		}
		return prepared.Close()
	})
	if err != nil {
		t.Fatal(err)
	}
	return read
}
