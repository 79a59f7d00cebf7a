package rules

import (
	"fmt"
	"slices"
	"time"

	"belfry/app/model"
)

// These keep a line of a reminder short enough that many fit in a message.
const (
	maxRoomTitle = 100
	maxRoomNames = 6
)

// DiscreetMessage is the Message for a place that others can see.
func DiscreetMessage(event model.Event) string {
	// DiscreetSentence names only reviewers, since to one person the others are "you" and "your team".
	details := &event.Details
	details.Reviewers = slices.Concat(details.Reviewers, details.Assignees)
	if len(details.Teams) > 0 {
		details.Reviewers = append(details.Reviewers, someTeams(len(details.Teams)))
	}
	return DiscreetSentence(model.Notification{Event: event})
}

func someTeams(count int) string {
	if count == 1 {
		return "a team"
	}
	return fmt.Sprint(count, " teams")
}

// RoomHeading heads a room's reminder. The place may be empty.
func RoomHeading(pulls int, place string) string {
	heading := fmt.Sprint(pulls, " pull requests wait for review")
	if pulls == 1 {
		heading = "1 pull request waits for review"
	}
	if place != "" {
		heading += " in " + place
	}
	return heading
}

// RoomLine words one pull request of a reminder: "acme/api#12: Add rate limits" and "Waiting 3 days for bob (away until Mon 9 Mar)".
// A discreet line leaves out what DiscreetSentence does.
func RoomLine(pull model.WaitingPull, isDiscreet bool, now model.Time, zone *time.Location) (text, note string) {
	thread := pull.Thread
	text = thread.Repo.FullName + thread.Ref + ": " + Shorten(thread.Title, maxRoomTitle)
	if isDiscreet {
		text = "Pull request " + thread.Ref
	}
	var names []string
	var teams int
	for _, request := range pull.Requests {
		switch {
		case !request.IsTeam && request.AwayUntil != 0:
			names = append(names, request.Name+" ("+awayUntil(request.AwayUntil, now, zone)+")")
		case !request.IsTeam:
			names = append(names, request.Name)
		case isDiscreet:
			teams++
		case len(request.AwayMembers) > 0:
			away := model.Map(request.AwayMembers, func(m model.Awaited) string { return m.Name + " is " + awayUntil(m.AwayUntil, now, zone) })
			names = append(names, "team "+request.Name+" ("+shortList(away)+")")
		default:
			names = append(names, "team "+request.Name)
		}
	}
	if teams > 0 {
		names = append(names, someTeams(teams))
	}
	return text, "Waiting " + waitedFor(now.Sub(pull.Since())) + " for " + shortList(names)
}

// awayUntil gives the date, since a message is still read days later.
func awayUntil(until, now model.Time, zone *time.Location) string {
	layout := "Mon 2 Jan"
	switch days := Date(until, zone).Sub(Date(now, zone)).Hours() / 24; {
	case days == 0:
		layout = "15:04"
	case days >= 300:
		layout = "2 Jan 2006"
	}
	return "away until " + until.In(zone).Format(layout)
}

func shortList(names []string) string {
	if rest := len(names) - maxRoomNames; rest > 1 {
		names = append(names[:maxRoomNames:maxRoomNames], fmt.Sprint(rest, " more"))
	}
	return List(names)
}

func waitedFor(wait time.Duration) string {
	count, unit := wait/time.Minute, "minute"
	switch {
	case wait < time.Minute:
		return "less than a minute"
	case wait >= 24*time.Hour:
		count, unit = wait/(24*time.Hour), "day"
	case wait >= time.Hour:
		count, unit = wait/time.Hour, "hour"
	}
	if count > 1 {
		unit += "s"
	}
	return fmt.Sprintf("%d %s", int64(count), unit)
}
