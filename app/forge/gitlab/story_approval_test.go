package gitlab_test

import (
	"testing"
	"time"

	"belfry/app/model"
)

// Before 18.10 these webhooks have only the merge request's updated_at, which a note renews at most once a minute.
func TestApprovingAgainCountsWhateverTheDates(t *testing.T) {
	t.Parallel()
	for name, steps := range map[string][2]time.Duration{
		"all apart": {time.Minute, time.Minute}, "dated as its dismissal": {time.Minute, 0}, "all alike": {0, 0}, "seconds apart": {time.Second, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := openMergeRequest(t)
			f.Send(f.Act("approved", "bob"))
			f.Step = steps[0]
			f.Send(f.Act("unapproval", "bob"))
			f.Step = 0
			f.Send(f.Act("unapproved", "bob"))
			f.WantRows("reviews WHERE NOT is_dismissed", 0)

			f.Step = steps[1]
			again := f.Act("approved", "bob")
			f.Send(again, again)
			f.WantEvents(model.PullOpened, model.ReviewSubmitted, model.ReviewDismissed, model.ReviewSubmitted)
			f.WantRows("reviews WHERE NOT is_dismissed", 1)
		})
	}
}
