//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"belfry/e2e/rig"
)

// The size of a database that has been lived in.
const (
	fullPeople = 2000
	fullRepos  = 3000
	fullLines  = 500
)

func fullRepo(i int) string { return fmt.Sprintf("service-%04d", i) }

// fill gives a Belfry the people sample0 and so on, private repositories in acme, and for each person
// an inbox with its delivery log. One person's rows are made by real events, and the others' are copies.
func (b belfrySide) fill() database {
	b.t.Helper()
	b.addPeople(fullPeople)
	repeat(b.t, fullRepos, 16, func(i int) error {
		return succeed(b.API, http.MethodPost, "/api/orgs/acme/repos", rig.JSON{"name": fullRepo(i), "private": true})
	})
	b.addWatchers(1)
	b.API.As(sample(0)).Put(inboxAPI+"/preferences", rig.JSON{"event": "issue:opened", "channel": "email", "mode": "off"})
	repeat(b.t, fullLines, 16, func(int) error { return b.openIssue() })
	b.repo.As(sample(0)).Delete("/subscription")

	rows := openDatabase(b.t, b.Env["BELFRY_DB"])
	rows.do("PRAGMA cache_size = -262144")
	rows.do("UPDATE deliveries SET finished_at = finished_at - (?1 - id) * 29 * 86400000 / ?1", fullLines) // a month of logs
	for _, table := range []string{"inbox_lines", "notifications", "deliveries"} {
		columns := rows.text("SELECT group_concat(name) FROM pragma_table_info('" + table + "') WHERE name NOT IN ('id', 'user_id')")
		rows.do(`CREATE TEMP TABLE originals AS SELECT * FROM ` + table + ` WHERE user_id = (SELECT id FROM users WHERE login = 'sample0')`)
		for first := 0; first < fullLines; first += 50 { // Belfry waits only ten seconds for the file.
			rows.do(`INSERT INTO `+table+` (user_id, `+columns+`) SELECT u.id, r.`+strings.ReplaceAll(columns, ",", ", r.")+`
				FROM originals r CROSS JOIN users u ON u.login GLOB 'sample[1-9]*' WHERE r.rowid > ?1 AND r.rowid <= ?1 + 50`, first)
			time.Sleep(150 * time.Millisecond)
		}
		rows.do("DROP TABLE originals")
	}
	rows.do("PRAGMA wal_checkpoint(TRUNCATE)")
	return rows
}

func (d database) text(query string) (text string) {
	d.t.Helper()
	rig.Must(d.t, d.QueryRow(query).Scan(&text))
	return text
}

// longestWriteDuring has a bystander make a small write every 10 ms while the work runs, and gives the slowest.
func (b belfrySide) longestWriteDuring(work func()) (longest time.Duration) {
	done, ended := make(chan struct{}), make(chan error, 1)
	go func() {
		var err error
		for i := 0; err == nil; i++ {
			select {
			case <-done:
				ended <- nil
				return
			case <-time.After(10 * time.Millisecond):
			}
			longest = max(longest, timed(func() {
				err = succeed(b.API.As(sample(fullPeople-1)), http.MethodPut, inboxAPI+"/mail", rig.JSON{"excerpts": i%2 == 0})
			}))
		}
		ended <- err
	}()
	work()
	close(done)
	rig.Must(b.t, <-ended)
	return longest
}
