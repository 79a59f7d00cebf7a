//go:build bench

package bench

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// fillRepo makes acme/doomed with 10,000 threads, each in the inboxes of 10 people. Prepare may change the sample before it is copied.
func (b belfrySide) fillRepo(prepare func(activity)) (id int) {
	repo := b.watchedRepo("doomed", 0, 10)
	issues := b.file.startActivity()
	repeat(b.t, 10, 1, func(int) error { return repo.openIssue() })
	b.offline(func() {
		prepare(issues)
		issues.multiply(1000, spread{people: 10})
	})
	return b.file.repoID("acme/doomed")
}

// fillConnection makes the connection big, with 3,000 repositories of 5 threads and 2,000 people. Each thread is in 10 inboxes.
func (b belfrySide) fillConnection() (id int) {
	const repos, threads, readers = 3000, 5, 10
	comment := func(issue int) {
		rig.Must(b.t, b.signHook("big", forgeComment(issue, issue, "A sample comment.", ""))())
	}
	b.addForge("big")
	comment(1)
	id, firstRepo := b.file.number("SELECT id FROM connections WHERE name = 'big'"), b.file.repoID("acme@big/api")
	b.file.do("INSERT INTO people (connection_id, forge_id, login, is_bot, user_id) SELECT ?, 100 + id, login, 0, id FROM users", id)
	b.forPeople(0, readers, http.MethodPut, "/api/repos/acme@big/api/subscription", nil)
	comments := b.file.startActivity()
	for i := range threads {
		comment(2 + i)
	}
	b.offline(func() {
		b.file.copyRows("repos", fmt.Sprint("id = ", firstRepo), repos-1, func(column string) string {
			return map[string]string{"id": "id + i", "forge_id": "forge_id + i", "slug": "slug || i", "full_name": "full_name || i"}[column]
		})
		comments.multiply(repos, spread{people: readers, repos: 1, firstRepo: firstRepo, repoCount: repos})
		b.file.do(series(20)+`INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential) SELECT r.id, p.id, 1, 7, 0
			FROM repos r CROSS JOIN series CROSS JOIN people p ON p.connection_id = ?1 AND p.forge_id = 100 + (r.id * 20 + i) % 2000 WHERE r.connection_id = ?1`, id)
	})
	b.file.want(fmt.Sprint("inbox_lines WHERE repo_id >= ", firstRepo), repos*threads*readers)
	return id
}

// fillLog gives acme/api a webhook with 100,000 deliveries. Prepare may change the sample before it is copied.
func (b belfrySide) fillLog(r *receiver, prepare func(activity)) (id int) {
	b.addHook(r.URL)
	b.file.awaitNone(waitingWebhooks)
	deliveries := b.file.startActivity()
	repeat(b.t, 10, 1, func(int) error { return b.comment() })
	b.file.awaitNone(waitingWebhooks)
	b.offline(func() {
		prepare(deliveries)
		deliveries.multiply(10_000, spread{})
	})
	return b.file.lastID("webhooks")
}

func unchanged(activity) {}

// largeChange is a change that leaves none of some rows.
type largeChange struct {
	name     string
	rowsLeft string
	before   func() // runs after the usual time has been measured
	make     func() error
}

// reportWaits sends small webhooks one after another, while a change is made and until it has left no rows.
func (b belfrySide) reportWaits(change largeChange) {
	b.addForge("corp")
	id := 0
	next := func() time.Duration {
		id++
		send := b.signHook("corp", forgeComment(1, id, "A sample comment.", ""))
		return timed(func() { rig.Must(b.t, send()) })
	}
	usual := median(101, next)
	if change.before != nil {
		change.before()
	}

	var waits []time.Duration
	changed := make(chan error, 1)
	took := timed(func() {
		go func() { changed <- change.make() }()
		await(b.t, "the last of "+change.rowsLeft, 5*time.Millisecond, func() bool {
			waits = append(waits, next())
			select {
			case err := <-changed:
				rig.Must(b.t, err)
				changed = nil
			default:
			}
			return changed == nil && !b.file.has(change.rowsLeft)
		})
	})
	b.t.Logf("done in %s; of %d waits the median is %s", span(took), len(waits), span(middle(waits)))
	strainSection.report("the longest wait of an inbound webhook while "+change.name, cost(slices.Max(waits), "usually", usual), deletionWaitGoal)
}

func TestLargeDeletions(t *testing.T) {
	run := func(name string, prepare func(b belfrySide, r *receiver) largeChange) {
		t.Run(name, func(t *testing.T) {
			r := healthyReceiver(t)
			b := startBelfry(t, nil, r)
			b.reportWaits(prepare(b, r))
		})
	}
	deletion := func(b belfrySide, path string) func() error {
		return func() error { return succeed(b.API, http.MethodDelete, path, nil) }
	}
	run("connection", func(b belfrySide, _ *receiver) largeChange {
		return largeChange{
			name:     "a connection with 3,000 repositories, 2,000 people and 150,000 lines is deleted",
			rowsLeft: fmt.Sprint("connections WHERE id = ", b.fillConnection()), make: deletion(b, "/api/admin/connections/big"),
		}
	})
	run("repository", func(b belfrySide, _ *receiver) largeChange {
		return largeChange{
			name:     "a repository with 10,000 threads and 100,000 lines is deleted",
			rowsLeft: fmt.Sprint("repos WHERE id = ", b.fillRepo(unchanged)), make: deletion(b, "/api/repos/acme/doomed"),
		}
	})
	run("account", func(b belfrySide, _ *receiver) largeChange {
		b.fillInbox("leaver", 100_000)
		return largeChange{
			name:     "an account with 100,000 lines is deleted",
			rowsLeft: fmt.Sprint("users WHERE id = ", b.file.userID("leaver")), make: deletion(b, "/api/admin/users/leaver"),
		}
	})
	run("read", func(b belfrySide, _ *receiver) largeChange {
		b.fillInbox("reader", 100_000)
		reader, undo := b.API.As("reader"), rig.JSON{"undo_id": b.file.lastID("triages") + 1}
		return largeChange{
			name:     "100,000 lines are marked read, and that is undone",
			rowsLeft: fmt.Sprint("inbox_piles WHERE NOT is_unread AND user_id = ", b.file.userID("reader")),
			make: func() error {
				if err := succeed(reader, http.MethodPost, inboxAPI+"/read", rig.JSON{"all": true}); err != nil {
					return err
				}
				return succeed(reader, http.MethodPost, inboxAPI+"/undo", undo)
			},
		}
	})
	run("log", func(b belfrySide, r *receiver) largeChange {
		hook := b.fillLog(r, unchanged)
		return largeChange{
			name:     "a webhook with 100,000 deliveries is deleted",
			rowsLeft: fmt.Sprint("webhooks WHERE id = ", hook), make: deletion(b, fmt.Sprint("/api/hooks/", hook)),
		}
	})
	run("backlog", func(b belfrySide, r *receiver) largeChange {
		hook := b.fillLog(r, func(a activity) {
			b.file.do("UPDATE webhook_deliveries SET status = 'pending', due_at = finished_at + 3600000, finished_at = NULL WHERE " + a.conditions()["webhook_deliveries"])
		})
		b.file.want(waitingWebhooks, 100_000)
		return largeChange{
			name: "a webhook with 100,000 waiting is switched off", rowsLeft: waitingWebhooks,
			make: func() error {
				return succeed(b.API, http.MethodPatch, fmt.Sprint("/api/hooks/", hook), rig.JSON{"active": false})
			},
		}
	})
	run("pruning", preparePruning)
}

// preparePruning keeps old rows by a long retention, until Belfry starts again with the default.
func preparePruning(b belfrySide, r *receiver) largeChange {
	const age = 100 * 24 * time.Hour
	b.Env["BELFRY_LOG_RETENTION"], b.Env["BELFRY_HISTORY_RETENTION"] = "8760h", "8760h"
	hook := b.fillLog(r, func(a activity) { a.backdate(age) })
	lastThread := b.file.lastID("threads")
	b.fillRepo(func(a activity) {
		a.backdate(age)
		b.file.do("UPDATE inbox_lines SET is_unread = 0 WHERE thread_id > ?", lastThread)
		b.file.do("UPDATE notifications SET is_read = 1 WHERE thread_id > ?", lastThread)
		b.file.do("DELETE FROM deliveries WHERE thread_id > ?", lastThread)
	})
	lines := fmt.Sprint("inbox_lines WHERE thread_id > ", lastThread)
	deliveries := fmt.Sprintf("webhook_deliveries WHERE webhook_id = %d AND event = 'comment:created'", hook)
	b.file.want(lines, 100_000)
	b.file.want(deliveries, 100_000)
	return largeChange{
		name:     "100,000 webhook deliveries and 100,000 lines are pruned",
		rowsLeft: "(SELECT 1 FROM " + lines + " UNION ALL SELECT 1 FROM " + deliveries + ")",
		before: func() {
			delete(b.Env, "BELFRY_LOG_RETENTION")
			delete(b.Env, "BELFRY_HISTORY_RETENTION")
			b.stop()
			b.serve()
		},
		make: func() error { return nil },
	}
}
