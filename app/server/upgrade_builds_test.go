package server_test

import (
	"net/http"
	"testing"
	"time"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
)

// Format 1 read no checks in a catch-up, and stored the results of a webhook without knowing the default branch's head.
func TestFailuresFromBeforeAnUpgradeAreShownAndTellNobody(t *testing.T) {
	t.Parallel()
	for name, isStored := range map[string]bool{"found by the catch-up": false, "stored from a webhook": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := readSample(t, "testdata/format1")
			s.change(t, "UPDATE synced_repos SET caught_up_at = caught_up_at + 100000") // What follows at once is from before the upgrade.
			u := upgrade(t, s)
			u.Admin().Post(giteaAPI+"/organizations/acme/hook", nil)
			u.Advance(5 * time.Second)
			const failures = "events WHERE kind IN ('branch:failed', 'check:failed')"
			before := u.Rows(failures)

			_, err := u.SQL().Exec("DELETE FROM pushes") // The syncs so far have found the forge's first commit.
			must(t, err)
			var head *forgetest.Commit
			u.gitea.Unheard(func() { head = u.gitea.repo.Push("alice", "Tidy") })
			for _, delivery := range u.gitea.Capture(func() { head.Status("test", model.CheckFailure) }) {
				if isStored {
					delivery.Send()
				}
			}
			u.Advance(5 * time.Minute)
			u.Admin().Post(giteaAPI+"/sync", nil)
			u.As("alice").Get("/api/user/reviews").Want(http.StatusOK, head.SHA)
			u.WantRows(failures, before)
		})
	}
}

// Format 1 named a failed suite after its app, and stored no result for it.
func TestWaitingMailAboutAFailedSuiteSurvivesAnUpgrade(t *testing.T) {
	t.Parallel()
	const event = "(SELECT id FROM events WHERE json_extract(details, '$.check') = 'checks')"
	s := readSample(t, "testdata/format1")
	s.change(t, "UPDATE deliveries SET status = 'pending', due_at = created_at, finished_at = NULL, message_id = '' WHERE event_id = "+event)
	s.change(t, "UPDATE events SET details = json_set(details, '$.check', 'GitHub Actions') WHERE id = "+event)
	u := upgrade(t, s)
	u.Advance(time.Hour)
	u.WantRows("deliveries d JOIN events e ON e.id = d.event_id WHERE d.status = 'sent' AND e.details LIKE '%GitHub Actions%'", 1)
}
