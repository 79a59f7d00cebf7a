package rules

import (
	"slices"

	"belfry/app/model"
)

// Opinions reduces reviews, oldest first, to each person's last. As on the
// forges, a review that only comments does not replace an approval or a request for changes.
// A bot that only comments is no reviewer.
func Opinions(reviews []model.Opinion) []model.Opinion {
	var opinions []model.Opinion
	for _, review := range reviews {
		if review.IsBot && review.Verdict == model.Commented {
			continue
		}
		if i := slices.IndexFunc(opinions, func(o model.Opinion) bool { return o.Login == review.Login }); i >= 0 {
			if review.Verdict == model.Commented && opinions[i].Verdict != model.Commented {
				continue
			}
			opinions = slices.Delete(opinions, i, i+1)
		}
		opinions = append(opinions, review)
	}
	return opinions
}

// StandingOf says what a pull request needs next, and since when. What its
// author must fix comes before any review that is outstanding.
func StandingOf(pull model.PullProgress, awaited []model.Awaited) (model.Standing, model.Time) {
	given := map[model.Verdict]model.Time{}
	for _, opinion := range pull.Opinions {
		given[opinion.Verdict] = given[opinion.Verdict].Earlier(opinion.At)
	}
	switch {
	case given[model.ChangesRequested] != 0:
		return model.StandingChanges, given[model.ChangesRequested]
	case len(pull.Checks.Failed) > 0:
		return model.StandingFailing, pull.Checks.Failed[0].At
	case len(awaited) > 0:
		return model.StandingAwaited, awaited[0].AskedAt
	case pull.Thread.IsDraft:
		return model.StandingDraft, pull.Thread.CreatedAt
	case given[model.Approved] != 0:
		return model.StandingApproved, given[model.Approved]
	case given[model.Commented] != 0:
		return model.StandingCommented, given[model.Commented]
	default:
		return model.StandingUnasked, pull.Thread.CreatedAt
	}
}
