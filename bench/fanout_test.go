//go:build bench

package bench

import (
	"path/filepath"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// rest lets the checkpoint that follows one measurement end before the next begins.
const rest = 200 * time.Millisecond

func TestFanOut(t *testing.T) {
	b := startBelfry(t, startMailServer(t).env())
	t.Log("making 10,000 accounts")
	b.addPeople(10_000)
	large := b.addRepo(t, "large")
	b.addWatchers(1000)
	large.addWatchers(10_000)

	// Belfry answers only once every row is on disk.
	rows := openDatabase(t, b.Env["BELFRY_DB"])
	measure := func(s side, watchers int) func() time.Duration {
		return func() time.Duration {
			time.Sleep(rest)
			before := rows.number("SELECT count(*) FROM notifications")
			took := timed(func() { rig.Must(t, s.openIssue()) })
			if told := rows.number("SELECT count(*) FROM notifications") - before; told != watchers {
				t.Fatalf("%d of %d were told", told, watchers)
			}
			return took
		}
	}
	thousand := median(9, measure(b.side, 1000))
	tenThousand, bare := alternate(9, measure(large, 10_000), bareInsert(t))
	reportSooner("an issue opened for 1,000 watchers, until all have a row", thousand, giteaFanOut(t), 30)
	reportCost("the same for 10,000", tenThousand, "1,000 watchers", thousand, 12)
	reportCost("the same for 10,000", tenThousand, "bare insert", bare, 10)
}

func giteaFanOut(t *testing.T) time.Duration {
	g := startGitea(t)
	t.Log("making 1,000 accounts on Gitea")
	rows := openDatabase(t, g.Database())
	for i := range 1000 {
		rows.do("INSERT INTO watch (user_id, repo_id, mode) SELECT ?, id, 1 FROM repository", g.CreateUser(sample(i)))
	}
	return median(5, func() time.Duration {
		want := rows.number("SELECT count(*) FROM notification") + 1000
		return timed(func() {
			rig.Must(t, g.openIssue())
			rig.Eventually(t, "Gitea's notifications", func() bool { return rows.number("SELECT count(*) FROM notification") >= want })
		})
	})
}

// bareInsert is the bare limit: 10,000 small rows into one table, in one durable transaction.
func bareInsert(t *testing.T) func() time.Duration {
	rows := openDatabase(t, filepath.Join(t.TempDir(), "bare.db"))
	rows.do("CREATE TABLE notifications (id INTEGER PRIMARY KEY, user_id INTEGER, event_id INTEGER, reason INTEGER)")
	return func() time.Duration {
		time.Sleep(rest)
		return timed(func() {
			tx, err := rows.Begin()
			rig.Must(t, err)
			insert, err := tx.Prepare("INSERT INTO notifications (user_id, event_id, reason) VALUES (?, 1, 64)")
			rig.Must(t, err)
			defer insert.Close()
			for user := range 10_000 {
				if _, err := insert.Exec(user); err != nil {
					t.Fatal(err)
				}
			}
			rig.Must(t, tx.Commit())
		})
	}
}
