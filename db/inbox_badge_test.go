package db

import (
	"fmt"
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

func TestTheBadgeKeepsOutOneRepositoryWhileAnotherChanges(t *testing.T) {
	t.Parallel()
	d := filledInbox(t, fmt.Sprintf(fillInbox, 36)+`
DELETE FROM grants;
INSERT INTO org_members VALUES (1, 1, 0);
INSERT INTO member_grants SELECT id, 1, 1, 7, 1 FROM repos;
UPDATE threads SET is_confidential = 1 WHERE id = 5;`)
	var badges Badges
	// Of the 27 unread lines, repositories 3 to 9 have three each. Thread 5 is in repository 6.
	for _, step := range []struct {
		change string
		want   int
	}{
		{"SELECT 1", 26},
		{"DELETE FROM member_grants WHERE repo_id = 3", 23},
		{"UPDATE member_grants SET kinds = 2 WHERE repo_id = 4", 20},
		{"INSERT INTO mutes (user_id, repo_id) VALUES (1, 3), (1, 5)", 17},
		{"INSERT INTO mutes (user_id, is_bots) VALUES (1, 1); UPDATE inbox_lines SET sole_actor_id = -1 WHERE repo_id IN (4, 5, 7)", 14},
		{"UPDATE repos SET public_kinds = 7 WHERE id = 8; DELETE FROM member_grants WHERE repo_id = 8", 14},
		{"UPDATE repos SET public_kinds = 0 WHERE id = 8", 11},
		{"DELETE FROM repos WHERE id = 8; DELETE FROM member_grants WHERE repo_id = 9", 8},
		{"DELETE FROM mutes; UPDATE member_grants SET kinds = 7", 17},
	} {
		if _, err := d.writer.Exec(step.change); err != nil {
			t.Fatal(err)
		}
		if got, err := badges.Count(t.Context(), d.Queries, 1, 1); err != nil || got != step.want {
			t.Fatalf("after %s the badge is %d, want %d (%v)", step.change, got, step.want, err)
		}
	}
}
