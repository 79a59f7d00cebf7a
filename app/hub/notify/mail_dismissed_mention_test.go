package notify_test

import (
	"fmt"
	"testing"

	"belfry/app/apptest"
)

func TestHeldMentionInAReviewOutlivesItsDismissal(t *testing.T) {
	t.Parallel()
	app := atNight(t)
	pull := app.As("alice").OpenPull("Limits")
	review := app.As("carol").Post(pull.PullAPI()+"/reviews", apptest.JSON{"event": "APPROVE", "body": "@bob, please check the migration."}).ID()
	app.As("alice").Put(fmt.Sprint(pull.PullAPI(), "/reviews/", review, "/dismissals"), nil)
	app.AdvanceTo("09:00")
	app.WantMail("bob", 1, "Limits")
}
