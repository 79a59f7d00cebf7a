//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// series begins a statement that has the numbers i from 1 to count in the table series.
func series(count int) string {
	return fmt.Sprintf("WITH RECURSIVE series(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM series WHERE i < %d) ", count)
}

// copyRows inserts a copy of each row t that a query finds, with other values in some columns. It is how large data is made quickly.
func (d database) copyRows(with, table, from string, changed map[string]string) {
	var list string
	rig.Must(d.t, d.QueryRow("SELECT group_concat(name, ' ') FROM pragma_table_info(?) WHERE name <> 'id'", table).Scan(&list))
	columns := strings.Fields(list)
	values := make([]string, len(columns))
	for i, column := range columns {
		if values[i] = changed[column]; values[i] == "" {
			values[i] = "t." + column
		}
	}
	d.do(with + "INSERT INTO " + table + " (" + strings.Join(columns, ", ") + ") SELECT " + strings.Join(values, ", ") + " FROM " + from)
}

// addLines gives every thread without an event one, and an unread line for some of the sample people.
func (d database) addLines(readers, people int) {
	d.copyRows("", "events", "events t, threads n WHERE t.id = 1 AND NOT EXISTS (SELECT 1 FROM events WHERE thread_id = n.id)", map[string]string{"thread_id": "n.id"})
	d.do(series(readers) + fmt.Sprintf(`INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, sole_actor_id, needs_row_check)
SELECT t.id, u.id, t.repo_id, t.kind, e.id, e.id, e.id << 20, 1, 64, 1, 0, 0 FROM threads t CROSS JOIN events e ON e.thread_id = t.id CROSS JOIN series
CROSS JOIN users u ON u.login = 'sample' || ((t.id * %d + i) %% %d) WHERE t.number > 1`, readers, people))
	d.do("INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team) SELECT thread_id, user_id, event_id, 64, 0, '' FROM inbox_lines")
}

// fillRepo gives acme/api that many more issues, each in some people's inboxes.
func (b belfrySide) fillRepo(file database, threads, readers, people int) {
	b.addPeople(people)
	file.copyRows(series(threads), "threads", "threads t, series WHERE t.id = 1", map[string]string{"number": "1 + i"})
	file.addLines(readers, people)
}

// fillConnection makes the connection big, with 3,000 repositories of 5 threads and 2,000 people. Each thread is in 10 inboxes.
func (b belfrySide) fillConnection(file database) {
	const repos, people = 3000, 2000
	b.addPeople(people)
	b.addForge("big")
	b.smallHook("big", 1)
	const big = "(SELECT id FROM connections WHERE name = 'big')"
	file.do("INSERT INTO people (connection_id, forge_id, login, is_bot, user_id) SELECT " + big + ", 100 + id, login, 0, id FROM users")
	file.copyRows(series(repos), "repos", "repos t, series WHERE t.connection_id = "+big, map[string]string{"forge_id": "1 + i", "slug": "t.slug || i", "full_name": "t.full_name || i"})
	file.copyRows(series(5), "threads", "threads t, repos r, series WHERE t.id = 1 AND r.connection_id = "+big, map[string]string{"repo_id": "r.id", "number": "1 + i"})
	file.do(series(20) + "INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential) SELECT r.id, p.id, 1, 7, 0 FROM repos r CROSS JOIN series " +
		"CROSS JOIN people p ON p.connection_id = r.connection_id AND p.forge_id = 100 + (r.id * 20 + i) % 2000")
	file.addLines(10, people)
}

// fillLog gives acme/api a webhook whose log has 100,000 deliveries, and returns its path.
func (b belfrySide) fillLog(file database, r *receiver, changed map[string]string) string {
	b.addHook(r.URL)
	for file.number("SELECT count(*) FROM webhook_attempts") == 0 {
		time.Sleep(10 * time.Millisecond)
	}
	file.copyRows(series(100_000), "webhook_payloads", "webhook_payloads t, series WHERE t.id = 1", map[string]string{"name": "t.name || i"})
	changed["payload_id"] = "p.id"
	file.copyRows("", "webhook_deliveries", "webhook_deliveries t, webhook_payloads p WHERE t.id = 1 AND p.id > 1", changed)
	file.copyRows("", "webhook_attempts", "webhook_attempts t, webhook_deliveries d WHERE t.id = 1 AND d.id > 1", map[string]string{"delivery_id": "d.id"})
	return "/api/hooks/1"
}

// reportWaits sends small webhooks one after another, while a change is made and until it has left no rows.
// Any steps come between the usual time and the change.
func (b belfrySide) reportWaits(workload string, file database, rowsLeft string, change func() error, steps ...func()) {
	file.do("PRAGMA wal_checkpoint(TRUNCATE)")
	b.addForge("corp")
	id := 0
	next := func() time.Duration { id++; return b.smallHook("corp", id) }
	usual := median(101, next)
	for _, step := range steps {
		step()
	}

	var waits []time.Duration
	changed := make(chan error, 1)
	took := timed(func() {
		go func() { changed <- change() }()
		for len(changed) == 0 || file.number("SELECT EXISTS (SELECT 1 FROM "+rowsLeft+")") == 1 {
			waits = append(waits, next())
			time.Sleep(5 * time.Millisecond)
		}
	})
	rig.Must(b.t, <-changed)
	slices.Sort(waits)
	b.t.Logf("done in %s; of %d waits the median is %s, and 99%% are under %s", span(took), len(waits), span(waits[len(waits)/2]), span(waits[len(waits)*99/100]))
	reportCost("the longest wait of an inbound webhook while "+workload, slices.Max(waits), "usually", usual, 100)
}

func TestLargeDeletions(t *testing.T) {
	run := func(name string, work func(b belfrySide, file database, r *receiver)) {
		t.Run(name, func(t *testing.T) {
			r := healthyReceiver(t)
			b := startBelfry(t, nil, r)
			work(b, openDatabase(t, b.Env["BELFRY_DB"]), r)
		})
	}
	call := func(c rig.Client, method, path string, body any) func() error {
		return func() error { return succeed(c, method, path, body) }
	}
	run("connection", func(b belfrySide, file database, _ *receiver) {
		b.fillConnection(file)
		b.reportWaits("a connection with 3,000 repositories, 2,000 people and 150,000 lines is deleted", file,
			"connections WHERE name <> 'corp'", call(b.API, http.MethodDelete, "/api/admin/connections/big", nil))
	})
	run("repository", func(b belfrySide, file database, _ *receiver) {
		b.fillRepo(file, 10_000, 10, 200)
		b.reportWaits("a repository with 10,000 threads and 100,000 lines is deleted", file,
			"repos WHERE id = 1", call(b.API, http.MethodDelete, "/api/repos/acme/api", nil))
	})
	run("account", func(b belfrySide, file database, _ *receiver) {
		b.fillRepo(file, 100_000, 1, 1)
		b.reportWaits("an account with 100,000 lines is deleted", file,
			"inbox_lines", call(b.API, http.MethodDelete, "/api/admin/users/"+sample(0), nil))
	})
	run("read", func(b belfrySide, file database, _ *receiver) {
		b.fillRepo(file, 100_000, 1, 1)
		reader := b.API.As(sample(0))
		b.reportWaits("100,000 lines are marked read, and that is undone", file, "triages", func() error {
			if err := succeed(reader, http.MethodPost, inboxAPI+"/read", rig.JSON{"all": true}); err != nil {
				return err
			}
			return succeed(reader, http.MethodPost, inboxAPI+"/undo", rig.JSON{"undo_id": 1})
		})
	})
	run("log", func(b belfrySide, file database, r *receiver) {
		hook := b.fillLog(file, r, map[string]string{})
		b.reportWaits("a webhook with 100,000 deliveries is deleted", file, "webhooks", call(b.API, http.MethodDelete, hook, nil))
	})
	run("pruning", func(b belfrySide, file database, r *receiver) {
		b.fillLog(file, r, map[string]string{})
		b.fillRepo(file, 10_000, 10, 200)
		file.do("UPDATE inbox_lines SET is_unread = 0; UPDATE notifications SET is_read = 1")
		b.Env["BELFRY_LOG_RETENTION"], b.Env["BELFRY_HISTORY_RETENTION"] = "1s", "1s"
		b.reportWaits("100,000 deliveries and 100,000 lines are pruned", file,
			"(SELECT 1 FROM inbox_lines UNION ALL SELECT 1 FROM webhook_attempts)", func() error { return nil }, b.Restart)
	})
	run("backlog", func(b belfrySide, file database, r *receiver) {
		inAnHour := fmt.Sprint(time.Now().Add(time.Hour).UnixMilli())
		hook := b.fillLog(file, r, map[string]string{"status": "'pending'", "due_at": inAnHour, "finished_at": "NULL"})
		b.reportWaits("a webhook with 100,000 waiting is switched off", file,
			"webhook_deliveries WHERE due_at IS NOT NULL", call(b.API, http.MethodPatch, hook, rig.JSON{"active": false}))
	})
}
