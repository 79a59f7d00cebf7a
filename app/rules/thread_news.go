package rules

import (
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

// VersionOf sums up what a page of a thread shows.
func VersionOf(details model.ThreadDetails, counts model.ThreadCounts) model.ThreadVersion {
	var passed, failed, asked []string
	for _, check := range details.Checks {
		if check.State.Failed() {
			failed = append(failed, check.Workflow+check.Name)
		} else if check.State.Passed() {
			passed = append(passed, check.Name)
		}
	}
	for _, failure := range details.Build.Failures {
		if failure.IsFixed {
			passed = append(passed, failure.Name)
		} else {
			failed = append(failed, failure.SHA+failure.Workflow+failure.Name)
		}
	}
	for _, reviewer := range details.Reviewers {
		if reviewer.IsAsked {
			asked = append(asked, reviewer.Name, strconv.FormatBool(reviewer.IsTeam), strconv.FormatBool(reviewer.HasAccess))
		}
	}
	t := details.Thread
	return model.ThreadVersion{
		ThreadCounts: counts, Checks: int64(len(passed) + len(failed)), Failures: int64(len(failed)),
		HeadSHA: t.HeadSHA, State: t.State, IsDraft: t.IsDraft,
		Digests: [...]model.Digest{
			model.PartTitle:        model.DigestOf(t.Title, t.Ref),
			model.PartDescription:  model.DigestOf(details.Description),
			model.PartReviewers:    model.DigestOf(asked...),
			model.PartAssignees:    model.DigestOf(details.Assignees...),
			model.PartVisibility:   model.DigestOf(strconv.FormatBool(t.IsConfidential)),
			model.PartPassedChecks: model.DigestOf(passed...),
			model.PartFailedChecks: digestEach(failed),
			model.PartLabels:       model.DigestOf(string(t.Labels)),
			model.PartTaker:        model.DigestOf(details.Build.Taker.Login),
		},
	}
}

// The digests go into the address of a poll, which must stay short.
const maxDigests = 100

// digestEach keeps the names apart, so that one new failure shows even while others have gone.
func digestEach(names []string) model.Digest {
	digests := model.Map(names[:min(len(names), maxDigests)], func(name string) string { return string(model.DigestOf(name)) })
	return model.Digest(strings.Join(digests, ".") + ".") // never empty, which a poll reads as not given
}

func addsTo(now, drawn model.Digest) bool {
	return slices.ContainsFunc(strings.Split(string(now), "."), func(digest string) bool { return !strings.Contains(string(drawn), digest) })
}

// ThreadNews compares a page's version of a thread with the current one. Fewer results are
// no news, so a check that runs again is news only once it has another result.
func ThreadNews(drawn, now model.ThreadVersion) model.ThreadNews {
	differs := func(part model.ThreadPart) bool { return now.Digests[part] != drawn.Digests[part] }
	news := model.ThreadNews{
		Comments:     max(0, now.Comments-drawn.Comments),
		GoneComments: max(0, drawn.Comments-now.Comments),
		Reviews:      max(0, now.Reviews-drawn.Reviews),
		HasNewHead:   now.HeadSHA != drawn.HeadSHA && now.HeadSHA != "",
		BecameDraft:  now.IsDraft && !drawn.IsDraft,
		BecameReady:  drawn.IsDraft && !now.IsDraft,
		HasNewTaker:  differs(model.PartTaker) && now.State == model.Open,
		HasNewEvent:  now.LatestEvent > drawn.LatestEvent,
	}
	if news.HasNewHead {
		// The page's checks were those of another commit.
		news.Checks, news.HasNewFailure = now.Checks, now.Failures > 0
	} else {
		news.Checks = max(0, now.Checks-drawn.Checks)
		news.HasNewFailure = now.Failures > drawn.Failures || addsTo(now.Digests[model.PartFailedChecks], drawn.Digests[model.PartFailedChecks])
		news.HasNewPass = differs(model.PartPassedChecks) && now.Checks-now.Failures >= drawn.Checks-drawn.Failures && news.Checks == 0
	}
	if now.State != drawn.State {
		news.State = now.State
	}
	for _, part := range []model.ThreadPart{model.PartTitle, model.PartDescription, model.PartReviewers, model.PartAssignees, model.PartVisibility, model.PartLabels} {
		// A review ends its request, which needs no words of its own.
		if differs(part) && (part != model.PartReviewers || news.Reviews == 0) {
			news.Changed = append(news.Changed, part)
		}
	}
	return news
}
