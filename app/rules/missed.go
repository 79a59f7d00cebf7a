package rules

import (
	"slices"
	"strings"

	"belfry/app/model"
)

// WhyMissed says why an event gave the person no notification. It goes by what was
// recorded with the event, and never by how the person stands to the thread today.
func (facts ThreadFacts) WhyMissed(event model.Event, omitted model.Omissions) string {
	omission, isOmitted := omitted.Of(facts.People)
	switch login := facts.loginNamedBy(event.Details); {
	case event.Actor.UserID == facts.User:
		return "You did this yourself"
	case event.IsRetracted:
		return "The comment was deleted, so it is in nobody's inbox"
	case isOmitted:
		return facts.whyOmitted(omission)
	case event.CreatedAt < facts.LogBegins:
		return "It is older than the log, so Belfry no longer knows whether you were told"
	case !omitted.IsRecorded:
		return "The reason is not known, because Belfry did not yet record reasons at the time"
	case login != "":
		return "It names " + login + ", but Belfry did not know that login as yours at the time"
	case facts.IsUnlinked():
		return "Belfry cannot tell whether it concerned you, because your account on " + facts.Forge + " is not linked to this one"
	default:
		return facts.whyNotConcerned(event)
	}
}

func (facts ThreadFacts) loginNamedBy(details model.Details) string {
	for _, name := range slices.Concat(details.Reviewers, details.Assignees, details.Mentions) {
		if slices.ContainsFunc(facts.Logins, func(login string) bool { return strings.EqualFold(login, name) }) {
			return name
		}
	}
	return ""
}

func (facts ThreadFacts) whyOmitted(omission model.Omission) string {
	concern := "You followed this thread or its repository"
	if omission.Addressed != 0 {
		concern = asSentence(omission.Addressed.Because(facts.Kind))
	}
	switch omission.Obstacle {
	case model.ObstacleNotLinked:
		return concern + ", but your account on " + facts.Forge + " was not linked to this one at the time"
	case model.ObstacleNoAccess:
		return concern + ", but you had no access to this at the time"
	case model.ObstacleUnsubscribed:
		return "You were not subscribed at the time, because you had unsubscribed from this thread"
	case model.ObstacleMentionedBefore:
		return concern + ", but an earlier version of the text had the same mention, and it counts only once"
	case model.ObstacleAskedAsTeam:
		return "You had just been asked through your team, so that notification stands for both requests"
	case model.ObstacleAskedByName:
		return "Your team was asked, but you had already been asked by name"
	case model.ObstacleIsAuthor:
		return "Your team was asked, but nobody is asked to review their own pull request"
	case model.ObstacleToldByToken:
		return "Your own token had already brought this, so you were not told again"
	default:
		return "The reason is not known"
	}
}

// whyNotConcerned is for an event that Belfry found to be none of the person's business. Of a
// forge's teams and watchers it may have known only a part, so it says no more than it knew.
func (facts ThreadFacts) whyNotConcerned(event model.Event) string {
	var caveat string
	if facts.Forge != "" {
		caveat = ", as far as Belfry knew"
	}
	switch rule, teams := RuleFor(event.Kind), teamsNamedBy(event.Details); {
	case len(teams) > 0 && rule.Reach == AddressedOnly:
		return "It names " + List(teams) + ", but Belfry did not know you as a member at the time"
	case len(teams) > 0:
		return "It mentions " + List(teams) + ", but at the time Belfry knew you neither as a member nor as a subscriber"
	case ReachOf(event) == Participants:
		return "It was a draft, of which watchers hear nothing, and you had no part in it" + caveat
	case rule.Reach == AlreadyTold:
		return "Only those who were told of the failure hear of this"
	case event.Kind == model.AlertOpened:
		return "Only the repository's administrators hear of this, and you were not one of them" + caveat
	case rule.Reach == AddressedOnly && rule.ToAuthor && event.Details.Reviewers == nil:
		return "Only the author hears of this"
	case rule.Reach == AddressedOnly:
		return "Only those whom it names hear of this"
	case event.Kind == model.BranchFailed:
		return "At the time it was not your change, and you were not watching the repository's builds" + caveat
	case rule.Reach == Watchers:
		return "At the time it did not mention you, and you were not watching the repository for this" + caveat
	default:
		return "You were not subscribed at the time" + caveat
	}
}

func teamsNamedBy(details model.Details) []string {
	mentioned := slices.DeleteFunc(slices.Clone(details.Mentions), func(name string) bool { return !strings.Contains(name, "/") })
	return model.Map(slices.Concat(details.Teams, mentioned), func(name string) string { return "the team " + name })
}
