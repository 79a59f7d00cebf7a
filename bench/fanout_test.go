//go:build bench

package bench

import (
	"fmt"
	"testing"
	"time"

	"belfry/e2e/rig"
)

// fanOut times the opening of a thread, which Belfry answers only once everyone's row is on disk.
func (b belfrySide) fanOut(s side, path string, thread rig.JSON, recipients int) func() time.Duration {
	return func() time.Duration {
		time.Sleep(longRest)
		var answer rig.Reply
		took := timed(func() { answer = s.repo.Post(path, thread) })
		b.file.want(fmt.Sprint("notifications WHERE thread_id = ", answer.Created().ID), recipients)
		return took
	}
}

// startWithMailWaiting is a Belfry that plans mail, and sends no digest while a workload runs.
func startWithMailWaiting(t *testing.T) belfrySide {
	env := startMailServer(t).env()
	env["BELFRY_BATCH_QUIET"], env["BELFRY_BATCH_MAX"] = "24h", "24h"
	return startBelfry(t, env)
}

func TestFanOut(t *testing.T) {
	b := startWithMailWaiting(t)
	thousand := median(21, b.fanOut(b.watchedRepo("watched", 0, 1000), "/issues", sampleIssue, 1000))
	fanOutSection.report("an issue for 1,000 watchers whose inboxes are full, until all have a row", sooner(thousand, giteaFanOut(t)), fanOutGoal)

	const workload = "an issue for 10,000 watchers, of whom 2,000 have full inboxes"
	b.growTo(10_000)
	tenThousand, bare := alternate(9, b.fanOut(b.watchedRepo("large", 0, 10_000), "/issues", sampleIssue, 10_000), bareInsert(t))
	fanOutSection.report(workload, cost(tenThousand, "1,000 watchers", thousand), atMost(12))
	fanOutSection.report(workload, cost(tenThousand, "a bare insert", bare), atMost(10))
}

func giteaFanOut(t *testing.T) time.Duration {
	g := startGitea(t)
	defer g.Kill()
	file := openDatabase(t, g.Database())
	for i := range 1000 {
		file.do("INSERT INTO watch (user_id, repo_id, mode) SELECT ?, id, 1 FROM repository", g.CreateUser(sample(i)))
	}
	return median(5, func() time.Duration {
		want := file.count("notification") + 1000
		return timed(func() {
			rig.Must(t, g.openIssue())
			rig.Eventually(t, "Gitea's notifications", func() bool { return file.count("notification") >= want })
		})
	})
}
