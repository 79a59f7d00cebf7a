package ingest_test

import (
	"testing"
	"time"

	"belfry/app/apptest"
	"belfry/app/apptest/connectiontest"
)

func TestAssignmentsOfOneSecondAreAllMailedInAnyOrder(t *testing.T) {
	connectiontest.OnGitHubAndGitea(t, func(_ *testing.T, f *connectiontest.Inbound) {
		f.Send(f.Pull("opened", "alice"))
		f.As("carol").SetSchedule("sun 09:00-10:00 UTC")
		first := f.Assign("bob")
		f.Step = 0
		f.Send(f.Assign("bob", "carol"), first)

		f.As("carol").Delete(apptest.Notifications + "/schedule")
		f.Advance(time.Hour)
		f.WantMail("carol", 1, "assigned you")
	})
}
