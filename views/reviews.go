package views

import (
	"net/url"
	"slices"
	"time"

	"belfry/app/model"
	"belfry/app/rules"
)

func reviewsURL(search string) string {
	if search == "" {
		return "/reviews"
	}
	return withQuery("/reviews", url.Values{"filter": {search}})
}

// reviewsWait is how long something has waited: "40m", "3h", "12d".
func reviewsWait(c Chrome, since model.Time) string {
	if c.Now.Sub(since) < time.Minute {
		return "now"
	}
	return shortSpan(c.Now.Sub(since))
}

func reviewsUrgency(c Chrome, since model.Time) Tone {
	switch wait := c.Now.Sub(since); {
	case wait >= 7*oneDay:
		return Bad
	case wait >= 2*oneDay:
		return Warn
	default:
		return Muted
	}
}

// reviewsBack says when someone who is away returns: "back on Monday".
func reviewsBack(c Chrome, until model.Time) string {
	then, now := until.In(c.User.Zone()), c.Now.In(c.User.Zone())
	for days := range 7 {
		if now.AddDate(0, 0, days).Format(time.DateOnly) != then.Format(time.DateOnly) {
			continue
		}
		switch days {
		case 0:
			return then.Format("back at 15:04")
		case 1:
			return "back tomorrow"
		default:
			return "back on " + then.Weekday().String()
		}
	}
	return "back on " + c.Date(until)
}

func reviewsAsked(request model.RequestedReview) string {
	whom := "you"
	if !request.IsDirect {
		whom = "your team " + rules.List(request.Teams)
	}
	switch {
	case request.AskedBy == "":
		return "waits for " + whom
	case request.Author == "" || request.Author == request.AskedBy:
		return request.AskedBy + " asked " + whom
	default:
		return request.AskedBy + " asked " + whom + " for " + request.Author
	}
}

func reviewsWithoutAccess(asked model.Awaited) string {
	if asked.IsTeam {
		return "team " + asked.Name + " was asked, but has nobody who can review it"
	}
	return asked.Name + " was asked, but has no access"
}

var reviewsStandings = map[model.Standing]struct {
	tone  Tone
	label string
}{
	model.StandingChanges:   {Bad, "Changes requested"},
	model.StandingFailing:   {Bad, "Failing"},
	model.StandingDraft:     {Muted, "Draft"},
	model.StandingApproved:  {Good, "Approved"},
	model.StandingCommented: {Warn, "Review comments"},
	model.StandingUnasked:   {Muted, "No reviewer yet"},
}

// withoutOpinionOf leaves out the reader's own verdict, where the list's heading says it.
func withoutOpinionOf(reader model.User, pull model.PullProgress) model.PullProgress {
	pull.Opinions = slices.DeleteFunc(slices.Clone(pull.Opinions), func(o model.Opinion) bool { return o.Login == reader.Login })
	return pull
}

func reviewsChanged(pull model.ChangedPull) string {
	if pull.Pusher == "" {
		return "new commits since your review"
	}
	return pull.Pusher + " pushed since your review"
}

func reviewsMuted(count int) string {
	if count == 1 {
		return "1 pull request by a muted bot"
	}
	return Plural(count, "pull request") + " by muted bots"
}
